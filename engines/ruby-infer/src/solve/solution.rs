//! All the rounds of one analysis.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use rayon::prelude::*;
use rigor_ruby_index::{BodyRef, Difference, FileId, Files, Index, Question};
use rustc_hash::FxHashMap;

use super::asked::Asked;
use super::edit::EditScope;
use super::round::Round;
use super::step::{Precedent, Step};
use crate::facts::Facts;
use crate::finding::Finding;
use crate::hooks::CallHooks;
use crate::observer::{Cancelled, Observer};
use crate::run::CallEdge;
use crate::walk::Context;

/// How many calls, assignments and returns a type can travel through.
const MAX_ROUNDS: usize = 10;

/// What a [`Solution`] keeps beside its result.
#[derive(Clone, Copy, PartialEq)]
pub enum History {
    /// Every round, and every question to the index, so that an edit can be replayed.
    Kept,
    Dropped,
}

pub struct Solution {
    /// Without its history, just the last.
    rounds: Vec<Round>,
    asked: FxHashMap<FileId, Arc<Asked>>,
    forwarders: FxHashMap<FileId, Vec<FileId>>,
    /// How many runs had to be made for it.
    pub inferred: usize,
}

impl Solution {
    /// `earlier` is the solution before an edit, whose history was kept.
    pub fn new(
        index: &Index,
        files: &Files,
        hooks: Option<&dyn CallHooks>,
        earlier: Option<(&Self, &EditScope)>,
        history: History,
        observer: &dyn Observer,
    ) -> Result<Self, Cancelled> {
        let mut rounds: Vec<Round> = Vec::with_capacity(MAX_ROUNDS);
        let inferred = AtomicUsize::new(0);
        let first =
            earlier.map_or_else(|| Facts::unknown(files), |it| it.0.rounds[0].facts.clone());
        let mut context =
            Context::new(index, files, hooks, &first).keeping_history(history == History::Kept);
        for number in 0..MAX_ROUNDS {
            let _span = tracing::debug_span!("round", number).entered();
            // Each round's facts are those that followed a like round, mended where the runs differ.
            let facts = match (earlier, &*rounds) {
                (_, []) => first.clone(),
                (Some((before, _)), [.., last]) => {
                    last.outcome(files, Some(before.round(number - 1)), &before.round(number).facts)
                }
                (None, [only]) => only.outcome(files, None, &only.facts),
                (None, [.., before, last]) => last.outcome(files, Some(before), &last.facts),
            };
            if rounds.last().is_some_and(|last| last.facts.equals(&facts)) {
                break;
            }
            if history == History::Dropped {
                rounds.drain(..rounds.len().saturating_sub(1));
            }
            context.move_on_to(&facts);
            let step = Step {
                context: &context,
                files,
                facts: &facts,
                previous: rounds.last().map(|last| Precedent::new(last, &facts)),
                unedited: earlier
                    .map(|(earlier, edit)| (Precedent::new(earlier.round(number), &facts), edit)),
                inferred: &inferred,
            };
            let round = step.run(observer)?;
            rounds.push(round);
            observer.progress(number + 1, MAX_ROUNDS);
        }
        observer.progress(MAX_ROUNDS, MAX_ROUNDS);
        if history == History::Dropped {
            rounds.drain(..rounds.len() - 1);
        }
        let forwarders = rounds[rounds.len() - 1].forwarders(files);
        let asked_in = |&file: &FileId| {
            (file, Asked::new(file, &rounds, earlier.and_then(|it| it.0.asked.get(&file))))
        };
        let asked = files.ids().iter().map(asked_in).collect();
        Ok(Self { rounds, asked, forwarders, inferred: inferred.into_inner() })
    }

    /// Once the facts have settled, all later rounds would equal the last.
    fn round(&self, number: usize) -> &Round {
        self.rounds.get(number).unwrap_or_else(|| self.last())
    }

    fn last(&self) -> &Round {
        &self.rounds[self.rounds.len() - 1]
    }

    /// The facts that the last runs read.
    pub fn facts(&self) -> &Facts {
        &self.last().facts
    }

    /// Adds to an edit's scope what the index, built again, answers otherwise. `None` if no run can
    /// be trusted.
    pub fn scope_with(
        &self,
        mut scope: EditScope,
        files: &Files,
        old: &Index,
        new: &Index,
    ) -> Option<EditScope> {
        let difference = Difference::between(old, new)?;
        let is_misled = |question: &Question| difference.concerns(question);
        let misled_in =
            |&file: &FileId| self.asked.get(&file).map(|it| it.bodies_with(file, is_misled));
        let misled: Vec<_> = files.ids().par_iter().filter_map(misled_in).flatten_iter().collect();
        scope.add_changed(misled.into_iter().chain(difference.resettled));
        Some(scope)
    }

    pub fn findings_in(&self, file: FileId) -> impl Iterator<Item = &Finding> {
        let sources = self.forwarders.get(&file).map_or(vec![file], Vec::clone).into_iter();
        let findings = sources.filter_map(|it| self.last().file(it)).flat_map(|it| it.findings());
        findings.filter(move |finding| finding.shown_in().file == file)
    }

    /// Where the calls of a body go, in the order in which they are made.
    pub fn calls_in(&self, body: BodyRef) -> &[CallEdge] {
        self.last().run(body).map_or(&[], |run| &run.calls)
    }
}
