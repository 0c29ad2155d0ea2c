//! A server's tools, with its claims kept apart from the operator's answers.

use rigor_core::{OneLine, Report, Text};
use rigor_verifier::{Server, Tool};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::answers;
use crate::table;
use crate::words::count;

/// Each annotation, and how it reads when true and when false.
const CLAIMS: [(&str, &str, &str); 4] = [
    ("readOnlyHint", "read-only", "writes"),
    ("destructiveHint", "destructive", "non-destructive"),
    ("idempotentHint", "idempotent", "not idempotent"),
    ("openWorldHint", "open-world", "closed-world"),
];

#[derive(Serialize, JsonSchema)]
pub(crate) struct Listing {
    name: String,
    /// The version of MCP that was agreed.
    protocol: String,
    tools: Vec<Listed>,
}

#[derive(Serialize, JsonSchema)]
struct Listed {
    name: String,
    description: Option<String>,
    /// The server's annotations. Nothing has checked them.
    claims: Value,
    /// The keys of the project's file that name this tool.
    answers: Vec<&'static str>,
    input_schema: Value,
    output_schema: Value,
}

impl Listing {
    pub(super) fn new(name: String, server: &Server, protocol: String, tools: Vec<Tool>) -> Self {
        let listed = |tool: Tool| {
            let name = tool.name.into_owned();
            Listed {
                answers: answers::about(server, &name),
                name,
                description: tool.description.map(Into::into),
                claims: json!(tool.annotations.unwrap_or_default()),
                input_schema: json!(*tool.input_schema),
                output_schema: json!(tool.output_schema.as_deref()),
            }
        };
        Self { name, protocol, tools: tools.into_iter().map(listed).collect() }
    }
}

impl Report for Listing {
    fn render(&self, out: &mut Text) {
        let (name, tools) = (OneLine(&self.name), count(self.tools.len(), "tool"));
        writeln!(out, "{name} speaks MCP {} and has {tools}.", OneLine(&self.protocol));
        if self.tools.is_empty() {
            return;
        }
        let cell = |words: &[&str]| if words.is_empty() { "-".into() } else { words.join(", ") };
        let row = |tool: &Listed| {
            let word =
                |(key, yes, no)| tool.claims[key].as_bool().map(|it| if it { yes } else { no });
            let claims: Vec<_> = CLAIMS.into_iter().filter_map(word).collect();
            [tool.name.clone(), cell(&claims), cell(&tool.answers)]
        };
        table::render(out, ["TOOL", "THE SERVER CLAIMS", "YOU SAID"], self.tools.iter().map(row));
        writeln!(out, "Nothing has checked these claims. `rigor verify {name}` does.");
    }
}
