//! A to-do list that is a command line and an MCP server.

mod list;
mod prune;

use std::{fs, io};

use rigor_core::{Tool, verbs};

const FILE: &str = "todo.txt";

/// Keep the tasks in todo.txt: one a line, with `x ` before those that are done.
#[derive(clap::Parser, Tool)]
#[command(name = "todo")]
#[allow(missing_docs, reason = "each verb's help is on its struct")]
pub enum Cli {
    List(list::List),
    Prune(prune::Prune),
    Mcp(verbs::Mcp),
    Explain(verbs::Explain),
}

fn read_tasks() -> io::Result<String> {
    let text = fs::read_to_string(FILE)
        .map_err(|error| io::Error::new(error.kind(), format!("cannot read {FILE}: {error}")))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}
