use rigor_core::{Context, Exit, OneLine, Report, Result, Text, Tool, Verb};
use schemars::JsonSchema;
use serde::Serialize;

use crate::conflicts::{self, Concerning, Conflict, Survey};
use crate::coordination::ProjectArg;
use crate::fitted::Fitted;
use crate::words::count;

/// Merge the agents' worktrees in memory, uncommitted work included, and report what would break.
///
/// It finds overlapping edits in any language, and the Ruby errors that only the merged code has.
#[derive(clap::Args, Tool)]
#[tool(read_only, example = "rigor agent conflicts")]
pub(crate) struct Conflicts {
    #[command(flatten)]
    project: ProjectArg,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Compared {
    conflicts: Vec<Conflict>,
    /// How many worktrees were merged. It is 0 if the agents all share one.
    worktrees_compared: usize,
    /// What could not be looked at, and why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl Verb for Conflicts {
    type Output = Fitted<Compared>;

    fn run(self, cx: &Context) -> Result<Fitted<Compared>> {
        let team = self.project.board(cx)?.team(None)?;
        let Survey { conflicts, gaps } = conflicts::survey(&team, Concerning::Anyone, cx)?;
        let worktrees_compared = Some(team.sides().len()).filter(|it| *it > 1).unwrap_or(0);
        let compared = Compared { conflicts, worktrees_compared, warnings: gaps };
        Ok(Fitted::new(compared, "`rigor agent conflicts` lists all.", cx))
    }
}

impl Report for Compared {
    fn render(&self, out: &mut Text) {
        self.conflicts.iter().for_each(|conflict| conflict.render(out));
        for warning in &self.warnings {
            writeln!(out, "warning: {}", OneLine(warning));
        }
        let found = match self.conflicts.len() {
            0 if self.warnings.is_empty() => "no conflicts".to_owned(),
            0 => "no conflicts in what could be read".to_owned(),
            number => count(number, "conflict"),
        };
        match self.worktrees_compared {
            0 => writeln!(out, "Nothing to compare: that takes agents in two git worktrees."),
            number => writeln!(out, "Compared {number} worktrees: {found}."),
        }
    }

    fn exit(&self) -> Exit {
        if self.conflicts.is_empty() { Exit::SUCCESS } else { Exit::PROBLEMS }
    }
}
