use rigor_coordination::Departure;
use rigor_core::{Context, OneLine, Report, Result, Text, Tool, Verb};
use schemars::JsonSchema;
use serde::Serialize;

use crate::coordination::{ProjectArg, Reply, list};
use crate::fitted::Fitted;
use crate::words::count;

/// Release an agent's scope. Its checkpoints and pending handoffs stay.
#[derive(clap::Args, Tool)]
#[tool(writes, example = "rigor agent deregister --agent-id cart")]
pub(crate) struct Deregister {
    /// The agent that leaves.
    #[arg(long, value_name = "ID")]
    agent_id: String,

    #[command(flatten)]
    project: ProjectArg,
}

#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Deregistered(Departure);

impl Verb for Deregister {
    type Output = Fitted<Reply<Deregistered>>;

    fn run(self, cx: &Context) -> Result<Fitted<Reply<Deregistered>>> {
        let board = self.project.board(cx)?;
        // The caller may be another, freeing the claims of an agent that has crashed. So the inbox
        // is shown, but stays for a successor.
        let inbox = board.inbox(&self.agent_id)?;
        let reply = Reply { result: Deregistered(board.deregister(&self.agent_id)?), inbox };
        Ok(Fitted::new(reply, "The whole scope was released.", cx))
    }
}

impl Report for Deregistered {
    fn render(&self, out: &mut Text) {
        let (agent, scope) = (OneLine(&self.0.agent_id), list(&self.0.released_scope, "nothing"));
        let active = count(self.0.active_agents, "agent");
        writeln!(out, "{agent} has left, and released {scope}. {active} active.");
    }
}
