//! What a tool's trials say for and against one claim, whether or not the tool makes it.

use std::collections::HashSet;

use super::background::{Author, Background};
use super::claims::{Bearing, Claim};
use super::explorer::Exploration;
use super::trial::Trial;
use super::watch::{Change, Kind};

/// When a change was seen.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moment {
    FirstCall,
    SecondCall,
    /// After the last answer, until the server was gone.
    Afterwards,
}

#[derive(Default)]
pub(super) struct Grounds {
    pub(super) contradictions: Vec<String>,
    pub(super) doubts: Vec<String>,
}

impl Grounds {
    pub(super) fn on(claim: Claim, exploration: &Exploration, background: &Background) -> Self {
        let mut grounds = Self::default();
        for trial in &exploration.trials {
            let mut noted = HashSet::new();
            for (moment, change, author) in attributed(trial, background) {
                let bearing = match (author, weigh(claim, change, moment, trial)) {
                    (Author::Unclear(why), Bearing::Breaks(what)) => {
                        Bearing::Unclear(format!("{what}, {why}"))
                    }
                    (_, bearing) => bearing,
                };
                // That the second call did the same says nothing new.
                if noted.insert(bearing.clone()) {
                    grounds.note(claim, moment, bearing);
                }
            }
            grounds.doubts.extend(trial.blind_spots.iter().cloned());
        }
        grounds.doubts.extend(exploration.gaps.iter().cloned());
        if claim.implies_writing() && !has_effect(exploration, background) {
            grounds.doubts.push("it is not read-only, but no effect of it was seen".into());
        }
        grounds
    }

    pub(super) fn note(&mut self, claim: Claim, moment: Moment, bearing: Bearing) {
        let actor = match moment {
            Moment::FirstCall => "the call",
            Moment::SecondCall => "the second call",
            Moment::Afterwards => "after its answer, it",
        };
        match bearing {
            Bearing::Keeps => {}
            Bearing::Unclear(what) => self.doubts.push(format!("{claim}: {actor} {what}")),
            Bearing::Breaks(what) => self.contradictions.push(format!("{claim}: {actor} {what}")),
        }
    }

    pub(super) fn extend(&mut self, more: Self) {
        self.contradictions.extend(more.contradictions);
        self.doubts.extend(more.doubts);
    }

    /// Whether the claim holds, if the trials show it either way.
    pub(super) fn conclusion(&self) -> Option<bool> {
        let is_shown = !self.contradictions.is_empty() || self.doubts.is_empty();
        is_shown.then_some(self.contradictions.is_empty())
    }
}

/// The changes of `trial`, less those that are the server's own.
pub(super) fn attributed<'a>(
    trial: &'a Trial,
    background: &'a Background,
) -> impl Iterator<Item = (Moment, &'a Change, Author)> {
    let calls = trial.calls.iter().zip([Moment::FirstCall, Moment::SecondCall]);
    let during = calls.flat_map(move |(call, moment)| {
        call.sighting.changes.iter().map(move |it| (moment, it, background.author(it)))
    });
    let late = trial.afterwards.changes.iter();
    let late = late.map(|it| (Moment::Afterwards, it, background.author_at_exit(it)));
    during.chain(late).filter(|(.., author)| *author != Author::Server)
}

fn has_effect(exploration: &Exploration, background: &Background) -> bool {
    let working = exploration.trials.iter().filter(|trial| trial.succeeded());
    let mut changes = working.flat_map(|trial| attributed(trial, background));
    changes.any(|(_, change, _)| change.kind != Kind::Rewritten)
}

fn weigh(claim: Claim, change: &Change, moment: Moment, trial: &Trial) -> Bearing {
    let first = &trial.calls[0];
    // After a failure, the second call may be the first to have any effect.
    let is_repeat = moment != Moment::FirstCall && first.outcome.is_ok();
    let may_be_the_firsts = moment == Moment::Afterwards || first.sighting.changes.is_empty();
    match claim.weigh(change, is_repeat) {
        Bearing::Breaks(what) if claim == Claim::Idempotent && may_be_the_firsts => {
            Bearing::Unclear(format!("{what}, which may be the first call's work"))
        }
        bearing => bearing,
    }
}
