use std::path::PathBuf;

use rigor_core::{Confirmed, Context, Guarded, OneLine, Plan, Report, Result, Text, Tool};
use rigor_ruby_project::{MatchMode, ProjectError};
use schemars::JsonSchema;
use serde::Serialize;

use crate::paging;
use crate::ruby::{self, ConfigArg};
use crate::words::count;

const HOW_TO_SEE_ALL: &str = "`rigor_check` with `no_baseline` lists the diagnostics page by page, \
    and `rigor baseline generate` prints the whole plan.";

/// Record today's diagnostics, so that only new ones fail a check.
///
/// The baseline applies once the config's `baseline` key or `check --baseline` names it. Its
/// comments stay, and so do the buckets of a file that cannot be parsed just now.
#[derive(clap::Args, Tool)]
#[tool(guarded, idempotent, errors(ProjectError))]
#[tool(example = "rigor baseline generate --yes")]
pub(super) struct Generate {
    /// Where to write. By default the config's baseline, else .rigor-baseline.yml in the root.
    #[arg(long, value_name = "PATH")]
    output: Option<PathBuf>,

    /// What tells one bucket of a file from another.
    #[arg(long, value_name = "MODE", default_value = "rule")]
    match_mode: Mode,

    #[command(flatten)]
    config: ConfigArg,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Mode {
    /// The rule
    Rule,
    /// The rule and the message
    Message,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Recorded {
    /// The baseline file.
    path: String,
    buckets: usize,
    /// How many diagnostics it records, with those that it keeps for files that cannot be parsed.
    diagnostics: usize,
    /// How many it cannot, because they are about files that could not be read or parsed.
    unrecorded: usize,
    /// Whether the config names this file, so that `check` applies it.
    active: bool,
    /// Problems with the config or the files that did not stop the run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl Guarded for Generate {
    type Output = Recorded;
    type Prepared = Recorded;

    fn plan(&self, cx: &Context) -> Result<Plan<Recorded>> {
        let workspace = ruby::load(self.config.open(&[], None, cx)?, cx)?;
        let (project, findings) = (workspace.project(), workspace.findings());
        let mode = match self.match_mode {
            Mode::Rule => MatchMode::Rule,
            Mode::Message => MatchMode::Message,
        };
        let path = project.baseline_path(self.output.as_deref());
        let baseline = project.baseline_to_replace(&path, &findings)?.regenerated(&findings, mode);
        let diagnostics = baseline.total();
        let recorded = Recorded {
            path: project.shown(&path),
            buckets: baseline.buckets().len(),
            diagnostics,
            unrecorded: findings.iter().filter(|it| it.rule.is_none()).count(),
            active: project.configured_baseline() == Some(&path),
            warnings: paging::warnings(project.warnings(), cx),
        };
        let summary = format!("Record {} in {}.", count(diagnostics, "diagnostic"), recorded.path);
        let plan = Plan::new(summary).with(recorded).if_shortened(HOW_TO_SEE_ALL);
        plan.write(self.config.resolve(&project.nearby(&path)), baseline.to_string())
    }

    fn apply(self, plan: Confirmed<Recorded>, _: &Context) -> Result<Recorded> {
        plan.commit()
    }
}

impl Report for Recorded {
    fn render(&self, out: &mut Text) {
        let path = OneLine(&self.path);
        writeln!(out, "Recorded {} in {path}.", count(self.diagnostics, "diagnostic"));
        if self.unrecorded > 0 {
            let errors = count(self.unrecorded, "error");
            writeln!(out, "It cannot hide {errors} in files that cannot be read or parsed.");
            writeln!(out, "Those files keep any buckets that they had.");
        }
        if !self.active {
            writeln!(out, "To apply it, name it as `baseline:` in the config, or with --baseline.");
        }
    }
}
