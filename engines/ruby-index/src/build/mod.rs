//! Building the hierarchy: definitions become declarations.

mod builder;
mod doubts;
mod edited;
mod hooks;
mod macros;
mod merge;
mod overlays;
mod patches;
mod phases;
mod replacements;
mod targets;

pub use builder::{Builder, MacroUse};
