//! `catalog diff`: which changes would break a client of an earlier catalog.

use std::collections::HashMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::export::{BadExport, Definition, Export, HINTS};
use super::schema_diff::{self, Difference, Side};
use crate::catalog::keys::{CONFIRM_KEY, DIGEST_KEY};
use crate::{Context, Exit, OneLine, Report, Result, Text, Tool, Verb};

/// Compare the tools with an earlier export, and exit 1 if a change breaks its clients.
#[derive(Debug, clap::Args, Tool)]
#[tool(terminal_only = "it is for the program's authors", errors(BadExport))]
pub(super) struct Diff {
    /// What `catalog --format json` printed for the earlier version.
    old: PathBuf,

    /// A later export. The default is this program's own tools.
    new: Option<PathBuf>,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub(super) struct Changes {
    breaking: Vec<Change>,
    compatible: Vec<Change>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct Change {
    tool: String,
    /// `tool`, or the path of a key, such as `input.paths`.
    at: String,
    message: String,
}

impl Verb for Diff {
    type Output = Changes;

    fn run(self, cx: &Context) -> Result<Changes> {
        let old = Export::read(&self.old)?;
        let new = self.new.map_or_else(|| Export::of(cx.app()), |file| Export::read(&file))?;
        let mut unmatched: HashMap<_, _> = new.tools.iter().map(|it| (&it.name, it)).collect();
        let mut changes = Changes::default();
        for old in &old.tools {
            match unmatched.remove(&old.name) {
                Some(new) => changes.add(old, compare(old, new)),
                None => changes.add(old, [of_tool(true, "was removed")]),
            }
        }
        for new in new.tools.iter().filter(|new| unmatched.contains_key(&new.name)) {
            changes.add(new, [of_tool(false, "is new")]);
        }
        Ok(changes)
    }
}

impl Changes {
    fn add(&mut self, tool: &Definition, differences: impl IntoIterator<Item = Difference>) {
        for Difference { at, message, is_breaking } in differences {
            let list = if is_breaking { &mut self.breaking } else { &mut self.compatible };
            list.push(Change { tool: tool.name.clone(), at, message });
        }
    }
}

impl Report for Changes {
    fn render(&self, out: &mut Text) {
        for (label, changes) in [("breaking", &self.breaking), ("compatible", &self.compatible)] {
            for Change { tool, at, message } in changes {
                writeln!(out, "{label}: {}", OneLine(format_args!("{tool}: {at} {message}")));
            }
        }
        writeln!(out, "{} breaking, {} compatible", self.breaking.len(), self.compatible.len());
    }

    fn exit(&self) -> Exit {
        if self.breaking.is_empty() { Exit::SUCCESS } else { Exit::PROBLEMS }
    }
}

fn compare(old: &Definition, new: &Definition) -> Vec<Difference> {
    let mut found = Vec::new();
    match (old.is_guarded(), new.is_guarded()) {
        (true, false) => found.push(of_tool(true, "no longer asks for consent")),
        (false, true) => found.push(of_tool(true, "now needs consent")),
        _ => {}
    }
    for hint in HINTS {
        let [was, is] = [old, new].map(|tool| tool.annotations.get(hint).unwrap_or(&Value::Null));
        if was != is {
            // Clients run a read-only tool without asking, and `mcp --read-only` offers no other.
            let is_breaking = hint == "readOnlyHint" && old.is_read_only();
            found.push(of_tool(is_breaking, format!("had {hint} {was} and now has {is}")));
        }
    }
    if old.description != new.description {
        found.push(of_tool(false, "has a new description"));
    }
    found.extend(schema_diff::compare(&own_keys(old), &own_keys(new), Side::Input, "input"));
    match (&old.output_schema, &new.output_schema) {
        (Some(old), Some(new)) => {
            found.extend(schema_diff::compare(old, new, Side::Output, "output"));
        }
        (Some(_), None) => found.push(of_tool(true, "no longer has a structured result")),
        (None, Some(_)) => found.push(of_tool(false, "now has a structured result")),
        (None, None) => {}
    }
    found
}

/// The input schema without the gate's keys, which come and go with the gate.
fn own_keys(tool: &Definition) -> Value {
    let mut schema = tool.input_schema.clone();
    if let (true, Some(Value::Object(keys))) = (tool.is_guarded(), schema.get_mut("properties")) {
        keys.retain(|key, _| key != CONFIRM_KEY && key != DIGEST_KEY);
    }
    schema
}

fn of_tool(is_breaking: bool, message: impl Into<String>) -> Difference {
    Difference { at: "tool".to_owned(), message: message.into(), is_breaking }
}
