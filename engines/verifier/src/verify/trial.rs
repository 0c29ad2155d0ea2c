//! Two equal calls of one tool, and what happened around each.

use std::time::Duration;

use super::claims::Claim;
use super::stage::Stage;
use super::visit::{Sighting, Visit};
use super::watch::{Change, Kind, ReadBack, text_of};
use super::wording::sounds_like_failure;
use crate::text::excerpt;
use crate::{CallToolResult, Fault, JsonObject, Result, Tool};

#[derive(Default)]
pub(super) struct Trial {
    pub(super) tool: String,
    pub(super) arguments: JsonObject,
    /// The tools that were called beforehand, to give this one something to work on.
    pub(super) prepared_by: Vec<String>,
    /// Two, unless the first failed and did nothing.
    pub(super) calls: Vec<Observed>,
    /// What happened between the last answer and the server's end.
    pub(super) afterwards: Sighting,
    /// Signs of effects that were not watched.
    pub(super) blind_spots: Vec<String>,
    pub(super) has_read_back: bool,
    /// Whether the session was lost.
    pub(super) is_fatal: bool,
    /// How long the server had been answering when the watch ended.
    pub(super) duration: Duration,
}

pub(super) struct Observed {
    pub(super) outcome: std::result::Result<CallToolResult, String>,
    /// The whole answer, if it is a failure. The outcome has only its start.
    pub(super) refusal: Option<String>,
    pub(super) sighting: Sighting,
}

/// How far a trial got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Progress {
    Failed,
    Answered,
    /// It changed something, or tried to.
    Acted,
}

impl Trial {
    pub(super) fn new(tool: &Tool, arguments: JsonObject) -> Self {
        Self { tool: tool.name.to_string(), arguments, ..Self::default() }
    }

    /// Records that the server did not start.
    pub(super) fn abandon(&mut self, why: String) {
        self.calls.push(Observed {
            outcome: Err(why),
            refusal: None,
            sighting: Sighting::default(),
        });
    }

    pub(super) fn observe(
        &mut self,
        stage: &mut Stage<'_>,
        visit: &mut Visit,
        tool: &Tool,
    ) -> Result<()> {
        let (arguments, mut blind_spots) = stage.relocate(&self.arguments);
        let windows = stage.windows(Some(tool));
        let mut shown = ReadBack::take(&visit.session, &windows);
        self.has_read_back = shown.nominated().len() > 0;
        stage.note_start(&shown);
        let mut earlier = self.look_after_read_backs(stage, visit)?;

        let must_tell_calls_apart = Claim::all_of(tool).contains(&Claim::Idempotent);
        for is_repeat in [false, true] {
            let answer = visit.session.unmasked_call(&self.tool, arguments.clone());
            self.is_fatal = !matches!(answer, Ok(_) | Err(Fault::Protocol { .. }));
            let mut sighting = std::mem::take(&mut earlier);
            sighting.extend(visit.look(stage)?);
            if must_tell_calls_apart || self.has_read_back || !sighting.changes.is_empty() {
                sighting.extend(visit.look_when_settled(stage)?);
            }
            if !windows.is_empty() && !self.is_fatal {
                let shown_after = ReadBack::take(&visit.session, &windows);
                blind_spots.extend(shown.failures().chain(shown_after.failures()));
                sighting.changes.extend(shown.changes(&shown_after));
                shown = shown_after;
            }
            sighting.extend(self.look_after_read_backs(stage, visit)?);

            let said = stage.mask().text(&answer.as_ref().map_or_else(Fault::to_string, text_of));
            let outcome = match answer {
                Ok(result) if result.is_error != Some(true) && !sounds_like_failure(&said) => {
                    Ok(result)
                }
                Ok(_) => Err(excerpt(said.trim())),
                Err(Fault::Interrupted) => return Err(Fault::Interrupted.into()),
                Err(fault) => Err(excerpt(&format!("the server {fault}"))),
            };
            if self.is_fatal && is_repeat {
                blind_spots.push(excerpt(&format!("on the second call, the server {said}")));
            }
            let is_idle = outcome.is_err() && sighting.changes.is_empty();
            let refusal = outcome.is_err().then_some(said);
            self.calls.push(Observed { outcome, refusal, sighting });
            if self.is_fatal || is_idle {
                break;
            }
        }
        if stage.is_read_back(&self.tool) && self.answers_differ() {
            blind_spots.push("it is a read-back, and its second answer was not its first".into());
        }
        if self.succeeded() {
            self.blind_spots.extend(blind_spots);
        }
        self.duration = visit.age();
        Ok(())
    }

    pub(super) fn result(&self) -> Option<&CallToolResult> {
        self.calls.first()?.outcome.as_ref().ok()
    }

    pub(super) fn succeeded(&self) -> bool {
        self.result().is_some()
    }

    pub(super) fn failure(&self) -> Option<&String> {
        self.calls.first()?.outcome.as_ref().err()
    }

    pub(super) fn progress(&self) -> Progress {
        let is_work = |it: &Change| it.kind != Kind::Rewritten && !it.is_log() && !it.is_cache();
        match self.succeeded() {
            true if self.changes().any(is_work) => Progress::Acted,
            true => Progress::Answered,
            false => Progress::Failed,
        }
    }

    pub(super) fn sightings(&self) -> impl Iterator<Item = &Sighting> {
        self.calls.iter().map(|call| &call.sighting).chain([&self.afterwards])
    }

    pub(super) fn changes(&self) -> impl Iterator<Item = &Change> {
        self.sightings().flat_map(|sighting| &sighting.changes)
    }

    pub(super) fn changes_mut(&mut self) -> impl Iterator<Item = &mut Change> {
        let during = self.calls.iter_mut().flat_map(|call| &mut call.sighting.changes);
        during.chain(&mut self.afterwards.changes)
    }

    /// What a read-back writes is not the tool's doing, but the tool's late writes may land meanwhile.
    fn look_after_read_backs(&self, stage: &Stage<'_>, visit: &mut Visit) -> Result<Sighting> {
        if !self.has_read_back {
            return Ok(Sighting::default());
        }
        let mut changes = visit.look_when_settled(stage)?.changes;
        changes.retain(|change| !stage.is_a_read_backs_doing(change));
        Ok(Sighting { changes, programs: Vec::new() })
    }

    fn answers_differ(&self) -> bool {
        let mut answers = self.calls.iter().flat_map(|call| &call.outcome).map(text_of);
        answers.next().zip(answers.next()).is_some_and(|(first, second)| first != second)
    }
}
