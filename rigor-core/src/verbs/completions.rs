//! `completions`: a shell's script for completing the program's verbs and flags.

use clap_complete::Shell;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Context, Error, Report, Result, Text, Tool, Verb};

/// Print a script that completes this program's verbs and flags in a shell.
#[derive(Debug, clap::Args, Tool)]
#[tool(terminal_only = "its script is for a shell")]
pub struct Completions {
    /// The shell that will load the script.
    shell: Shell,
}

/// A completion script.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Script {
    script: String,
}

impl Verb for Completions {
    type Output = Script;

    fn run(self, cx: &Context) -> Result<Script> {
        let tree = &cx.app().tree;
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut tree.command.clone(),
            &tree.root.name,
            &mut script,
        );
        let script = String::from_utf8(script).map_err(Error::internal)?;
        Ok(Script { script })
    }
}

impl Report for Script {
    fn render(&self, out: &mut Text) {
        out.verbatim(&self.script);
    }
}
