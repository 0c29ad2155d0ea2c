//! What the agent is told, and how each client wants to hear it.

use std::fmt::Write as _;

use rigor_core::{Context, Error, Exit, OneLine, Report, Text};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::claims::Claim;
use super::event::Client;
use crate::diagnostic::Diagnostic;
use crate::words::count;

/// Claude Code moves a text of over 10,000 characters out of the agent's sight.
const MAX_LISTED: usize = 20;
const MAX_LINE_CHARACTERS: usize = 400;

/// The status with which Windsurf gives standard error to its agent.
const WINDSURF_TELLS: Exit = Exit::new(2);

pub(super) enum Answer {
    Nothing,
    /// The edit is not to be made.
    Refuse(String),
    /// The edit has been made, and has done this.
    Tell(String),
    /// The agent is not to stop yet.
    Resume(String),
    /// Rigor has failed. This is for the user, and holds nothing up.
    Fault(String),
}

/// What the client reads. Null stands for no output.
#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Reply {
    output: Value,
    #[serde(skip)]
    exit: Exit,
}

impl Answer {
    pub(super) fn refusal(Claim { path, holder }: &Claim) -> Self {
        let (path, holder) = (OneLine(path), OneLine(holder));
        Self::Refuse(format!(
            "The agent `{holder}` holds {path} exclusively, so Rigor refused this edit. The file is \
             free once that agent hands it off or deregisters; `rigor agent status` shows its work. \
             If `{holder}` is the id that you registered under, a checkpoint with it tells Rigor so."
        ))
    }

    pub(super) fn after_edit(found: &[Diagnostic]) -> Self {
        match found.len() {
            0 => Self::Nothing,
            number => {
                let problems = count(number, "problem");
                Self::Tell(format!(
                    "Rigor found {problems} that this edit introduced:{}",
                    list(found)
                ))
            }
        }
    }

    pub(super) fn at_stop(errors: &[Diagnostic]) -> Self {
        match errors.len() {
            0 => Self::Nothing,
            number => Self::Resume(format!(
                "Rigor found {} that your edits introduced:{}\nFix each, or tell the user why it \
                 stays. You will not be asked about these again.",
                count(number, "error"),
                list(errors),
            )),
        }
    }

    pub(super) fn fault(error: &Error) -> Self {
        Self::Fault(format!("Rigor's hook checked nothing: {}. {}", error.message(), error.hint()))
    }
}

impl Reply {
    /// `event` is the client's name for what is answered.
    pub(super) fn new(client: Client, event: &str, answer: Answer, cx: &Context) -> Self {
        use Answer::{Fault, Nothing, Refuse, Resume, Tell};
        use Client::{Cline, Cursor, Gemini, VsCode, Windsurf};
        let specific = |mut output: Value| {
            output["hookEventName"] = event.into();
            json!({ "hookSpecificOutput": output })
        };
        if let Fault(text) = &answer {
            cx.warn(text);
        }
        let output = match (client, answer) {
            (Windsurf, Refuse(text) | Tell(text) | Resume(text)) => {
                cx.warn(text);
                return Self { output: Value::Null, exit: WINDSURF_TELLS };
            }

            (Cline, Refuse(text)) => json!({ "cancel": true, "errorMessage": text }),
            (Cline, Tell(text) | Resume(text)) => {
                json!({ "cancel": false, "contextModification": text })
            }
            (Cline, Nothing | Fault(_)) => json!({ "cancel": false }),

            // To allow a call in so many words would also skip the user's own approval of it.
            (_, Nothing) | (Cursor | Windsurf, Fault(_)) => Value::Null,

            (Cursor, Refuse(text)) => {
                json!({ "permission": "deny", "user_message": text, "agent_message": text })
            }
            (Cursor, Tell(text)) => json!({ "additional_context": text }),
            (Cursor, Resume(text)) => json!({ "followup_message": text }),

            (Gemini, Refuse(text) | Resume(text)) => json!({ "decision": "deny", "reason": text }),
            (VsCode, Resume(text)) => specific(json!({ "decision": "block", "reason": text })),

            (_, Refuse(text)) => {
                specific(json!({ "permissionDecision": "deny", "permissionDecisionReason": text }))
            }
            (_, Tell(text)) => specific(json!({ "additionalContext": text })),
            (_, Resume(text)) => json!({ "decision": "block", "reason": text }),
            (_, Fault(text)) => json!({ "systemMessage": text }),
        };
        Self { output, exit: Exit::SUCCESS }
    }
}

impl Report for Reply {
    fn render(&self, out: &mut Text) {
        if !self.output.is_null() {
            out.verbatim(&format!("{}\n", self.output));
        }
    }

    fn exit(&self) -> Exit {
        self.exit
    }
}

/// A line for each, after a line break.
fn list(found: &[Diagnostic]) -> String {
    let mut text = String::new();
    for it in found.iter().take(MAX_LISTED) {
        let place = format!("{}:{}:{}", it.path, it.line, it.column);
        let line =
            format!("{place}: {}[{}]: {}", it.severity.name(), it.rule_name(), it.full_message());
        text.push('\n');
        text.extend(OneLine(line).to_string().chars().take(MAX_LINE_CHARACTERS));
    }
    if let Some(rest @ 1..) = found.len().checked_sub(MAX_LISTED) {
        _ = write!(text, "\n… and {rest} more, which `rigor check` lists.");
    }
    text
}
