//! Merges one more side into a combination, file by file, following renames.

use std::collections::{BTreeMap, HashMap};

use super::contents::{self, normalised};
use super::{Changed, Combination, Favour, Overlap, Version};
use crate::Side;
use crate::git::{self, Answer, Paths};

/// Among how many new files a renamed one is sought. Git has the same limit.
const RENAME_CANDIDATES: usize = 1000;

type Files = BTreeMap<String, Version>;

struct Step<'a> {
    ours: &'a Combination,
    theirs: &'a Side,
    favour: Favour,
    files: Files,
    overlaps: Vec<Overlap>,
}

/// A file as one side has it, under the name that it has there.
struct Kept {
    path: String,
    bytes: Vec<u8>,
}

/// The files to lay over `ours`, and the edits that overlap.
pub(super) fn merge(
    ours: &Combination,
    theirs: &Side,
    changed: &Changed,
    favour: Favour,
) -> Answer<(Files, Vec<Overlap>)> {
    let only_theirs = changed.theirs.difference(&changed.ours);
    let files =
        only_theirs.map(|path| (path.clone(), Version::Saved(theirs.top.clone()))).collect();
    let mut step = Step { ours, theirs, favour, files, overlaps: Vec::new() };
    let contested = &changed.ours & &changed.theirs;
    if !contested.is_empty() {
        let base = git::blobs(&theirs.top, &changed.base)?;
        let (old, new): (Vec<_>, Vec<_>) = contested.iter().partition(|it| base.contains_key(*it));
        for path in old {
            let before = normalised(git::blob(&theirs.top, &base[path])?);
            let ours = find(path, &before, &changed.ours, &base, |it| step.our(it));
            let theirs = find(path, &before, &changed.theirs, &base, |it| step.their(it));
            step.merge_old(path, &before, ours, theirs);
        }
        for path in new {
            // A file that both have renamed to this has been merged under its old name.
            if !step.files.contains_key(path) {
                step.merge_new(path);
            }
        }
    }
    Ok((step.files, step.overlaps))
}

/// What has become of the file at `path` on one side: it is still there, or has been renamed.
fn find(
    path: &str,
    before: &[u8],
    changed: &Paths,
    base: &HashMap<String, String>,
    read: impl Fn(&str) -> Option<Kept>,
) -> Option<Kept> {
    read(path).or_else(|| {
        let added = changed.iter().filter(|it| !base.contains_key(*it)).take(RENAME_CANDIDATES);
        let rated =
            added.filter_map(|it| read(it)).map(|it| (contents::likeness(before, &it.bytes), it));
        let alike = rated.filter(|(percent, _)| *percent >= 50);
        alike.max_by_key(|(percent, _)| *percent).map(|(_, kept)| kept)
    })
}

impl Step<'_> {
    fn merge_old(&mut self, path: &str, before: &[u8], ours: Option<Kept>, theirs: Option<Kept>) {
        let (we, they) = (&self.ours.name, self.theirs.name());
        let is_untouched = |file: &Kept| file.path == path && file.bytes == before;
        let deed = |file: &Kept| match file.path == path {
            true => "changes it".to_owned(),
            false => format!("renames it to {}", file.path),
        };
        match (ours, theirs) {
            (None, None) => {}
            (_, Some(theirs)) if is_untouched(&theirs) => {}
            (Some(ours), _) if is_untouched(&ours) => self.take_theirs(path),
            (None, Some(theirs)) => {
                self.clash(path, format!("{we} deletes this file, and {they} {}", deed(&theirs)));
            }
            (Some(ours), None) => {
                self.clash(path, format!("{they} deletes this file, and {we} {}", deed(&ours)));
            }
            (Some(ours), Some(theirs))
                if ours.path != path && ![path, &ours.path].contains(&&*theirs.path) =>
            {
                self.clash(path, format!("{we} {}, and {they} {}", deed(&ours), deed(&theirs)));
            }
            (Some(ours), Some(theirs)) => {
                self.files.insert(path.to_owned(), Version::Gone);
                let name = if ours.path == path { &theirs.path } else { &ours.path };
                self.merge_contents(name, Some(before), &ours, &theirs);
            }
        }
    }

    fn merge_new(&mut self, path: &str) {
        match (self.our(path), self.their(path)) {
            (Some(ours), Some(theirs)) => self.merge_contents(path, None, &ours, &theirs),
            (None, Some(_)) => self.take_theirs(path),
            (_, None) => {}
        }
    }

    /// `before` is `None` for a file that both have added.
    fn merge_contents(&mut self, path: &str, before: Option<&[u8]>, ours: &Kept, theirs: &Kept) {
        let (we, they) = (&self.ours.name, self.theirs.name());
        let merged =
            contents::merge(before.unwrap_or_default(), &ours.bytes, &theirs.bytes, self.favour);
        let overlaps = merged.overlaps.iter().map(|&[line, their_line]| {
            let message = match before {
                None => format!("{we} and {they} both add this file, with different contents"),
                Some(_) if merged.is_binary => {
                    format!("{we} and {they} both change this binary file")
                }
                Some(_) if line == their_line => format!("{we} and {they} both change these lines"),
                Some(_) => format!(
                    "{we} and {they} both change these lines, which {they} has at line {their_line}"
                ),
            };
            Overlap { path: ours.path.clone(), line, message }
        });
        self.overlaps.extend(overlaps.take(if before.is_some() { usize::MAX } else { 1 }));
        self.files.insert(path.to_owned(), Version::Merged(merged.bytes));
    }

    /// For edits that disagree about the file as a whole.
    fn clash(&mut self, path: &str, message: String) {
        self.overlaps.push(Overlap { path: path.to_owned(), line: 1, message });
        if self.favour == Favour::Later {
            self.take_theirs(path);
        }
    }

    fn take_theirs(&mut self, path: &str) {
        self.files.insert(path.to_owned(), Version::Saved(self.theirs.top.clone()));
    }

    fn our(&self, path: &str) -> Option<Kept> {
        Some(Kept { path: path.to_owned(), bytes: normalised(self.ours.read(path)?) })
    }

    fn their(&self, path: &str) -> Option<Kept> {
        let bytes = normalised(contents::read(&self.theirs.top, path)?);
        Some(Kept { path: path.to_owned(), bytes })
    }
}
