//! The commands that the program around the server lends it.

use std::path::Path;

use rigor_core::Error;
use serde_json::Value;

/// What `workspace/executeCommand` offers.
pub trait Commands: Send + Sync {
    /// The name of each command.
    fn names(&self) -> Vec<String>;

    /// Runs a command, whose relative paths count from `folder`. Only one runs at a time.
    fn run(&self, name: &str, arguments: Value, folder: Option<&Path>) -> Result<Value, Error>;
}
