//! A record of what a server tells models, so that a change to it does not pass unseen.

use std::path::Path;
use std::{fs, io};

use rigor_core::Replacement;
use rigor_core::diff::{self, Hunk};
use serde_json::{Value, json};

use crate::suspicion::revealed;
use crate::{Result, Tool, VerifierError, printable};

/// A server's instructions and tools, in an order that does not depend on the server's.
///
/// Its file is a result of `tools/list`, which `catalog diff` and `catalog lint` read.
#[derive(Debug, PartialEq)]
pub struct Pin(Value);

impl Pin {
    /// What a server offers now.
    pub fn of(tools: &[Tool], instructions: Option<&str>) -> Self {
        let mut tools: Vec<_> = tools.iter().collect();
        tools.sort_by_key(|tool| &tool.name);
        Self::from_value(json!({ "instructions": instructions, "tools": tools }))
    }

    /// What was saved at `path`.
    pub fn read(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path).map_err(|cause| invalid(path, cause))?;
        let value: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|cause| invalid(path, cause))?;
        match value["tools"].is_array() {
            true => Ok(Self::from_value(value)),
            false => Err(invalid(path, "it has no list of `tools`")),
        }
    }

    /// Saves it at `path`, in the place of nothing or of an earlier pin.
    pub fn write(&self, path: &Path) -> Result<()> {
        let write =
            || -> io::Result<()> { Replacement::stage(path, self.text().as_bytes())?.commit() };
        if path.exists() {
            Self::read(path)?;
        }
        write().map_err(|cause| invalid(path, cause))
    }

    /// A unified diff from this to `later`, if they differ. Hidden characters are written as escapes.
    pub fn diff(&self, later: &Self) -> Option<String> {
        let (old, new) = (self.text(), later.text());
        (self != later).then(|| {
            let mut diff = String::from("--- pinned\n+++ now\n");
            for Hunk { first, header, body } in diff::hunks(&old, &new) {
                let tool = match first.old.is_empty() {
                    true => later.tool_at(first.new.start),
                    false => self.tool_at(first.old.start),
                };
                let heading = tool.map(|name| format!(" {name}")).unwrap_or_default();
                diff += &format!("{header}{heading}\n{body}");
            }
            diff.lines().map(|line| revealed(line) + "\n").collect()
        })
    }

    fn from_value(mut value: Value) -> Self {
        value.sort_all_objects();
        Self(value)
    }

    fn text(&self) -> String {
        format!("{:#}\n", self.0)
    }

    /// The name of the tool that has this line of the text, counted from 0.
    fn tool_at(&self, line: usize) -> Option<String> {
        let mut end = self.text().lines().position(|it| it.starts_with("  \"tools\""))? + 1;
        let tools = self.0["tools"].as_array().filter(|_| line >= end)?;
        let tool = tools.iter().find(|tool| {
            end += format!("{tool:#}").lines().count();
            line < end
        })?;
        tool["name"].as_str().map(printable)
    }
}

fn invalid(path: &Path, problem: impl ToString) -> VerifierError {
    VerifierError::InvalidPin { path: path.to_owned(), problem: printable(&problem.to_string()) }
}
