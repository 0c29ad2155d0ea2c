mod review;

use rigor_coordination::{
    self as coordination, Board, CoordinationError, Recorded, Thresholds, Warning,
};
use rigor_core::{Context, Exit, OneLine, Report, Result, Text, Tool, Verb};
use schemars::JsonSchema;
use serde::Serialize;

use crate::conflicts::{self, Concerning, Conflict, Survey};
use crate::coordination::{ProjectArg, Reply};
use crate::diagnostic::Diagnostic;
use crate::fitted::Fitted;
use crate::words::count;

const MAX_LISTED: usize = 50;

/// Record an agent's progress and its own quality score, and check the Ruby that it changed.
///
/// It warns of a low or falling score, of changes outside the agent's scope, of errors that any file
/// has gained since the agent registered, and of conflicts with the work in other worktrees.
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

    /// The files that it has changed. By default, those that git has seen change.
    #[arg(long, value_name = "PATH", num_args = 1..)]
    files_changed: Vec<String>,

    /// The registered agent whose checkpoint it is.
    #[arg(long, value_name = "ID")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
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
    /// How many errors the project has gained. Null if no Ruby was checked.
    new_error_count: Option<usize>,
    /// The first 50 of them.
    new_errors: Vec<Diagnostic>,
    /// The first 50 conflicts that this agent's work would have in a merge with the others'.
    conflicts: Vec<Conflict>,
}

impl Verb for Checkpoint {
    type Output = Fitted<Reply<Checkpointed>>;

    fn run(self, cx: &Context) -> Result<Self::Output> {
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
        let checked = match &recorded.edits.failure {
            Some(failure) => Err(unchecked(failure)),
            None => review::new_errors(&recorded.edits, cx).map_err(|it| unchecked(it.message())),
        };
        let checked = checked.unwrap_or_else(|warning| {
            recorded.warnings.push(warning);
            None
        });
        if let missing @ [first, ..] = &review::missing(&recorded.edits)[..] {
            let (files, top) = (count(missing.len(), "named file"), recorded.edits.top.display());
            let message = format!("{top} lacks {files}, such as {first}; is `cwd` right?");
            recorded.warnings.push(Warning { code: "files_not_found", message });
        }
        let new_error_count = checked.as_ref().map(Vec::len);
        let rest = match &recorded.edits.base {
            Some(base) => format!("`rigor check --since {base}` lists all new errors."),
            None => "`rigor check` lists all errors.".to_owned(),
        };
        if let Some(errors @ 1..) = new_error_count {
            let mut message = format!("the changes bring {}", count(errors, "new error"));
            if errors > MAX_LISTED {
                message += &format!(". {rest}");
            }
            recorded.warnings.push(Warning { code: "new_errors", message });
        }
        let new_errors = checked.into_iter().flatten().take(MAX_LISTED).collect();
        let agent = recorded.agent_id.clone();
        let conflicts = agent
            .iter()
            .flat_map(|id| conflicts_of(id, &board, &mut recorded.warnings, cx))
            .collect();
        let checkpointed = Checkpointed { recorded, new_error_count, new_errors, conflicts };
        Ok(Fitted::new(Reply::to(agent.as_deref(), checkpointed, &board, cx), &rest, cx))
    }
}

fn conflicts_of(
    agent: &str,
    board: &Board,
    warnings: &mut Vec<Warning>,
    cx: &Context,
) -> Vec<Conflict> {
    let survey = || {
        let team = board.team(Some(agent))?;
        let is_compared =
            team.sides().first().is_some_and(|it| it.agents.iter().any(|id| id == agent));
        match is_compared {
            true => conflicts::survey(&team, Concerning::FirstSide, cx),
            false => Ok(Survey { conflicts: Vec::new(), gaps: team.left_out().to_vec() }),
        }
    };
    let Survey { mut conflicts, gaps } = survey().unwrap_or_else(|error| Survey {
        conflicts: Vec::new(),
        gaps: vec![error.message().to_owned()],
    });
    warnings.extend(gaps.into_iter().map(|message| Warning { code: "not_compared", message }));
    if !conflicts.is_empty() {
        let number = count(conflicts.len(), "conflict");
        let message = format!("a merge with the other agents' work would have {number}");
        warnings.push(Warning { code: "conflicts", message });
    }
    conflicts.truncate(MAX_LISTED);
    conflicts
}

fn unchecked(reason: &str) -> Warning {
    let message = format!("the changed files were not checked: {reason}");
    Warning { code: "check_failed", message }
}

impl Report for Checkpointed {
    fn render(&self, out: &mut Text) {
        let Recorded { number, progress_pct, quality_score, warnings, .. } = &self.recorded;
        self.new_errors.iter().for_each(|error| error.render(out));
        self.conflicts.iter().for_each(|conflict| conflict.render(out));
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
