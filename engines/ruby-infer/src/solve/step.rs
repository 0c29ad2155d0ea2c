//! One round in the making.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rigor_ruby_index::{BodyRef, FileId, Files};

use super::edit::EditScope;
use super::round::{FileRuns, Round};
use crate::facts::{FactChanges, Facts};
use crate::observer::{Cancelled, Observer};
use crate::run::Run;
use crate::walk::Context;

/// Files differ so much in size that larger shares would leave threads idle at the end of a round.
const FILES_PER_JOB: usize = 8;

/// A file with more bodies than this is shared among threads.
const BODIES_PER_JOB: usize = 128;

pub(super) struct Step<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) files: &'a Files,
    pub(super) facts: &'a Facts,
    pub(super) previous: Option<Precedent<'a>>,
    /// The same round before the edit.
    pub(super) unedited: Option<(Precedent<'a>, &'a EditScope)>,
    pub(super) inferred: &'a AtomicUsize,
}

/// A round whose runs hold in this one too, unless they have read a fact that differs.
pub(super) struct Precedent<'a> {
    round: &'a Round,
    changes: FactChanges<'a>,
}

impl<'a> Precedent<'a> {
    pub(super) fn new(round: &'a Round, facts: &'a Facts) -> Self {
        Self { round, changes: round.facts.changes_to(facts) }
    }
}

impl Step<'_> {
    pub(super) fn run(&self, observer: &dyn Observer) -> Result<Round, Cancelled> {
        let infer = |&id: &FileId| match observer.cancelled() {
            true => Err(Cancelled),
            false => Ok(self.file(id)),
        };
        let ids = self.files.ids();
        let runs: Vec<_> =
            ids.par_iter().with_max_len(FILES_PER_JOB).map(infer).collect::<Result<_, _>>()?;
        let mut files = vec![None; self.files.table_length()];
        for (id, runs) in ids.iter().zip(runs) {
            files[id.index()] = Some(runs);
        }
        Ok(Round { facts: self.facts.clone(), files })
    }

    fn file(&self, id: FileId) -> Arc<FileRuns> {
        let untouched = self.unedited.iter().filter(|(it, edit)| {
            it.round.file(id).is_some_and(|runs| {
                !edit.touches(id) && !runs.callee_files.iter().any(|&file| edit.touches(file))
            })
        });
        for Precedent { round, changes } in untouched.map(|it| &it.0).chain(&self.previous) {
            if let Some(runs) = round.file(id)
                && changes.spare(&runs.reads)
            {
                return runs.clone();
            }
        }
        let numbering = &self.files.get(id).numbering;
        let numbers = numbering.numbers().par_iter().with_min_len(BODIES_PER_JOB);
        let runs: Vec<_> = numbers.map(|&number| self.body(BodyRef { file: id, number })).collect();
        let is_same =
            |it: &&Arc<FileRuns>| it.runs.iter().map(Arc::as_ptr).eq(runs.iter().map(Arc::as_ptr));
        let precedents = self.unedited.iter().map(|it| &it.0).chain(&self.previous);
        let mut similar = precedents.filter_map(|it| it.round.file(id));
        match similar.clone().find(is_same) {
            Some(same) => same.clone(),
            None => Arc::new(FileRuns::new(
                id,
                numbering.clone(),
                runs,
                similar.next_back().map(|it| &**it),
                self.context.keeps_history,
            )),
        }
    }

    fn body(&self, body: BodyRef) -> Arc<Run> {
        let unedited = self.unedited.as_ref().and_then(|(it, edit)| {
            Some((it, it.round.run(body).filter(|run| !edit.spoils(body, run))?))
        });
        let previous = self.previous.as_ref().and_then(|it| Some((it, it.round.run(body)?)));
        match unedited.into_iter().chain(previous).find(|(it, run)| it.changes.spare(&run.reads)) {
            Some((_, run)) => run.clone(),
            None => {
                self.inferred.fetch_add(1, Ordering::Relaxed);
                Arc::new(self.context.run(body, previous.map(|it| &**it.1)))
            }
        }
    }
}
