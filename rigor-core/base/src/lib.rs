//! What a library shares with the [`rigor-core`](https://docs.rs/rigor-core) program that calls it:
//! errors, explain entries, the server's root, diffs and atomic writes. It knows neither clap nor MCP.
//!
//! `rigor-core` re-exports all of it.

// The derive names this crate by its absolute path.
extern crate self as rigor_core;

mod conversion;
pub mod diff;
mod error;
pub mod explain;
mod replacement;
mod root;

pub use error::{Error, Exit, Result};
pub use replacement::Replacement;
pub use rigor_macros::Explain;
pub use root::{Root, RootError};
