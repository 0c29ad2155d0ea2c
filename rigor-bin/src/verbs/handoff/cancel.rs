use rigor_coordination::Handoff;
use rigor_core::{Context, OneLine, Report, Result, Text, Tool, Verb};
use schemars::JsonSchema;
use serde::Serialize;

use super::FOR_THE_REST;
use crate::coordination::{ProjectArg, Reply, given};
use crate::fitted::Fitted;

/// Withdraw a handoff of yours that has not been answered.
#[derive(clap::Args, Tool)]
#[tool(writes, example = "rigor handoff cancel --handoff-id handoff-1 --agent-id cart")]
pub(crate) struct Cancel {
    /// The handoff.
    #[arg(long, value_name = "ID")]
    handoff_id: String,

    /// Its sender.
    #[arg(long, value_name = "ID")]
    agent_id: String,

    /// Why, for the recipient's inbox.
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: Option<String>,

    #[command(flatten)]
    project: ProjectArg,
}

#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Withdrawn(Handoff);

impl Verb for Cancel {
    type Output = Fitted<Reply<Withdrawn>>;

    fn run(self, cx: &Context) -> Result<Self::Output> {
        let (board, reason) = (self.project.board(cx)?, given(self.reason));
        let handoff = board.cancel(&self.handoff_id, &self.agent_id, reason.as_deref())?;
        let reply = Reply::to(Some(&self.agent_id), Withdrawn(handoff), &board, cx);
        Ok(Fitted::new(reply, FOR_THE_REST, cx))
    }
}

impl Report for Withdrawn {
    fn render(&self, out: &mut Text) {
        writeln!(out, "Cancelled {} to {}.", self.0.handoff_id, OneLine(&self.0.to_agent_id));
    }
}
