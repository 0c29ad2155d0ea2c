mod answer;
mod cancel;
mod show;

use rigor_coordination::{self as coordination, CoordinationError, Offer};
use rigor_core::{Context, OneLine, Report, Result, Text, Tool, Verb};
use schemars::JsonSchema;
use serde::Serialize;

use crate::coordination::{ProjectArg, Reply, given};
use crate::fitted::Fitted;

const FOR_THE_REST: &str = "`rigor_handoff_show` with `full` gives all.";

/// Offer a task to another agent, who need not be registered yet.
///
/// The sender keeps the files until the recipient accepts, and may deregister meanwhile.
#[derive(clap::Args, Tool)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[tool(writes, camel_case, alias_prefix = "rigour", errors(CoordinationError))]
#[tool(
    example = "rigor handoff --from-agent-id cart --to-agent-id tax --task-description 'Add VAT'"
)]
pub(crate) struct Handoff {
    /// The sender.
    #[arg(long, value_name = "ID", required = true)]
    from_agent_id: Option<String>,

    /// The recipient.
    #[arg(long, value_name = "ID", required = true)]
    to_agent_id: Option<String>,

    /// What is left to do.
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, required = true)]
    task_description: Option<String>,

    /// The files, folders and globs that move to the recipient's scope when it accepts.
    #[arg(long, value_name = "GLOB", num_args = 1..)]
    files_in_scope: Vec<String>,

    /// What the recipient should know: decisions, dead ends, how to test.
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    context: Option<String>,

    #[command(flatten)]
    project: ProjectArg,

    #[command(subcommand)]
    verb: Option<Verbs>,
}

#[derive(clap::Subcommand, Tool)]
enum Verbs {
    Accept(answer::Accept),
    Decline(answer::Decline),
    Cancel(cancel::Cancel),
    Show(show::Show),
}

#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Offered(coordination::Handoff);

impl Verb for Handoff {
    type Output = Fitted<Reply<Offered>>;

    fn run(self, cx: &Context) -> Result<Self::Output> {
        let (board, sender) = (self.project.board(cx)?, self.from_agent_id.unwrap_or_default());
        let handoff = board.hand_off(Offer {
            from_agent_id: sender.clone(),
            to_agent_id: self.to_agent_id.unwrap_or_default(),
            task_description: self.task_description.unwrap_or_default(),
            files_in_scope: self.files_in_scope,
            context: given(self.context),
        })?;
        Ok(Fitted::new(Reply::to(Some(&sender), Offered(handoff), &board, cx), FOR_THE_REST, cx))
    }
}

impl Report for Offered {
    fn render(&self, out: &mut Text) {
        writeln!(out, "{} waits for {}.", self.0.handoff_id, OneLine(&self.0.to_agent_id));
    }
}
