//! The files of several worktrees, merged in memory.

mod contents;
mod step;
mod three_way;

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::Side;
use crate::git::{Answer, Paths};

/// What the repository would hold if some [`Side`]s were merged.
pub struct Combination {
    /// The agents so far, for a sentence.
    name: String,
    /// The worktree whose files stand wherever `files` says nothing.
    top: PathBuf,
    files: BTreeMap<String, Version>,
    /// Where that worktree may differ from the team's first.
    differing: Paths,
    changes: Vec<Vec<PathBuf>>,
    overlaps: Vec<Overlap>,
}

/// Edits that git would not merge.
#[derive(Debug)]
#[non_exhaustive]
pub struct Overlap {
    /// From the top of the repository.
    pub path: String,
    /// In the file of the earlier side, from 1.
    pub line: u32,
    /// What each side has done.
    pub message: String,
}

/// Whose edit stands where two overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Favour {
    Earlier,
    Later,
}

/// The files that may have changed since the commit `base`.
pub(crate) struct Changed {
    pub(crate) base: String,
    /// In the worktree that the combination started from.
    pub(crate) ours: Paths,
    /// In the side that is added.
    pub(crate) theirs: Paths,
}

enum Version {
    /// As it is in this worktree, which may lack it.
    Saved(PathBuf),
    Merged(Vec<u8>),
    Gone,
}

impl Combination {
    /// The paths at which it may differ from the team's first side, in order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let all = self.differing.iter().chain(self.files.keys()).map(String::as_str);
        all.collect::<std::collections::BTreeSet<_>>().into_iter()
    }

    /// The contents of a file, or `None` if there would be no such file.
    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        match self.files.get(path) {
            None => contents::read(&self.top, path),
            Some(Version::Saved(top)) => contents::read(top, path),
            Some(Version::Merged(bytes)) => Some(bytes.clone()),
            Some(Version::Gone) => None,
        }
    }

    /// For each side, the files that it has changed, as absolute paths in its worktree.
    pub fn changes(&self) -> &[Vec<PathBuf>] {
        &self.changes
    }

    /// Where git would stop and ask.
    pub fn overlaps(&self) -> &[Overlap] {
        &self.overlaps
    }

    pub(crate) fn of(side: &Side, differing: Paths) -> Self {
        let (files, changes, overlaps) = Default::default();
        Self { name: side.name(), top: side.top.clone(), files, differing, changes, overlaps }
    }

    pub(crate) fn add(&mut self, side: &Side, mut changed: Changed, favour: Favour) -> Answer<()> {
        if self.changes.is_empty() {
            self.changes.push(changed.ours.iter().map(|path| self.top.join(path)).collect());
        }
        self.changes.push(changed.theirs.iter().map(|path| side.top.join(path)).collect());
        changed.ours.extend(self.files.keys().cloned());
        let (files, overlaps) = step::merge(self, side, &changed, favour)?;
        self.files.extend(files);
        self.overlaps.extend(overlaps);
        self.name = format!("{}/{}", self.name, side.name());
        Ok(())
    }
}
