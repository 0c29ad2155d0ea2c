//! Ready-made verbs. Add each to a program as a variant of its `Subcommand` enum.

pub(crate) mod catalog;
mod completions;
mod consent;
mod explain;
pub(crate) mod install;
mod mcp;
mod text_file;

pub use catalog::{Catalog, Listing};
pub use completions::{Completions, Script};
pub(crate) use explain::Page;
pub use explain::{Explain, Explanations};
pub use mcp::Mcp;
