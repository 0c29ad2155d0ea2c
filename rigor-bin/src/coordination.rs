//! What the coordination verbs share.

use std::path::PathBuf;

use rigor_coordination::{Board, Conflict, Inbox, Notice, NoticeKind, Summary, Task, Work};
use rigor_core::{Context, Exit, OneLine, Report, Result, Text, Tool};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(clap::Args, Tool)]
#[tool(shared)]
pub(crate) struct ProjectArg {
    /// The project's root, such as a git worktree. Paths count from it.
    #[arg(long, value_name = "FOLDER")]
    cwd: Option<PathBuf>,
}

/// A result, and what waits for the agent that made the call.
#[derive(Serialize, JsonSchema)]
#[schemars(description = "", rename = "{T}Reply")]
pub(crate) struct Reply<T> {
    #[serde(flatten)]
    pub(crate) result: T,
    #[serde(flatten)]
    pub(crate) inbox: Inbox,
}

impl ProjectArg {
    pub(crate) fn board(&self, cx: &Context) -> Result<Board> {
        Ok(Board::open(cx.root(), self.cwd.as_deref())?)
    }
}

impl<T> Reply<T> {
    /// Delivers the agent's inbox, so call it last.
    pub(crate) fn to(agent_id: Option<&str>, result: T, board: &Board, cx: &Context) -> Self {
        // A cancelled call gets no reply, and what it had collected would be lost.
        let collected = agent_id.filter(|_| !cx.is_cancelled()).map(|id| board.collect(id));
        // The call has had its effect, so it must not look as if it had failed.
        let inbox = collected.and_then(|it| it.inspect_err(|error| cx.warn(error)).ok());
        Self { result, inbox: inbox.unwrap_or_default() }
    }
}

impl<T: Report> Report for Reply<T> {
    fn render(&self, out: &mut Text) {
        self.result.render(out);
        if !self.inbox.notices.is_empty() {
            writeln!(out, "\nInbox:");
            self.inbox.notices.iter().for_each(|notice| render_notice(notice, out));
        }
        if let Some(more) = self.inbox.more_waiting {
            writeln!(out, "  {more} more will come with later replies.");
        }
    }

    fn exit(&self) -> Exit {
        self.result.exit()
    }
}

/// Some clients send `""` for a text that they mean to omit.
pub(crate) fn given(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.is_empty())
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

pub(crate) fn render_work(work: &Work, out: &mut Text) {
    for Task { from_agent_id, task_description, context, .. } in &work.tasks {
        writeln!(out, "\nTask from {}:", OneLine(from_agent_id));
        let texts = [task_description].into_iter().chain(context);
        texts.flat_map(|text| text.lines()).for_each(|line| writeln!(out, "  {line}"));
    }
    render_summaries(&work.summaries, out);
    if !work.notes.is_empty() {
        writeln!(out, "\nEarlier notes, the newest first:");
        work.notes.iter().for_each(|note| render_notice(note, out));
    }
}

pub(crate) fn render_summaries(summaries: &[Summary], out: &mut Text) {
    if !summaries.is_empty() {
        writeln!(out, "\nCheckpoints so far, the newest first:");
    }
    for Summary { agent_id, progress_pct, summary, .. } in summaries {
        writeln!(out, "  {} at {progress_pct}%: {}", OneLine(agent_id), OneLine(summary));
    }
}

fn render_notice(notice: &Notice, out: &mut Text) {
    let handoff = notice.handoff_id.as_deref().unwrap_or_default();
    let deed = match notice.kind {
        NoticeKind::Handoff => format!("offers {handoff}"),
        NoticeKind::Accepted => format!("accepted {handoff}"),
        NoticeKind::Declined => format!("declined {handoff}"),
        NoticeKind::Cancelled => format!("cancelled {handoff}"),
        NoticeKind::Overlap => "made a claim".to_owned(),
        NoticeKind::Succeeded => "succeeded you".to_owned(),
        _ => "wrote".to_owned(),
    };
    let joint = if notice.message.is_empty() { "" } else { ": " };
    writeln!(out, "  {} {deed}{joint}{}", OneLine(&notice.from_agent_id), OneLine(&notice.message));
}
