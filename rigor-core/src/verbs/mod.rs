//! Ready-made verbs. Add each to a program as a variant of its `Subcommand` enum.

mod completions;
mod explain;
mod mcp;

pub use completions::{Completions, Script};
pub use explain::{Explain, Explanations};
pub use mcp::Mcp;
