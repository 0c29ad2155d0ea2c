//! `catalog lint`: what real clients refuse in a list of tools, though the protocol allows it.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::child;
use super::export::{BadExport, Definition, Export, HINTS};
use super::schema_diff::{Side, members};
use crate::catalog::schema::STANDARD_FORMATS;
use crate::{Context, Exit, OneLine, Report, Result, Text, Tool, Verb};

const MAX_TOOLS: usize = 40;
/// Of the server's name and a tool's together.
const MAX_NAME: usize = 60;
const MAX_KEY: usize = 64;
const COMBINATORS: [&str; 3] = ["oneOf", "anyOf", "allOf"];

/// Check the tools against the limits of real MCP clients, and exit 1 if one is passed.
#[derive(Debug, clap::Args, Tool)]
#[tool(terminal_only = "it is for the program's authors", errors(BadExport))]
pub(super) struct Lint {
    /// An export, or any server's result of `tools/list`. The default is this program's own tools.
    export: Option<PathBuf>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct Findings {
    tools: usize,
    problems: Vec<Problem>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct Problem {
    rule: &'static str,
    /// The tool and the path of its key, such as `notes_count.input.text`.
    at: String,
    message: String,
}

impl Verb for Lint {
    type Output = Findings;

    fn run(self, cx: &Context) -> Result<Findings> {
        let export =
            self.export.map_or_else(|| Export::of(cx.app()), |file| Export::read(&file))?;
        let mut findings = Findings { tools: export.tools.len(), problems: Vec::new() };
        if export.tools.len() > MAX_TOOLS {
            let message = format!("some clients take only {MAX_TOOLS}; choose with `mcp --tools`");
            findings.add("too-many-tools", "tools", message);
        }
        export.tools.iter().for_each(|tool| findings.tool(tool, &export.name));
        Ok(findings)
    }
}

impl Report for Findings {
    fn render(&self, out: &mut Text) {
        for Problem { rule, at, message } in &self.problems {
            writeln!(out, "{}: {} [{rule}]", OneLine(at), OneLine(message));
        }
        writeln!(out, "Tools: {}. Problems: {}.", self.tools, self.problems.len());
    }

    fn exit(&self) -> Exit {
        if self.problems.is_empty() { Exit::SUCCESS } else { Exit::PROBLEMS }
    }
}

impl Findings {
    fn tool(&mut self, tool: &Definition, server: &str) {
        let name = &tool.name;
        if !is_plain(name, &['_', '-']) {
            self.add("tool-name", name, "use only letters, digits, `_` and `-` in the name");
        }
        if server.len() + name.len() > MAX_NAME {
            let message = format!("with the server's name, it passes {MAX_NAME} characters");
            self.add("tool-name", name, message);
        }
        for hint in HINTS {
            if !tool.annotations.get(hint).is_some_and(Value::is_boolean) {
                self.add("annotations", name, format!("set {hint}, or clients assume the worst"));
            }
        }
        let input = child(name, "input");
        if tool.input_schema["type"] != "object"
            || tool.input_schema["additionalProperties"] != false
        {
            self.add("open-input", &input, "make it an object with `additionalProperties: false`");
        }
        self.root(&tool.input_schema, Side::Input, &input);
        if let Some(output) = &tool.output_schema {
            self.root(output, Side::Output, &child(name, "output"));
        }
    }

    fn root(&mut self, schema: &Value, side: Side, at: &str) {
        for combinator in COMBINATORS.into_iter().filter(|it| schema.get(it).is_some()) {
            let message = format!("state in descriptions what `{combinator}` says");
            self.add("top-level-combinator", at, message);
        }
        self.schema(schema, side, at);
    }

    fn schema(&mut self, schema: &Value, side: Side, at: &str) {
        let has_type = |name: &str| match &schema["type"] {
            Value::Array(types) => types.iter().any(|it| it == name),
            one => one == name,
        };
        if schema.get("$schema").is_some() {
            self.add("schema-key", at, "leave out `$schema`");
        }
        if schema.get("$ref").is_some() {
            self.add("reference", at, "inline the `$ref`; a recursive type cannot be");
        }
        if let Some(format) = schema["format"].as_str().filter(|it| !STANDARD_FORMATS.contains(it))
        {
            self.add("format", at, format!("clients do not know the format `{format}`"));
        }
        if has_type("array") && schema.get("items").is_none() {
            self.add("array-items", at, "give the array `items`");
        }
        if side == Side::Input {
            if has_type("null") {
                self.add("nullable-input", at, "drop `null`, and leave the key out of `required`");
            }
            let is_word = |it: &Value| it.as_str().is_some_and(|word| !word.is_empty());
            if let Value::Array(words) = &schema["enum"]
                && (!has_type("string") || words.is_empty() || !words.iter().all(is_word))
            {
                self.add("enum", at, "give it the type `string`, and values that are not empty");
            }
        }
        self.beneath(schema, side, at);
    }

    fn beneath(&mut self, schema: &Value, side: Side, at: &str) {
        for (key, property) in members(&schema["properties"]) {
            let at = child(at, key);
            if side == Side::Input && (key.len() > MAX_KEY || !is_plain(key, &['_', '-', '.'])) {
                let message = format!("use at most {MAX_KEY} letters, digits, `_`, `-` and `.`");
                self.add("key-name", &at, message);
            }
            self.schema(property, side, &at);
        }
        for (name, definition) in members(&schema["$defs"]).chain(members(&schema["definitions"])) {
            self.schema(definition, side, &child(at, name));
        }
        for (keyword, suffix) in [("items", "[]"), ("additionalProperties", ".*")] {
            if let Some(inner) = schema.get(keyword) {
                self.schema(inner, side, &format!("{at}{suffix}"));
            }
        }
        for keyword in COMBINATORS.into_iter().chain(["prefixItems"]) {
            for inner in schema[keyword].as_array().into_iter().flatten() {
                self.schema(inner, side, at);
            }
        }
    }

    fn add(&mut self, rule: &'static str, at: &str, message: impl Into<String>) {
        self.problems.push(Problem { rule, at: at.to_owned(), message: message.into() });
    }
}

fn is_plain(name: &str, marks: &[char]) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(&c))
}
