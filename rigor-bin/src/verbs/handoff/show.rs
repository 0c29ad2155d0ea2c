use rigor_coordination::Handoff;
use rigor_core::{Context, OneLine, Report, Result, Text, Tool, Verb};
use schemars::JsonSchema;
use serde::Serialize;

use crate::coordination::{ProjectArg, list};
use crate::fitted::Fitted;

/// Show a handoff with its context, answered or not.
#[derive(clap::Args, Tool)]
#[tool(read_only, example = "rigor handoff show --handoff-id handoff-1")]
pub(crate) struct Show {
    /// The handoff.
    #[arg(long, value_name = "ID")]
    handoff_id: String,

    /// Leave nothing out. By default, a tool's reply is cut to 40 KB.
    #[arg(long)]
    full: bool,

    #[command(flatten)]
    project: ProjectArg,
}

#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Shown(Handoff);

impl Verb for Show {
    type Output = Fitted<Shown>;

    fn run(self, cx: &Context) -> Result<Fitted<Shown>> {
        let shown = Shown(self.project.board(cx)?.handoff(&self.handoff_id)?);
        Ok(match self.full {
            true => Fitted::in_full(shown),
            false => Fitted::new(shown, "Pass `full` for all.", cx),
        })
    }
}

impl Report for Shown {
    fn render(&self, out: &mut Text) {
        let Handoff { handoff_id, task_description, context, status, reason, .. } = &self.0;
        let (sender, recipient) = (OneLine(&self.0.from_agent_id), OneLine(&self.0.to_agent_id));
        writeln!(out, "{handoff_id} from {sender} to {recipient} is {}.", status.name());
        if let Some(reason) = reason {
            writeln!(out, "Reason: {}", OneLine(reason));
        }
        writeln!(out, "Files: {}", list(&self.0.files_in_scope, "none"));
        for text in [task_description].into_iter().chain(context) {
            writeln!(out, "\n{}", text.trim_end());
        }
    }
}
