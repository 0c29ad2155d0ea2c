use std::time::{Duration, Instant};

use rigor_coordination::{Assignment, Board, CoordinationError, Registration, Terms};
use rigor_core::{Context, OneLine, Report, Result, Text, Tool, Verb};
use schemars::JsonSchema;
use serde::Serialize;

use crate::coordination::{ProjectArg, Reply, given, list, render_conflicts, render_work};
use crate::fitted::Fitted;
use crate::words::count;

/// How often a claim that waits is tried again.
const RETRY_PERIOD: Duration = Duration::from_millis(200);

/// Claim the files that an agent will work on, and learn where other agents' claims overlap them.
///
/// The claim is a lease, which each checkpoint or handoff renews. Registering again replaces the
/// scope, but for files that were handed over, and gives back the task and summaries as `earlierWork`.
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

    /// What the agent is to do. It is kept for after a crash, and for a successor.
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    task_description: Option<String>,

    /// What else to keep with that task.
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    context: Option<String>,

    /// An agent that has left or lost its lease, whose scope and work this one takes over.
    #[arg(long, value_name = "ID")]
    succeeds: Option<String>,

    /// How long to wait if an exclusive claim bars this one.
    #[arg(long, value_name = "SECONDS", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u16).range(..=3600))]
    wait_seconds: u16,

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
    type Output = Fitted<Reply<Registered>>;

    fn run(self, cx: &Context) -> Result<Self::Output> {
        let board = self.project.board(cx)?;
        let registered = Registered(self.claim(&board, cx)?);
        let rest = "`rigor_agent_status` with `full` and this `agentId` gives all, and with `paths` who holds them.";
        Ok(Fitted::new(Reply::to(Some(&self.agent_id), registered, &board, cx), rest, cx))
    }
}

impl Register {
    fn claim(&self, board: &Board, cx: &Context) -> Result<Registration> {
        let Self { exclusive, lease_seconds, checkpoint_seconds, .. } = *self;
        let terms = Terms { exclusive, lease_seconds, checkpoint_seconds };
        let assignment = Assignment {
            task_description: given(self.task_description.clone()),
            context: given(self.context.clone()),
            succeeds: given(self.succeeds.clone()),
        };
        let (start, limit) = (Instant::now(), u64::from(self.wait_seconds));
        loop {
            let waited = start.elapsed().as_secs();
            match board.register_for(&assignment, &self.agent_id, &self.task_scope, terms) {
                Err(CoordinationError::ScopeConflict(_)) if waited < limit => {}
                outcome => return Ok(outcome?),
            }
            cx.progress(waited, Some(limit), "Waiting for the claim");
            std::thread::sleep(RETRY_PERIOD);
            cx.check_cancelled()?;
        }
    }
}

impl Report for Registered {
    fn render(&self, out: &mut Text) {
        let Registration { agent_id, task_scope, conflicts, earlier_work, .. } = &self.0;
        let (scope, active) = (list(task_scope, "nothing"), count(self.0.active_agents, "agent"));
        writeln!(out, "{} holds {scope}. {active} active.", OneLine(agent_id));
        render_conflicts(conflicts, out);
        earlier_work.iter().for_each(|work| render_work(work, out));
    }
}
