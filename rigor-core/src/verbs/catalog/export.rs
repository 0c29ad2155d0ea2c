//! The catalog as JSON: what `tools/list` gives, and the program's name.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

use crate::catalog::Entry;
use crate::catalog::keys::CONFIRM_KEY;
use crate::verbs::text_file::{self, BOM};
use crate::{App, Explain, Result};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "an object with a list of `tools`")]
pub(super) struct Export {
    /// The server's name.
    #[serde(default)]
    pub(super) name: String,
    pub(super) tools: Vec<Definition>,
}

/// One tool. The aliases are the keys that `rigor connect` prints.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", expecting = "a tool")]
pub(super) struct Definition {
    pub(super) name: String,
    #[serde(default, deserialize_with = "empty_if_null")]
    pub(super) description: String,
    #[serde(alias = "input_schema")]
    pub(super) input_schema: Value,
    #[serde(alias = "output_schema", skip_serializing_if = "Option::is_none")]
    pub(super) output_schema: Option<Value>,
    #[serde(default, alias = "claims")]
    pub(super) annotations: Map<String, Value>,
}

#[derive(Debug, thiserror::Error, Explain)]
pub(super) enum BadExport {
    /// A file is neither what `catalog --format json` prints nor a result of `tools/list`.
    #[error("{} is not a catalog: {reason}", file.display())]
    #[explain(code = "invalid_catalog", hint = "Make one with `catalog --format json`.")]
    Malformed { file: PathBuf, reason: String },
}

pub(super) const HINTS: [&str; 4] =
    ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"];

impl Export {
    pub(super) fn of(app: &App) -> Result<Self> {
        let entries = app.catalog()?.entries().filter(|entry| entry.exclusion().is_none());
        Ok(Self { name: app.tree.root.name.clone(), tools: entries.map(Definition::of).collect() })
    }

    pub(super) fn read(file: &Path) -> Result<Self> {
        let malformed = |reason| BadExport::Malformed { file: file.to_owned(), reason };
        let text = text_file::read(file)?;
        let export: Self = serde_json::from_str(text.trim_start_matches(BOM))
            .map_err(|error| malformed(error.to_string()))?;
        let mut names = HashSet::new();
        if let Some(tool) = export.tools.iter().find(|tool| !names.insert(&tool.name)) {
            return Err(malformed(format!("it has the tool `{}` twice", tool.name)).into());
        }
        Ok(export)
    }
}

impl Definition {
    fn of(entry: Entry<'_>) -> Self {
        let it = entry.annotations();
        let hints = [it.read_only, it.destructive, it.idempotent, it.open_world];
        Self {
            name: entry.name().to_owned(),
            description: entry.description(),
            input_schema: entry.input_schema().into(),
            output_schema: entry.output_schema().map(Value::from),
            annotations: HINTS.map(str::to_owned).into_iter().zip(hints.map(Value::from)).collect(),
        }
    }

    pub(super) fn is_read_only(&self) -> bool {
        self.annotations.get("readOnlyHint") == Some(&json!(true))
    }

    pub(super) fn is_guarded(&self) -> bool {
        self.annotations.get("destructiveHint") != Some(&json!(false))
            && self.input_schema["properties"][CONFIRM_KEY]["type"] == "boolean"
    }

    pub(super) fn effect(&self) -> &'static str {
        match (self.is_read_only(), self.is_guarded()) {
            (true, _) => "read-only",
            (_, true) => "guarded",
            _ => "writes",
        }
    }
}

fn empty_if_null<'de, D: Deserializer<'de>>(input: D) -> std::result::Result<String, D::Error> {
    Option::deserialize(input).map(Option::unwrap_or_default)
}
