use std::path::{Path, PathBuf};

use rigor_coordination::{self as coordination, CoordinationError, Recorded, Thresholds, Warning};
use rigor_core::{Context, Exit, OneLine, Report, Result, Text, Tool, Verb};
use rigor_ruby_project::{Changes, Finding, Project};
use schemars::JsonSchema;
use serde::Serialize;

use crate::coordination::ProjectArg;
use crate::diagnostic::{Diagnostic, Severity};
use crate::ruby;
use crate::words::count;

const MAX_ERRORS_SHOWN: usize = 50;

/// Record an agent's progress and its own quality score, and check the Ruby files that it changed.
///
/// It warns of a low or falling score, of changes outside the agent's scope, and of errors that the
/// changed files have gained since the agent registered.
#[derive(clap::Args, Tool)]
#[tool(writes, camel_case, alias_prefix = "rigour", errors(CoordinationError))]
#[tool(example = "rigor checkpoint --progress-pct 60 --quality-score 85 --summary 'Totals work'")]
pub(crate) struct Checkpoint {
    /// How much of the task is done, from 0 to 100.
    #[arg(long, value_name = "PERCENT", allow_negative_numbers = true)]
    progress_pct: f64,

    /// What has been done since the last checkpoint.
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    summary: String,

    /// The agent's own rating of its work, from 0 to 100.
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true)]
    quality_score: f64,

    /// The files that it has changed.
    #[arg(long, value_name = "PATH", num_args = 1..)]
    files_changed: Vec<String>,

    /// The registered agent whose checkpoint it is.
    #[arg(long, value_name = "ID")]
    agent_id: Option<String>,

    /// Warn of a score under this.
    #[arg(long, value_name = "SCORE", env = "RIGOR_QUALITY_THRESHOLD")]
    #[arg(default_value_t = Thresholds::default().quality)]
    quality_threshold: f64,

    /// Warn of a score more than this under the mean of the last three.
    #[arg(long, value_name = "POINTS", env = "RIGOR_DRIFT_THRESHOLD")]
    #[arg(default_value_t = Thresholds::default().drift)]
    drift_threshold: f64,

    #[command(flatten)]
    project: ProjectArg,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Checkpointed {
    #[serde(flatten)]
    recorded: Recorded,
    /// How many errors the changed Ruby files have gained. Null if none was checked.
    new_error_count: Option<usize>,
    /// The first 50 of them.
    new_errors: Vec<Diagnostic>,
}

impl Verb for Checkpoint {
    type Output = Checkpointed;

    fn run(self, cx: &Context) -> Result<Checkpointed> {
        let Self { agent_id, progress_pct, quality_score, summary, files_changed, .. } = self;
        let checkpoint = coordination::Checkpoint {
            agent_id,
            progress_pct,
            quality_score,
            summary,
            files_changed,
        };
        let thresholds =
            Thresholds { quality: self.quality_threshold, drift: self.drift_threshold };
        let board = self.project.board(cx)?;
        let mut recorded = board.checkpoint(checkpoint, thresholds)?;

        // The checkpoint is stored by now, so a check that fails must not look like a failed call.
        let checked = new_errors(board.folder(), &recorded, cx).unwrap_or_else(|error| {
            let message = format!("the changed files were not checked: {}", error.message());
            recorded.warnings.push(Warning { code: "check_failed", message });
            None
        });
        let new_error_count = checked.as_ref().map(Vec::len);
        if let Some(errors @ 1..) = new_error_count {
            let message = format!("the changed files have {}", count(errors, "new error"));
            recorded.warnings.push(Warning { code: "new_errors", message });
        }
        let new_errors = checked.into_iter().flatten().take(MAX_ERRORS_SHOWN).collect();
        Ok(Checkpointed { recorded, new_error_count, new_errors })
    }
}

/// `None` if no Ruby file was changed. With no commit to compare with, only a baseline makes errors old.
fn new_errors(folder: &Path, recorded: &Recorded, cx: &Context) -> Result<Option<Vec<Diagnostic>>> {
    let is_ruby = |file: &&PathBuf| rigor_ruby_project::is_ruby(file) && file.is_file();
    let relative = |file: &PathBuf| file.strip_prefix(folder).unwrap_or(file).to_owned();
    let files: Vec<_> = recorded.files.iter().filter(is_ruby).map(relative).collect();
    if files.is_empty() {
        return Ok(None);
    }
    let mut project = Project::open_within(cx.root(), folder, None, &files, None)?;
    let baseline = project.configured_baseline().map(Path::to_owned);
    let baseline = baseline.map(|path| project.read_baseline(&path)).transpose()?;
    // What a changed file has may have come from any other, as when it was renamed.
    project.report_all();
    let now = ruby::load_quietly(project, cx)?;
    let at_base = |base| ruby::observed(cx, |observer| now.at_revision(base, observer));
    let then = recorded.base.as_deref().map(at_base).transpose()?;
    let findings = match &then {
        Some(then) => Changes::between(then, &now).introduced,
        None => {
            let mut findings = now.findings();
            baseline.inspect(|baseline| _ = baseline.apply(&mut findings));
            findings
        }
    };
    let counts = |it: &Finding| {
        Severity::from(it.severity) == Severity::Error && now.project().names(it.file)
    };
    Ok(Some(findings.into_iter().filter(counts).map(|it| Diagnostic::new(it, &now)).collect()))
}

impl Report for Checkpointed {
    fn render(&self, out: &mut Text) {
        let Recorded { number, progress_pct, quality_score, warnings, .. } = &self.recorded;
        self.new_errors.iter().for_each(|error| error.render(out));
        write!(out, "Checkpoint {number}: {progress_pct}% done, quality {quality_score}");
        match self.new_error_count {
            Some(errors) => writeln!(out, ", {}.", count(errors, "new error")),
            None => writeln!(out, "."),
        }
        for Warning { code, message } in warnings {
            writeln!(out, "warning[{code}]: {}", OneLine(message));
        }
    }

    fn exit(&self) -> Exit {
        if self.new_errors.is_empty() { Exit::SUCCESS } else { Exit::PROBLEMS }
    }
}
