//! The verifier, against fixture servers.

#[cfg(target_os = "linux")]
mod verify;
