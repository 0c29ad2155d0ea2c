//! What one round has read and written.

use std::sync::Arc;

use rigor_ruby_index::{BodyRef, FileId, Files, Numbering};
use rigor_ruby_types::Type;
use rustc_hash::FxHashMap;

use crate::facts::{Facts, StaleKeys};
use crate::finding::Finding;
use crate::keys::{FactKind, KeyId};
use crate::run::{Run, shared};

pub(super) struct Round {
    /// What its runs read.
    pub(super) facts: Facts,
    /// By [`FileId`].
    pub(super) files: Vec<Option<Arc<FileRuns>>>,
}

/// The run of each body of a file. The other fields repeat theirs in one piece, to be quick to scan.
pub(super) struct FileRuns {
    /// In the order written.
    pub(super) runs: Vec<Arc<Run>>,
    pub(super) numbering: Arc<Numbering>,
    pub(super) reads: Arc<[KeyId]>,
    /// `None` where no edit will follow, since only an edit needs it to be quick.
    writes: Option<Arc<[(KeyId, Type)]>>,
    /// The other files whose code it has looked into.
    pub(super) callee_files: Vec<FileId>,
    /// Whether some finding is about code in another file.
    pub(super) forwards: bool,
}

impl Round {
    pub(super) fn file(&self, id: FileId) -> Option<&Arc<FileRuns>> {
        self.files.get(id.index())?.as_ref()
    }

    pub(super) fn run(&self, body: BodyRef) -> Option<&Arc<Run>> {
        let file = self.file(body.file)?;
        file.runs.get(file.numbering.position(body.number)?.index())
    }

    /// The facts that this round writes. Where its runs are those of a `similar` round, they are
    /// taken from what that one wrote, which is `outcome_of_similar`.
    pub(super) fn outcome(
        &self,
        files: &Files,
        similar: Option<&Self>,
        outcome_of_similar: &Facts,
    ) -> Facts {
        let mut stale = StaleKeys::default();
        let others = similar.into_iter().flat_map(|round| &round.files).map(Option::as_ref);
        for (own, other) in self.files.iter().zip(others.chain(std::iter::repeat(None))) {
            match (own, other) {
                (Some(own), Some(other)) if Arc::ptr_eq(own, other) => {}
                (Some(own), Some(other)) => {
                    own.add_keys_unlike(other, &mut stale);
                    other.add_keys_unlike(own, &mut stale);
                }
                (own, other) => {
                    own.iter().chain(other).flat_map(|it| it.writes()).for_each(|it| stale.add(it))
                }
            }
        }
        // Only a body itself says what it returns or yields, so the unchanged files have no say in that.
        let needs_all =
            stale.ids.iter().any(|id| !matches!(id.kind(), FactKind::Returns | FactKind::Yields));
        let is_unchanged =
            |id, own| similar.and_then(|it| it.file(id)).is_some_and(|it| Arc::ptr_eq(it, own));
        let in_order = files
            .ids()
            .iter()
            .filter_map(|&id| self.file(id).filter(|own| needs_all || !is_unchanged(id, own)));
        outcome_of_similar.refreshed(&stale, in_order.flat_map(|file| file.writes()))
    }

    /// For each file that others have findings about, all the files that may have some.
    pub(super) fn forwarders(&self, files: &Files) -> FxHashMap<FileId, Vec<FileId>> {
        let mut forwarders = FxHashMap::default();
        for &source in files.ids() {
            for finding in
                self.file(source).filter(|it| it.forwards).iter().flat_map(|it| it.findings())
            {
                let file = finding.shown_in().file;
                let sources = forwarders.entry(file).or_insert_with(|| vec![file]);
                if source != file && sources.last() != Some(&source) {
                    sources.push(source);
                }
            }
        }
        forwarders
    }
}

impl FileRuns {
    /// It shares what it can with a `similar` one.
    pub(super) fn new(
        file: FileId,
        numbering: Arc<Numbering>,
        runs: Vec<Arc<Run>>,
        similar: Option<&Self>,
        keeps_history: bool,
    ) -> Self {
        fn joined<T: Copy>(runs: &[Arc<Run>], part: fn(&Run) -> &[T]) -> Vec<T> {
            runs.iter().map(|run| part(run)).collect::<Vec<_>>().concat()
        }
        let callees = runs.iter().flat_map(|run| &*run.callees);
        let mut callee_files: Vec<_> = callees.map(|it| it.file).filter(|&it| it != file).collect();
        callee_files.sort_unstable_by_key(|file| file.index());
        callee_files.dedup();
        Self {
            reads: shared(&joined(&runs, |run| &run.reads), similar.map(|it| &it.reads)),
            writes: keeps_history.then(|| {
                shared(&joined(&runs, |run| &run.writes), similar.and_then(|it| it.writes.as_ref()))
            }),
            callee_files,
            forwards: runs.iter().flat_map(|run| &run.findings).any(|it| it.body.file != file),
            numbering,
            runs,
        }
    }

    /// All that its runs write, in order.
    fn writes(&self) -> impl Iterator<Item = &[(KeyId, Type)]> {
        let runs = if self.writes.is_some() { &[] } else { self.runs.as_slice() };
        self.writes.as_deref().into_iter().chain(runs.iter().map(|run| &*run.writes))
    }

    pub(super) fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.runs.iter().flat_map(|run| &run.findings)
    }

    /// Adds what each run writes, unless the `other` file's run of that body writes just the same.
    fn add_keys_unlike(&self, other: &Self, keys: &mut StaleKeys) {
        // Facts are joined in the order written, so a body that has overtaken another counts too.
        let mut passed = None;
        for (run, &number) in self.runs.iter().zip(self.numbering.numbers()) {
            let position = other.numbering.position(number).filter(|&it| Some(it) > passed);
            passed = position.or(passed);
            let is_alike = |other: &Arc<Run>| Arc::ptr_eq(run, other) || run.writes == other.writes;
            if !position.is_some_and(|it| is_alike(&other.runs[it.index()])) {
                keys.add(&run.writes);
            }
        }
    }
}
