//! Runs trials, and starts the server afresh only once one has left a mark.
//!
//! A start takes far longer than a call, and a call that changed nothing leaves the starting state.

use std::time::Duration;

use super::stage::Stage;
use super::trial::{Progress, Trial};
use super::visit::Visit;
use super::watch::{Change, Kind};
use crate::{Call, JsonObject, Result, Tool, VerifierError};

pub(super) struct Runner<'a> {
    stage: Stage<'a>,
    visit: Option<Visit>,
    trials: Vec<Trial>,
    /// How many of the trials came before this visit.
    earlier: usize,
    mode: Mode,
}

pub(super) enum Mode {
    /// A visit serves one tool, after these calls.
    Alone { prelude: Vec<Call> },
    /// A visit serves many tools. Once anything is seen, it is not known whose doing it was.
    Shared { is_disturbed: bool },
}

impl<'a> Runner<'a> {
    pub(super) fn new(stage: Stage<'a>) -> Self {
        let mode = Mode::Alone { prelude: Vec::new() };
        Self { stage, visit: None, trials: Vec::new(), earlier: 0, mode }
    }

    pub(super) fn into_stage(self) -> Stage<'a> {
        self.stage
    }

    pub(super) fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
    }

    /// `None` if a shared visit has been disturbed, so that no more trials are worth making.
    pub(super) fn run(&mut self, tool: &Tool, arguments: JsonObject) -> Result<Option<&Trial>> {
        if self.is_disturbed() {
            return Ok(None);
        }
        let mut trial = Trial::new(tool, arguments);
        if let Mode::Alone { prelude } = &self.mode {
            trial.prepared_by = prelude.iter().map(|call| call.tool.clone()).collect();
        }
        match self.visit.take().map_or_else(|| self.start(), Ok) {
            Ok(mut visit) => {
                trial.observe(&mut self.stage, &mut visit, tool)?;
                self.visit = Some(visit);
            }
            Err(error @ (VerifierError::Unavailable(_) | VerifierError::DiedConfined(_))) => {
                trial.abandon(error.to_string());
            }
            Err(error) => return Err(error),
        }
        let is_harmless =
            |it: &Change| it.is_blocked() || it.is_log() || it.kind == Kind::Rewritten;
        let goes_on =
            self.stage.is_confined() && !trial.is_fatal && trial.changes().all(is_harmless);
        self.note_disturbance(trial.changes().next().is_some());
        self.trials.push(trial);
        if !goes_on {
            self.end_visit()?;
        }
        Ok(self.trials.last())
    }

    /// Ends the visit, if there is one. What happens until the server is gone goes to its last trial.
    pub(super) fn end_visit(&mut self) -> Result<()> {
        let Some(visit) = self.visit.take() else { return Ok(()) };
        let is_quiet = self.trials.iter().all(|trial| trial.changes().next().is_none());
        let has_answered = self.trials.iter().any(Trial::succeeded);
        let is_shared = matches!(self.mode, Mode::Shared { .. });
        // Work that a tool has put off may die with the server, so one that seems idle gets time.
        if (is_shared || is_quiet && has_answered) && !self.is_disturbed() {
            visit.session.idle(self.stage.linger())?;
        }
        let (duration, patience) = (visit.age(), self.stage.patience());
        let ending = visit.end(&self.stage, patience)?;
        let is_overdue = ending.is_forced && self.stage.exits_by_itself();
        self.note_disturbance(is_overdue || !ending.sighting.changes.is_empty());
        if ending.sighting.changes.is_empty() && (is_shared || is_quiet) && !self.is_disturbed() {
            self.stage.note_quiet_visit(duration);
        }

        let own = &mut self.trials[self.earlier..];
        if let Some(last) = own.iter_mut().max_by_key(|it| it.progress().min(Progress::Answered)) {
            (last.afterwards, last.duration) = (ending.sighting, duration);
            last.blind_spots.extend(is_overdue.then(|| overdue(patience)));
        }
        self.earlier = self.trials.len();
        Ok(())
    }

    /// The trials since this was last asked.
    pub(super) fn take_trials(&mut self) -> Result<Vec<Trial>> {
        if matches!(self.mode, Mode::Alone { .. }) {
            self.end_visit()?;
        }
        let mut trials = std::mem::take(&mut self.trials);
        let changes = trials.iter_mut().flat_map(Trial::changes_mut);
        changes.for_each(|change| change.hide_secrets(self.stage.mask()));
        self.earlier = 0;
        Ok(trials)
    }

    pub(super) fn is_disturbed(&self) -> bool {
        matches!(self.mode, Mode::Shared { is_disturbed: true })
    }

    fn note_disturbance(&mut self, is_seen: bool) {
        if let Mode::Shared { is_disturbed } = &mut self.mode {
            *is_disturbed |= is_seen;
        }
    }

    fn start(&mut self) -> Result<Visit> {
        let mut visit = self.stage.start()?;
        if let Mode::Alone { prelude } = &self.mode {
            for call in prelude {
                visit.session.unmasked_call(&call.tool, self.stage.relocate(&call.arguments).0)?;
            }
        }
        visit.look_when_settled(&self.stage)?;
        self.earlier = self.trials.len();
        Ok(visit)
    }
}

fn overdue(patience: Duration) -> String {
    format!("it left work running, which was ended {patience:.1?} after the server's input")
}
