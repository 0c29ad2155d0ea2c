use std::path::PathBuf;

use rigor_core::{Context, OneLine, Report, Result, Text, Tool, Verb};
use rigor_ruby_project::{Checkup, ProjectError, other_language};
use schemars::JsonSchema;
use serde::Serialize;

use crate::paging;
use crate::ruby::{self, ConfigArg};
use crate::words::HEADING;

/// Say what Rigor has found of a Ruby project, and what is missing.
///
/// It covers the config, the target Ruby, signatures, gems, Rails and the database schema. What is
/// missing leads to fewer findings, never to false ones.
#[derive(clap::Args, Tool)]
#[tool(read_only, errors(ProjectError), example = "rigor doctor")]
pub(crate) struct Doctor {
    /// A file or folder of the project. By default, the working directory.
    path: Option<PathBuf>,

    #[command(flatten)]
    config: ConfigArg,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Examined {
    /// The project's folder.
    root: String,
    checks: Vec<Check>,
    /// Problems with the config or the files that did not stop the run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Check {
    /// One of config, ruby, signatures, gems, rails and schema.
    topic: &'static str,
    /// False if something is missing.
    ok: bool,
    found: String,
    /// What to do about what is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<String>,
}

impl Verb for Doctor {
    type Output = Examined;

    fn run(self, cx: &Context) -> Result<Examined> {
        // A file that is not Ruby still tells which project is meant.
        let path = self.path.map(|path| match other_language(&path) {
            Some(_) if path.exists() => path.with_file_name("."),
            _ => path,
        });
        let workspace = ruby::load(self.config.open(path.as_slice(), None, cx)?, cx)?;
        let check = |Checkup { topic, found, advice, .. }| Check {
            topic,
            ok: advice.is_none(),
            found,
            advice,
        };
        Ok(Examined {
            root: workspace.project().root().to_string_lossy().into_owned(),
            checks: workspace.checkups().map(check).into(),
            warnings: paging::warnings(workspace.project().warnings(), cx),
        })
    }
}

impl Report for Examined {
    fn render(&self, out: &mut Text) {
        out.styled(HEADING, OneLine(&self.root));
        writeln!(out);
        for check in &self.checks {
            let status = if check.ok { "ok" } else { "missing" };
            writeln!(out, "  {status:<8} {:<11} {}", check.topic, OneLine(&check.found));
            if let Some(advice) = &check.advice {
                writeln!(out, "{:23}{}", "", OneLine(advice));
            }
        }
    }
}
