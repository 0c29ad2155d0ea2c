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
/// It covers the config, the target Ruby, signatures, gems, Rails and the database schema, and
/// ranks what keeps calls from being judged.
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
    /// What keeps the most calls from being judged, outside tests.
    blind_spots: Vec<BlindSpot>,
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

#[derive(Serialize, JsonSchema)]
struct BlindSpot {
    calls: usize,
    reason: String,
    /// As `path:line`.
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<String>,
    advice: &'static str,
}

const BLIND_SPOTS: usize = 10;

impl Verb for Doctor {
    type Output = Examined;

    fn run(self, cx: &Context) -> Result<Examined> {
        // A file that is not Ruby still tells which project is meant.
        let path = self.path.map(|path| match other_language(&path) {
            Some(_) if self.config.resolve(&path).exists() => path.with_file_name("."),
            _ => path,
        });
        let workspace = ruby::load(self.config.open(path.as_slice(), None, cx)?, cx)?;
        let check = |Checkup { topic, found, advice, .. }| Check {
            topic,
            ok: advice.is_none(),
            found,
            advice,
        };
        let spots = workspace.analysis().blind_spots(BLIND_SPOTS).into_iter().map(|it| {
            let shown = |(key, line): (String, u32)| {
                format!("{}:{line}", workspace.project().shown(&workspace.path_of(&key)))
            };
            BlindSpot {
                calls: it.calls,
                reason: it.reason,
                place: it.place.map(shown),
                advice: it.advice,
            }
        });
        Ok(Examined {
            blind_spots: spots.collect(),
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

        if !self.blind_spots.is_empty() {
            writeln!(out);
            out.styled(HEADING, "Calls that could not be judged");
            writeln!(out);
        }
        for BlindSpot { calls, reason, place, advice } in &self.blind_spots {
            let place = place.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
            writeln!(out, "  {calls:>6}  {}{}", OneLine(reason), OneLine(&place));
            writeln!(out, "{:10}{advice}", "");
        }
    }
}
