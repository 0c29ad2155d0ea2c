//! One round in the making.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rigor_ruby_index::{BodyRef, FileId, Files};

use super::edit::EditScope;
use super::round::{FileRuns, Round};
use crate::facts::Facts;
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
    pub(super) previous: Option<&'a Round>,
    /// The same round before the edit.
    pub(super) unedited: Option<(&'a Round, &'a EditScope)>,
    pub(super) inferred: &'a AtomicUsize,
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
        let untouched = self.unedited.filter(|(round, edit)| {
            round.file(id).is_some_and(|runs| {
                !edit.touches(id) && !runs.callee_files.iter().any(|&file| edit.touches(file))
            })
        });
        for round in untouched.map(|(round, _)| round).into_iter().chain(self.previous) {
            if let Some(runs) = round.file(id)
                && round.facts.agree_on(&runs.reads, self.facts)
            {
                return runs.clone();
            }
        }
        let numbering = &self.files.get(id).numbering;
        let numbers = numbering.numbers().par_iter().with_min_len(BODIES_PER_JOB);
        let runs: Vec<_> = numbers.map(|&number| self.body(BodyRef { file: id, number })).collect();
        let is_same =
            |it: &&Arc<FileRuns>| it.runs.iter().map(Arc::as_ptr).eq(runs.iter().map(Arc::as_ptr));
        let rounds = self.unedited.map(|(round, _)| round).into_iter().chain(self.previous);
        match rounds.filter_map(|round| round.file(id)).find(is_same) {
            Some(same) => same.clone(),
            None => Arc::new(FileRuns::new(id, numbering.clone(), runs)),
        }
    }

    fn body(&self, body: BodyRef) -> Arc<Run> {
        let unedited = self.unedited.and_then(|(round, edit)| {
            Some((round, round.run(body).filter(|run| !edit.spoils(body, run))?))
        });
        let previous = self.previous.and_then(|round| Some((round, round.run(body)?)));
        let holds =
            |(round, run): &(&Round, &Arc<Run>)| round.facts.agree_on(&run.reads, self.facts);
        match unedited.into_iter().chain(previous).find(holds) {
            Some((_, run)) => run.clone(),
            None => {
                self.inferred.fetch_add(1, Ordering::Relaxed);
                Arc::new(self.context.run(body))
            }
        }
    }
}
