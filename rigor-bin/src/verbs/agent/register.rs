use rigor_coordination::{Registration, Terms};
use rigor_core::{Context, OneLine, Report, Result, Text, Tool, Verb};
use schemars::JsonSchema;
use serde::Serialize;

use crate::coordination::{ProjectArg, list, render_conflicts};
use crate::fitted::Fitted;
use crate::words::count;

/// Claim the files that an agent will work on, and learn where other agents' claims overlap them.
///
/// Registering again replaces the scope, but for the files that were handed to the agent. The claim
/// is a lease: each checkpoint or handoff by the agent renews it, and otherwise it runs out.
#[derive(clap::Args, Tool)]
#[tool(writes, idempotent)]
#[tool(example = "rigor agent register --agent-id cart --task-scope lib/shop/cart.rb 'test/**'")]
pub(crate) struct Register {
    /// A name for the agent, which no other in the project uses.
    #[arg(long, value_name = "ID")]
    agent_id: String,

    /// The files, folders and globs to claim, such as `src/api/**/*.rb`. There may be none.
    #[arg(long, value_name = "GLOB", num_args = 0.., required = true)]
    task_scope: Vec<String>,

    /// Refuse to share: fail if the scope overlaps another, and bar later claims that overlap it.
    #[arg(long)]
    exclusive: bool,

    /// How long the claim outlasts the agent's last call.
    #[arg(long, value_name = "SECONDS", default_value_t = Terms::default().lease_seconds)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    lease_seconds: u32,

    /// How long the agent may go without a checkpoint before one is overdue.
    #[arg(long, value_name = "SECONDS", default_value_t = Terms::default().checkpoint_seconds)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    checkpoint_seconds: u32,

    #[command(flatten)]
    project: ProjectArg,
}

#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Registered(Registration);

impl Verb for Register {
    type Output = Fitted<Registered>;

    fn run(self, cx: &Context) -> Result<Fitted<Registered>> {
        let Self { exclusive, lease_seconds, checkpoint_seconds, .. } = self;
        let terms = Terms { exclusive, lease_seconds, checkpoint_seconds };
        let registration =
            self.project.board(cx)?.register(&self.agent_id, &self.task_scope, terms)?;
        let rest = "`rigor_agent_status` with `full` lists each scope and handoff, and with `paths` who holds them.";
        Ok(Fitted::new(Registered(registration), rest, cx))
    }
}

impl Report for Registered {
    fn render(&self, out: &mut Text) {
        let Registration { agent_id, task_scope, conflicts, pending_handoffs, .. } = &self.0;
        let (scope, active) = (list(task_scope, "nothing"), count(self.0.active_agents, "agent"));
        writeln!(out, "{} holds {scope}. {active} active.", OneLine(agent_id));
        render_conflicts(conflicts, out);
        if !pending_handoffs.is_empty() {
            writeln!(out, "Waiting for an answer: {}", pending_handoffs.join(", "));
        }
    }
}
