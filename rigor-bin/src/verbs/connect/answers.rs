//! What the operator says about a server's tools.

use rigor_core::Tool;
use rigor_verifier::{Call, JsonObject, Server};

#[derive(clap::Args, Tool)]
#[tool(shared)]
#[command(next_help_heading = "Answers, added to those in the project's file")]
pub(super) struct Answers {
    /// A tool that only looks.
    #[arg(long, value_name = "TOOL")]
    read_only: Vec<String>,

    /// Another tool that may be called where the server cannot be confined.
    #[arg(long, value_name = "TOOL")]
    allow: Vec<String>,

    /// A call that shows what has happened.
    #[arg(long, value_name = "TOOL[=JSON]")]
    read_back: Vec<String>,

    /// The call that restores the starting state.
    #[arg(long, value_name = "TOOL[=JSON]")]
    reset: Option<String>,

    /// Arguments to try a tool with.
    #[arg(long, value_name = "TOOL=JSON")]
    sample: Vec<String>,
}

impl Answers {
    pub(super) fn add_to(self, server: &mut Server) -> rigor_core::Result<()> {
        add(&mut server.read_only, self.read_only);
        add(&mut server.allow, self.allow);
        for text in &self.read_back {
            add(&mut server.read_back, [call(text)?]);
        }
        if let Some(text) = &self.reset {
            server.reset = Some(call(text)?);
        }
        for text in &self.sample {
            let Call { tool, arguments } = call(text)?;
            add(server.samples.entry(tool).or_default(), [arguments]);
        }
        Ok(())
    }
}

/// What the operator has said of `tool`.
pub(super) fn about(server: &Server, tool: &String) -> Vec<&'static str> {
    let answers = [
        ("read_only", server.read_only.contains(tool)),
        ("allow", server.allow.contains(tool)),
        ("read_back", server.read_back.iter().any(|call| call.tool == *tool)),
        ("reset", server.reset.iter().any(|call| call.tool == *tool)),
        ("samples", server.samples.contains_key(tool)),
    ];
    answers.into_iter().filter_map(|(answer, given)| given.then_some(answer)).collect()
}

/// Appends the `items` that `list` lacks.
pub(super) fn add<T: PartialEq>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

fn call(text: &str) -> rigor_core::Result<Call> {
    Ok(match text.split_once('=') {
        Some((tool, json)) => {
            Call { tool: tool.into(), arguments: crate::verbs::call::arguments(json)? }
        }
        None => Call { tool: text.into(), arguments: JsonObject::new() },
    })
}
