//! What the bodies of a file have asked the index, in whichever round.

use std::sync::{Arc, OnceLock};

use rigor_ruby_index::{BodyRef, FileId, Question};
use rustc_hash::FxHashSet;

use super::round::{FileRuns, Round};

/// The questions of one file.
pub(super) struct Asked {
    /// Its runs in each round in which they changed.
    versions: Vec<Arc<FileRuns>>,
    /// Each question once. Most edits concern no question of most files, which this shows quickly.
    distinct: OnceLock<Box<[Question]>>,
}

impl Asked {
    /// It is the `earlier` one, if the file still has just those runs.
    pub(super) fn new(file: FileId, rounds: &[Round], earlier: Option<&Arc<Self>>) -> Arc<Self> {
        let mut versions: Vec<_> = rounds.iter().filter_map(|round| round.file(file)).collect();
        versions.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let addresses = versions.iter().map(|it| Arc::as_ptr(it));
        match earlier.filter(|it| it.versions.iter().map(Arc::as_ptr).eq(addresses)) {
            Some(same) => same.clone(),
            None => Arc::new(Self {
                versions: versions.into_iter().cloned().collect(),
                distinct: OnceLock::new(),
            }),
        }
    }

    /// The bodies that have asked a question that passes the test.
    pub(super) fn bodies_with(
        &self,
        file: FileId,
        test: impl Fn(&Question) -> bool,
    ) -> Vec<BodyRef> {
        let numbers = self.versions.first().map_or(&[][..], |it| it.numbering.numbers());
        let distinct = self.distinct.get_or_init(|| {
            let all = (0..numbers.len()).flat_map(|position| self.by_body(position));
            all.collect::<FxHashSet<_>>().into_iter().collect()
        });
        let passing: FxHashSet<_> = distinct.iter().copied().filter(test).collect();
        if passing.is_empty() {
            return Vec::new();
        }
        let has_asked =
            |&(position, _): &(usize, _)| self.by_body(position).any(|it| passing.contains(&it));
        numbers
            .iter()
            .enumerate()
            .filter(has_asked)
            .map(|(_, &number)| BodyRef { file, number })
            .collect()
    }

    fn by_body(&self, position: usize) -> impl Iterator<Item = Question> {
        let mut last = None;
        let lists = self.versions.iter().map(move |file| &file.runs[position].asked);
        lists
            .filter(move |it| last.replace(it.as_ptr()) != Some(it.as_ptr()))
            .flat_map(|it| it.iter().copied())
    }
}
