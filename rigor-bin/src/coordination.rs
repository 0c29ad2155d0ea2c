//! What the coordination verbs share.

use std::path::PathBuf;

use rigor_coordination::{Board, Conflict};
use rigor_core::{Context, OneLine, Result, Text, Tool};

#[derive(clap::Args, Tool)]
#[tool(shared)]
pub(crate) struct ProjectArg {
    /// The project's root, such as a git worktree. Paths count from it.
    #[arg(long, value_name = "FOLDER")]
    cwd: Option<PathBuf>,
}

impl ProjectArg {
    pub(crate) fn board(&self, cx: &Context) -> Result<Board> {
        Ok(Board::open(cx.root(), self.cwd.as_deref())?)
    }
}

/// Patterns or ids, in a sentence or a cell.
pub(crate) fn list(items: &[String], none: &str) -> String {
    if items.is_empty() { none.to_owned() } else { OneLine(items.join(", ")).to_string() }
}

pub(crate) fn render_conflicts(conflicts: &[Conflict], out: &mut Text) {
    for conflict in conflicts {
        writeln!(out, "warning: {}", OneLine(conflict));
    }
}
