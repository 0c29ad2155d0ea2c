use rigor_coordination::{Answered, Handoff, HandoffState};
use rigor_core::{Context, OneLine, Report, Result, Text, Tool, Verb};
use schemars::JsonSchema;
use serde::Serialize;

use super::FOR_THE_REST;
use crate::coordination::{ProjectArg, Reply, given, list, render_conflicts, render_summaries};
use crate::fitted::Fitted;

/// Take on a task that was handed to you, and get its context and its files.
///
/// The files move from the sender's scope to yours. You are registered if you were not.
#[derive(clap::Args, Tool)]
#[tool(writes, example = "rigor handoff accept --handoff-id handoff-1 --agent-id tax")]
pub(crate) struct Accept {
    #[command(flatten)]
    answer: Answer,
}

/// Turn down a task that was handed to you. Its files stay where they are.
#[derive(clap::Args, Tool)]
#[tool(writes, example = "rigor handoff decline --handoff-id handoff-1 --agent-id tax")]
pub(crate) struct Decline {
    #[command(flatten)]
    answer: Answer,

    /// Why, for the sender's inbox.
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: Option<String>,
}

#[derive(clap::Args, Tool)]
#[tool(shared)]
struct Answer {
    /// The handoff.
    #[arg(long, value_name = "ID")]
    handoff_id: String,

    /// Its recipient.
    #[arg(long, value_name = "ID")]
    agent_id: String,

    #[command(flatten)]
    project: ProjectArg,
}

#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Settled(Answered);

impl Verb for Accept {
    type Output = Fitted<Reply<Settled>>;

    fn run(self, cx: &Context) -> Result<Self::Output> {
        let Answer { handoff_id, agent_id, project } = self.answer;
        let board = project.board(cx)?;
        let settled = Settled(board.accept(&handoff_id, &agent_id)?);
        Ok(Fitted::new(Reply::to(Some(&agent_id), settled, &board, cx), FOR_THE_REST, cx))
    }
}

impl Verb for Decline {
    type Output = Fitted<Reply<Settled>>;

    fn run(self, cx: &Context) -> Result<Self::Output> {
        let Answer { handoff_id, agent_id, project } = self.answer;
        let (board, reason) = (project.board(cx)?, given(self.reason));
        let settled = Settled(board.decline(&handoff_id, &agent_id, reason.as_deref())?);
        Ok(Fitted::new(Reply::to(Some(&agent_id), settled, &board, cx), FOR_THE_REST, cx))
    }
}

impl Report for Settled {
    fn render(&self, out: &mut Text) {
        let Handoff { handoff_id, from_agent_id, task_description, context, .. } = &self.0.handoff;
        let sender = OneLine(from_agent_id);
        if self.0.handoff.status == HandoffState::Declined {
            return writeln!(out, "Declined {handoff_id} from {sender}.");
        }
        let scope = list(&self.0.task_scope, "nothing");
        writeln!(out, "Accepted {handoff_id} from {sender}. You hold {scope}.");
        render_conflicts(&self.0.conflicts, out);
        for text in [task_description].into_iter().chain(context) {
            writeln!(out, "\n{}", text.trim_end());
        }
        render_summaries(&self.0.summaries, out);
    }
}
