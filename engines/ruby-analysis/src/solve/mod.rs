//! Inferring all bodies together.
//!
//! Inference goes in rounds. In the first, every fact is `Dynamic`; each later one reads the facts
//! that the one before it wrote. So every round is sound, stopping early loses only precision, and
//! the result depends on neither the order of the bodies nor the number of threads.
//!
//! A run of a body is a function of its code, the facts that it read and the index's answers to it,
//! so it is used again wherever those are equal: in the next round, and in the same round after an
//! edit. All rounds are kept for that. An edit is thus replayed through them, and ends where a cold
//! start would.

mod edit;
mod facts;
mod keys;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rigor_ruby_syntax::BodyId;
use rustc_hash::FxHashMap;

pub(crate) use edit::{Edit, Reach};
pub(crate) use facts::Facts;
pub(crate) use keys::{Key, KeyId, Slot};

use crate::file::RubyFile;
use crate::index::{BodyRef, FileId, Index};
use crate::infer::{Context, Run};
use crate::rules::Finding;
use crate::types::Type;
use crate::{Cancelled, Observer};

/// How many calls, assignments and returns a type can travel through.
const ROUNDS: usize = 6;

pub(crate) struct Solution {
    rounds: Vec<Round>,
    forwarders: OnceLock<FxHashMap<FileId, Vec<FileId>>>,
    /// How many runs had to be made for it.
    pub(crate) inferred: usize,
}

struct Round {
    /// What its runs read.
    facts: Facts,
    files: Vec<Arc<FileRuns>>,
}

/// The run of each body of a file. The other fields repeat theirs in one piece, to be quick to scan.
struct FileRuns {
    runs: Vec<Arc<Run>>,
    reads: Vec<KeyId>,
    writes: Vec<(KeyId, Type)>,
    callees: Vec<BodyRef>,
    /// Whether some finding is about code in another file.
    forwards: bool,
}

impl Solution {
    /// `earlier` is the solution before an edit.
    pub(crate) fn new(
        index: &Index,
        files: &[Arc<RubyFile>],
        earlier: Option<(&Self, Edit)>,
        observer: &dyn Observer,
    ) -> Result<Self, Cancelled> {
        let earlier = earlier.as_ref();
        let mut rounds: Vec<Round> = Vec::with_capacity(ROUNDS);
        let inferred = AtomicUsize::new(0);
        let first = earlier
            .map_or_else(|| Facts::unknown(files), |(earlier, _)| earlier.rounds[0].facts.clone());
        let mut context = Context::new(index, files, &first);
        for number in 0..ROUNDS {
            // Each round's facts are those that followed a like round, mended where the runs differ.
            let facts = match (earlier, &*rounds) {
                (_, []) => first.clone(),
                (Some((earlier, _)), [.., last]) => {
                    last.outcome(Some(&earlier.rounds[number - 1]), &earlier.rounds[number].facts)
                }
                (None, [only]) => only.outcome(None, &only.facts),
                (None, [.., before, last]) => last.outcome(Some(before), &last.facts),
            };
            context.move_on_to(&facts);
            let step = Step {
                context: &context,
                facts: &facts,
                previous: rounds.last(),
                unedited: earlier.map(|(earlier, edit)| (&earlier.rounds[number], edit)),
                inferred: &inferred,
            };
            let infer = |(id, file): (usize, &Arc<RubyFile>)| match observer.cancelled() {
                true => Err(Cancelled),
                false => Ok(step.file(FileId(id as u32), file)),
            };
            let runs = files
                .par_iter()
                .with_max_len(FILES_PER_JOB)
                .enumerate()
                .map(infer)
                .collect::<Result<_, _>>()?;
            rounds.push(Round { facts, files: runs });
            observer.progress(number + 1, ROUNDS);
        }
        Ok(Self { rounds, forwarders: OnceLock::new(), inferred: inferred.into_inner() })
    }

    fn last(&self) -> &Round {
        &self.rounds[ROUNDS - 1]
    }

    /// The facts that the last runs read.
    pub(crate) fn facts(&self) -> &Facts {
        &self.last().facts
    }

    /// The bodies with a run, in whichever round, that passes the test.
    fn bodies_with(&self, test: impl Fn(&Run) -> bool + Sync) -> Vec<BodyRef> {
        let in_file = |position: usize| {
            let mut versions: Vec<_> = self.rounds.iter().map(|it| &it.files[position]).collect();
            versions.dedup_by(|a, b| Arc::ptr_eq(a, b));
            let (count, test) = (versions[0].runs.len(), &test);
            let passes = move |&body: &usize| {
                let mut last = None;
                let runs = versions.iter().map(|file| &file.runs[body]);
                runs.filter(|run| last.replace(Arc::as_ptr(run)) != Some(Arc::as_ptr(run)))
                    .any(|run| test(run))
            };
            let file = FileId(position as u32);
            (0..count).filter(passes).map(move |body| BodyRef { file, body: BodyId(body as u32) })
        };
        (0..self.last().files.len()).into_par_iter().flat_map_iter(in_file).collect()
    }

    pub(crate) fn findings_in(&self, file: FileId) -> impl Iterator<Item = &Finding> {
        let forwarders = self.forwarders.get_or_init(|| self.last().forwarders());
        let sources = forwarders.get(&file).map_or(vec![file], Vec::clone).into_iter();
        let findings = sources.flat_map(|source| self.last().files[source.0 as usize].findings());
        findings.filter(move |finding| finding.shown_in().file == file)
    }
}

impl Round {
    /// The facts that this round writes, given that the round `like` wrote `its_outcome`.
    fn outcome(&self, like: Option<&Self>, its_outcome: &Facts) -> Facts {
        let mut stale = Vec::new();
        for (position, file) in self.files.iter().enumerate() {
            match like.map(|like| &like.files[position]) {
                Some(other) if Arc::ptr_eq(file, other) => {}
                Some(other) => {
                    let differing = file
                        .runs
                        .iter()
                        .zip(&other.runs)
                        .filter(|(a, b)| !Arc::ptr_eq(a, b) && a.writes != b.writes);
                    stale.extend(
                        differing
                            .flat_map(|(a, b)| a.writes.iter().chain(&b.writes))
                            .map(|write| write.0),
                    );
                    let shared = file.runs.len().min(other.runs.len());
                    let unpaired = file.runs[shared..].iter().chain(&other.runs[shared..]);
                    stale.extend(unpaired.flat_map(|run| &run.writes).map(|write| write.0));
                }
                None => stale.extend(file.writes.iter().map(|write| write.0)),
            }
        }
        its_outcome.refreshed(&stale, self.files.iter().flat_map(|file| &file.writes))
    }

    /// For each file that others have findings about, all the files that may have some, in order.
    fn forwarders(&self) -> FxHashMap<FileId, Vec<FileId>> {
        let mut forwarders = FxHashMap::default();
        for (source, runs) in (0..).map(FileId).zip(&self.files).filter(|(_, runs)| runs.forwards) {
            for file in runs.findings().map(|finding| finding.shown_in().file) {
                let sources = forwarders.entry(file).or_insert_with(|| vec![file]);
                if let Err(position) = sources.binary_search(&source) {
                    sources.insert(position, source);
                }
            }
        }
        forwarders
    }

    /// Whether these facts were the same in this round as they are in `now`.
    fn agrees(&self, reads: &[KeyId], now: &Facts) -> bool {
        self.facts.agree_on(reads, now)
    }
}

/// One round in the making.
struct Step<'a> {
    context: &'a Context<'a>,
    facts: &'a Facts,
    previous: Option<&'a Round>,
    /// The same round before the edit.
    unedited: Option<(&'a Round, &'a Edit)>,
    inferred: &'a AtomicUsize,
}

impl Step<'_> {
    fn file(&self, id: FileId, file: &RubyFile) -> Arc<FileRuns> {
        let position = id.0 as usize;
        let untouched = self.unedited.filter(|(round, edit)| {
            !edit.touches(id)
                && !round.files[position].callees.iter().any(|callee| edit.has_changed(callee))
                && !round.files[position].forwards
        });
        for round in untouched.map(|(round, _)| round).into_iter().chain(self.previous) {
            if round.agrees(&round.files[position].reads, self.facts) {
                return round.files[position].clone();
            }
        }
        let bodies =
            (0..file.syntax.bodies.len() as u32).into_par_iter().with_min_len(BODIES_PER_JOB);
        Arc::new(FileRuns::new(
            id,
            bodies.map(|body| self.body(BodyRef { file: id, body: BodyId(body) })).collect(),
        ))
    }

    fn body(&self, body: BodyRef) -> Arc<Run> {
        fn run_in(round: &Round, body: BodyRef) -> &Arc<Run> {
            &round.files[body.file.0 as usize].runs[body.body.index()]
        }
        let unspoilt = self
            .unedited
            .filter(|(round, edit)| !edit.has_changed(&body) && !edit.spoils(run_in(round, body)));
        let mut candidates = unspoilt.map(|(round, _)| round).into_iter().chain(self.previous);
        match candidates.find(|round| round.agrees(&run_in(round, body).reads, self.facts)) {
            Some(round) => run_in(round, body).clone(),
            None => {
                self.inferred.fetch_add(1, Ordering::Relaxed);
                Arc::new(self.context.run(body))
            }
        }
    }
}

/// Files differ so much in size that larger shares would leave threads idle at the end of a round.
const FILES_PER_JOB: usize = 8;

/// A file with more bodies than this is shared among threads.
const BODIES_PER_JOB: usize = 128;

impl FileRuns {
    fn new(file: FileId, runs: Vec<Arc<Run>>) -> Self {
        fn joined<T: Copy>(runs: &[Arc<Run>], part: fn(&Run) -> &[T]) -> Vec<T> {
            runs.iter().map(|run| part(run)).collect::<Vec<_>>().concat()
        }
        // A file's own bodies change only when the file does.
        let callees = runs.iter().flat_map(|run| &run.callees).filter(|callee| callee.file != file);
        let mut callees: Vec<_> = callees.copied().collect();
        callees.sort_unstable();
        callees.dedup();
        Self {
            reads: joined(&runs, |run| &run.reads),
            writes: joined(&runs, |run| &run.writes),
            callees,
            forwards: runs
                .iter()
                .flat_map(|run| &run.findings)
                .any(|finding| finding.body.file != file),
            runs,
        }
    }

    fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.runs.iter().flat_map(|run| &run.findings)
    }
}
