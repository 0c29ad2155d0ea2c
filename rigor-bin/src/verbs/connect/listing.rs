//! A server's tools, with its claims kept apart from the operator's answers.

use std::path::PathBuf;

use rigor_core::{Exit, OneLine, Report, Result, Text};
use rigor_verifier::{Pin, Server, Suspicion, Tool, suspicions};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::answers;
use super::offer::Offer;
use crate::words::count;
use crate::{sections, table};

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
    /// These three are as the server lists them.
    resources: Value,
    resource_templates: Value,
    prompts: Value,
    /// The descriptions that hide something or give the model orders.
    warnings: Vec<Suspicion>,
    /// Null unless the server is pinned.
    pin: Option<Pinned>,
}

#[derive(Serialize, JsonSchema)]
struct Pinned {
    file: String,
    /// Null if the server is as it was pinned.
    diff: Option<String>,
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
    pub(super) fn new(name: String, server: &Server, offer: Offer) -> Result<Self> {
        let compared = |file: &PathBuf| -> Result<Pinned> {
            let diff = Pin::read(file)?.diff(&offer.pin());
            let shown = file.strip_prefix(std::env::current_dir()?).unwrap_or(file);
            Ok(Pinned { file: shown.display().to_string(), diff })
        };
        let pin = server.pin.as_ref().map(compared).transpose()?;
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
        Ok(Self {
            name,
            protocol: offer.protocol,
            warnings: suspicions(&offer.tools, offer.instructions.as_deref()),
            tools: offer.tools.into_iter().map(listed).collect(),
            resources: json!(offer.resources),
            resource_templates: json!(offer.resource_templates),
            prompts: json!(offer.prompts),
            pin,
        })
    }
}

impl Report for Listing {
    fn render(&self, out: &mut Text) {
        self.render_tools(out);
        let each = |list: &Value, key: &str| -> Vec<_> {
            let items = list.as_array().into_iter().flatten();
            items.filter_map(|item| item[key].as_str().map(str::to_owned)).collect()
        };
        let uris = [each(&self.resources, "uri"), each(&self.resource_templates, "uriTemplate")];
        sections::render_start(out, "Resources", &uris.concat());
        sections::render_start(out, "Prompts", &each(&self.prompts, "name"));
        sections::render_warnings(out, &self.warnings);
        match &self.pin {
            Some(Pinned { file, diff: Some(diff) }) => {
                let (name, file) = (OneLine(&self.name), OneLine(file));
                writeln!(out, "\n{diff}\n{name} has changed since it was pinned in {file}.");
                writeln!(out, "`rigor connect {name} --pin` accepts the change.");
            }
            Some(Pinned { file, .. }) => writeln!(out, "It is as pinned in {}.", OneLine(file)),
            None => {}
        }
    }

    fn exit(&self) -> Exit {
        match self.pin {
            Some(Pinned { diff: Some(_), .. }) => Exit::PROBLEMS,
            _ => Exit::SUCCESS,
        }
    }
}

impl Listing {
    fn render_tools(&self, out: &mut Text) {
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
