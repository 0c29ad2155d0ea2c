//! Two equal calls of one tool from a fresh start, and what changed around each.

use std::time::{Duration, Instant};

use super::stage::Stage;
use super::watch::{Change, ReadBack, text_of};
use crate::text::excerpt;
use crate::{CallToolResult, Fault, JsonObject, Result, Session, VerifierError};

/// How runtimes word what the confinement does to them, in lower case.
const REFUSALS: [&str; 13] = [
    "permission denied",
    "permissiondenied",
    "permissionerror",
    "operation not permitted",
    "eacces",
    "eperm",
    "errno 13",
    "readonly database",
    "unable to open database",
    "cross-device link",
    "eai_again",
    "name resolution",
    "fetch failed",
];

#[derive(Default)]
pub(super) struct Trial {
    pub(super) tool: String,
    pub(super) arguments: JsonObject,
    /// Two, unless the server was lost on the way.
    pub(super) calls: Vec<Observed>,
    /// What changed between the last call and the server's end.
    pub(super) at_exit: Vec<Change>,
    /// Signs of effects that were not watched.
    pub(super) blind_spots: Vec<String>,
    pub(super) has_read_back: bool,
    pub(super) duration: Duration,
}

pub(super) struct Observed {
    pub(super) outcome: std::result::Result<CallToolResult, String>,
    pub(super) changes: Vec<Change>,
}

impl Trial {
    pub(super) fn run(stage: &mut Stage<'_>, tool: &str, arguments: JsonObject) -> Result<Self> {
        let mut trial = Self { tool: tool.to_owned(), arguments, ..Self::default() };
        match stage.start() {
            Ok(session) => trial.observe(stage, &session)?,
            Err(error @ (VerifierError::Unavailable(_) | VerifierError::DiedConfined(_))) => {
                trial.calls.push(Observed { outcome: Err(error.to_string()), changes: Vec::new() });
            }
            Err(error) => return Err(error),
        }
        Ok(trial)
    }

    pub(super) fn succeeded(&self) -> bool {
        self.calls.first().is_some_and(|call| call.outcome.is_ok())
    }

    pub(super) fn failure(&self) -> Option<&String> {
        self.calls.first()?.outcome.as_ref().err()
    }

    fn observe(&mut self, stage: &mut Stage<'_>, session: &Session) -> Result<()> {
        let (started, mask) = (Instant::now(), session.mask());
        let (arguments, mut blind_spots) = stage.relocate(&self.arguments);
        let read_backs = stage.read_backs(Some(&self.tool));
        self.has_read_back = !read_backs.is_empty();
        let mut shown = ReadBack::take(session, &read_backs);
        stage.note_start(&shown);
        let mut files = stage.settled_files()?;

        for is_repeat in [false, true] {
            let stderr = session.stderr();
            let answer = session.unmasked_call(&self.tool, arguments.clone());
            let is_lost = !matches!(answer, Ok(_) | Err(Fault::Protocol { .. }));
            let files_after = stage.settled_files()?;
            let mut changes = files.changes(&files_after);
            files = files_after;

            let said = mask.text(&answer.as_ref().map_or_else(Fault::to_string, text_of));
            if stage.is_confined() {
                let stderr_after = session.stderr();
                let logged = stderr_after.strip_prefix(&stderr).unwrap_or(&stderr_after);
                let written =
                    changes.iter().filter(|it| it.is_log()).map(|it| mask.text(&it.added));
                let mut texts = [said.clone(), logged.to_owned()].into_iter().chain(written);
                self.blind_spots.extend(texts.find_map(|text| refusal(&text)));
            }
            if self.has_read_back && !is_lost {
                let shown_after = ReadBack::take(session, &read_backs);
                blind_spots.extend(shown.failures().chain(shown_after.failures()));
                changes.extend(shown.changes(&shown_after));
                // What a read-back writes is not the tool's doing.
                (shown, files) = (shown_after, stage.settled_files()?);
            }

            let outcome = match answer {
                Ok(result) if result.is_error != Some(true) => Ok(result),
                Ok(_) => Err(excerpt(&said)),
                Err(fault) => Err(excerpt(&format!("the server {fault}"))),
            };
            if is_lost && is_repeat {
                blind_spots.push(excerpt(&format!("on the second call, the server {said}")));
            }
            self.calls.push(Observed { outcome, changes });
            if is_lost {
                break;
            }
        }
        if stage.is_read_back(&self.tool) && self.answers_differ() {
            blind_spots.push("it is a read-back, and its second answer was not its first".into());
        }
        if self.succeeded() {
            self.blind_spots.extend(blind_spots);
            self.duration = started.elapsed();
        }
        session.close();
        self.at_exit = files.changes(&stage.files()?);
        let during = self.calls.iter_mut().flat_map(|call| &mut call.changes);
        during.chain(&mut self.at_exit).for_each(|change| change.hide_secrets(mask));
        Ok(())
    }

    fn answers_differ(&self) -> bool {
        let mut answers = self.calls.iter().flat_map(|call| &call.outcome).map(text_of);
        answers.next().zip(answers.next()).is_some_and(|(first, second)| first != second)
    }
}

/// The kernel tells only the server of a refusal, so its own words are the one sign of it.
fn refusal(text: &str) -> Option<String> {
    let line = text.lines().find(|line| {
        let line = line.to_ascii_lowercase();
        let starts_word = |at: usize| !line[..at].ends_with(char::is_alphabetic);
        REFUSALS.iter().any(|words| line.match_indices(words).any(|(at, _)| starts_word(at)))
    })?;
    Some(format!("the confinement seems to have blocked an effect: `{}`", excerpt(line.trim())))
}
