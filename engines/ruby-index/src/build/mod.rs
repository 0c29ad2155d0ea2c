//! Building the hierarchy: definitions become declarations.

mod builder;
mod gems;
mod hooks;
mod macros;
mod merge;
mod phases;
mod replacements;
mod targets;

pub use builder::{Builder, MacroUse};
