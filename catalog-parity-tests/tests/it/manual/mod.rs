//! The README and the manual are true: their links lead somewhere, and their examples run.

#[cfg(unix)]
mod commands;
mod links;
mod page;
mod quotes;
