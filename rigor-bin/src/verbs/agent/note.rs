use rigor_coordination::NoteLeft;
use rigor_core::{Context, OneLine, Report, Result, Text, Tool, Verb};
use schemars::JsonSchema;
use serde::Serialize;

use crate::coordination::{ProjectArg, Reply};

/// Leave a note for another agent, which gets it in the `inbox` of its next reply.
#[derive(clap::Args, Tool)]
#[tool(writes)]
#[tool(
    example = "rigor agent note --from-agent-id cart --to-agent-id tax --message 'Rebase first'"
)]
pub(crate) struct Note {
    /// The sender.
    #[arg(long, value_name = "ID")]
    from_agent_id: String,

    /// The recipient.
    #[arg(long, value_name = "ID")]
    to_agent_id: String,

    /// The note, of up to 4,096 bytes.
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    message: String,

    #[command(flatten)]
    project: ProjectArg,
}

#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Noted(NoteLeft);

impl Verb for Note {
    type Output = Reply<Noted>;

    fn run(self, cx: &Context) -> Result<Reply<Noted>> {
        let board = self.project.board(cx)?;
        let note = board.leave_note(&self.from_agent_id, &self.to_agent_id, &self.message)?;
        Ok(Reply::to(Some(&self.from_agent_id), Noted(note), &board, cx))
    }
}

impl Report for Noted {
    fn render(&self, out: &mut Text) {
        let caveat = if self.0.recipient_active { "" } else { ", which is not active" };
        writeln!(out, "The note waits for {}{caveat}.", OneLine(&self.0.to_agent_id));
    }
}
