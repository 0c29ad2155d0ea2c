//! Declare a verb once, as a clap struct, and get it on the command line and as an MCP tool.

// The derives name this crate by its absolute path.
extern crate self as rigor_core;

mod error;
pub mod explain;

pub use error::{Error, Exit, Result};
pub use rigor_macros::Explain;
