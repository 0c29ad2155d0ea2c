//! Which diagnostics an edit has introduced, and which it has resolved.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use rigor_core::diff::{self, Change};
use rigor_ruby_analysis::FileView;

use crate::{Finding, Workspace};

/// The findings that only one of two workspaces has. One that has merely moved is in neither list.
#[non_exhaustive]
pub struct Changes<'a> {
    /// At their places in the later workspace.
    pub introduced: Vec<Finding<'a>>,
    /// At their places in the earlier one.
    pub resolved: Vec<Finding<'a>>,
}

/// The lines that differ between two states of a file.
struct LineMap(Vec<Change>);

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Before,
    After,
}

impl<'a> Changes<'a> {
    /// Compares the reported files of the two.
    pub fn between(before: &'a Workspace, after: &'a Workspace) -> Self {
        let mut changes =
            Self { resolved: before.findings(), introduced: after.findings_after(before) };
        let faults = changes.introduced.iter().filter(|it| it.rule.is_none());
        let unjudged: HashSet<&str> = faults.map(|it| it.file.key.as_str()).collect();

        let mut maps = HashMap::new();
        for finding in changes.resolved.iter().chain(&changes.introduced) {
            let key = finding.file.key.as_str();
            maps.entry(key).or_insert_with(|| {
                LineMap::between(before.analysis.file(key), after.analysis.file(key))
            });
        }
        let text = |finding: &Finding<'a>, side| {
            let workspace = if side == Side::Before { before } else { after };
            Some(workspace.view(finding.file)?.line(finding.start.0).trim().to_owned())
        };
        let place = |finding: &Finding<'a>, side| {
            let (key, line) = (finding.file.key.as_str(), finding.start.0);
            (key, maps[key].as_ref().map_or((0, line as usize), |map| map.place(line, side)))
        };
        changes.cancel(|it, side| Some((place(it, side), text(it, side))));
        // Moved, within a file or to another.
        changes.cancel(|it, side| text(it, side).filter(|_| maps[it.file.key.as_str()].is_some()));
        // Still there on a line that was edited.
        changes.cancel(|it, side| Some(place(it, side)));
        // No rule runs on a file that does not parse, so its silence resolves nothing.
        changes.resolved.retain(|it| it.rule.is_none() || !unjudged.contains(&*it.file.key));
        changes
    }

    /// Drops pairs of an earlier and a later finding that say the same and are equal in `feature`.
    fn cancel<K: Eq + Hash>(&mut self, feature: impl Fn(&Finding<'a>, Side) -> Option<K>) {
        let key = |finding: &Finding<'a>, side| {
            Some((finding.rule_id(), gist(&finding.message), feature(finding, side)?))
        };
        // For each key, how many earlier findings are unpaired, and how many paired.
        let mut counts: HashMap<_, (usize, usize)> = HashMap::new();
        for key in self.resolved.iter().filter_map(|it| key(it, Side::Before)) {
            counts.entry(key).or_default().0 += 1;
        }
        self.introduced.retain(|it| {
            let count = key(it, Side::After).and_then(|key| counts.get_mut(&key));
            count
                .filter(|count| count.0 > 0)
                .map(|count| *count = (count.0 - 1, count.1 + 1))
                .is_none()
        });
        self.resolved.retain(|it| {
            let count = key(it, Side::Before).and_then(|key| counts.get_mut(&key));
            count.filter(|count| count.1 > 0).map(|count| count.1 -= 1).is_none()
        });
    }
}

/// A message without the numbers of the other lines that it names, since those shift too.
fn gist(message: &str) -> String {
    let parts = message.split(" line ");
    parts.map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit())).collect()
}

impl LineMap {
    /// `None` if the file is the same in both.
    fn between(before: Option<FileView<'_>>, after: Option<FileView<'_>>) -> Option<Self> {
        if before.map(FileView::bytes) == after.map(FileView::bytes) {
            return None;
        }
        let [old, new] = [before, after].map(|file| {
            let lines =
                file.into_iter().flat_map(|it| (1..=it.line_count()).map(move |n| it.line(n)));
            lines.map(|line| line.trim().to_owned()).collect::<Vec<_>>()
        });
        Some(Self(diff::changes(&old, &new)))
    }

    /// What a line has in common with its counterpart: how many changes lie above it and, unless it
    /// is itself changed, how far below the last of them it is.
    fn place(&self, line: u32, side: Side) -> (usize, usize) {
        let line = line as usize - 1;
        let lines = |change: &Change| match side {
            Side::Before => change.old.clone(),
            Side::After => change.new.clone(),
        };
        let above = self.0.partition_point(|change| lines(change).end <= line);
        let is_changed = self.0.get(above).is_some_and(|next| lines(next).contains(&line));
        let end = self.0[..above].last().map_or(0, |last| lines(last).end);
        (above, if is_changed { 0 } else { 1 + line - end })
    }
}
