//! How two texts differ, line by line.
//!
//! ```
//! assert_eq!(rigor_core::diff::unified("a\nb\n", "a\nc\n"), "@@ -1,2 +1,2 @@\n a\n-b\n+c\n");
//! ```
// `similar` 2 leaves the positions of some steps stale, and so prints wrong headers. Only the
// lengths of its steps are used here.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

/// After this long, the rest of two texts counts as one change.
const PATIENCE: Duration = Duration::from_secs(2);

/// How many equal lines are shown around a change.
const CONTEXT: usize = 3;

/// Lines of the old text, and those that the new one has in their place. Both count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// It is empty if lines are only added.
    pub old: Range<usize>,
    /// It is empty if lines are only removed.
    pub new: Range<usize>,
}

/// Changes that are near each other, as a unified diff shows them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    /// The first of them.
    pub first: Change,
    /// Such as `@@ -1,2 +1,3 @@`.
    pub header: String,
    /// The lines below the header.
    pub body: String,
}

/// The changes in order, with an equal line between any two. Texts so long and so unlike that
/// they take two seconds get larger changes than they need.
pub fn changes<Line: AsRef<[u8]>>(old: &[Line], new: &[Line]) -> Vec<Change> {
    let [old, new] = [old, new].map(|lines| lines.iter().map(Line::as_ref).collect::<Vec<_>>());
    changes_of_bytes(&old, &new)
}

fn changes_of_bytes(old: &[&[u8]], new: &[&[u8]]) -> Vec<Change> {
    let deadline = Some(Instant::now() + PATIENCE);
    let mut changes: Vec<Change> = Vec::new();
    let (mut old_end, mut new_end) = (0, 0);
    for step in similar::capture_diff_slices_deadline(Algorithm::Patience, old, new, deadline) {
        let (old, new) =
            (old_end..old_end + step.old_range().len(), new_end..new_end + step.new_range().len());
        (old_end, new_end) = (old.end, new.end);
        match changes.last_mut() {
            _ if step.tag() == DiffTag::Equal => {}
            Some(last) if last.old.end == old.start => {
                (last.old.end, last.new.end) = (old.end, new.end)
            }
            _ => changes.push(Change { old, new }),
        }
    }
    changes
}

/// A unified diff, without the two lines that name the files. It is empty for equal texts.
pub fn unified(old: &str, new: &str) -> String {
    hunks(old, new).into_iter().map(|hunk| hunk.header + "\n" + &hunk.body).collect()
}

/// The parts of the [`unified`] diff.
pub fn hunks(old: &str, new: &str) -> Vec<Hunk> {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let changes = changes(&old, &new);
    let groups = changes.chunk_by(|a, b| b.old.start - a.old.end <= 2 * CONTEXT);
    groups.map(|group| hunk(group, &old, &new)).collect()
}

fn hunk(changes: &[Change], old: &[&str], new: &[&str]) -> Hunk {
    let (first, last) = (&changes[0], &changes[changes.len() - 1]);
    let (above, below) = (first.old.start.min(CONTEXT), (old.len() - last.old.end).min(CONTEXT));
    let (mut body, mut done) = (String::new(), first.old.start - above);
    for change in changes {
        push_lines(&mut body, ' ', &old[done..change.old.start]);
        push_lines(&mut body, '-', &old[change.old.clone()]);
        push_lines(&mut body, '+', &new[change.new.clone()]);
        done = change.old.end;
    }
    push_lines(&mut body, ' ', &old[done..done + below]);
    let [old, new] = [first.old.start..last.old.end, first.new.start..last.new.end]
        .map(|lines| place(lines.start - above..lines.end + below));
    Hunk { first: first.clone(), header: format!("@@ -{old} +{new} @@"), body }
}

fn push_lines(text: &mut String, sign: char, lines: &[&str]) {
    for line in lines {
        text.push(sign);
        text.push_str(line);
        if !line.ends_with('\n') {
            text.push_str("\n\\ No newline at end of file\n");
        }
    }
}

/// An empty range is named by the line before it.
fn place(lines: Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        length => format!("{},{length}", lines.start + 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_edges_of_a_file_are_written_as_patch_expects() {
        assert_eq!(unified("", "a\n"), "@@ -0,0 +1 @@\n+a\n");
        assert_eq!(unified("a\nb\n", ""), "@@ -1,2 +0,0 @@\n-a\n-b\n");
        assert_eq!(unified("a", "a\n"), "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n");
        assert_eq!(unified("a\n", "a\n"), "");
    }

    #[test]
    fn the_hunks_turn_the_old_text_into_the_new() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let line = |rng: &mut fastrand::Rng| format!("{}\n", rng.char('a'..='d'));
            let old: Vec<_> = (0..rng.usize(..30)).map(|_| line(&mut rng)).collect();
            let mut new = old.clone();
            for _ in 0..rng.usize(..6) {
                let start = rng.usize(..=new.len());
                let added: Vec<_> = (0..rng.usize(..3)).map(|_| line(&mut rng)).collect();
                new.splice(start..rng.usize(start..=new.len().min(start + 2)), added);
            }
            let mut patched = old.clone();
            for Hunk { header, body, .. } in hunks(&old.concat(), &new.concat()) {
                let without =
                    |sign| body.split_inclusive('\n').filter(move |it| !it.starts_with(sign));
                let [was, is] = ['+', '-']
                    .map(|sign| without(sign).map(|it| it[1..].to_owned()).collect::<Vec<_>>());
                let line = header.split_once('+').unwrap().1.split([',', ' ']).next().unwrap();
                let start = line.parse::<usize>().unwrap().saturating_sub(1);
                assert_eq!(patched.splice(start..start + was.len(), is).collect::<Vec<_>>(), was);
            }
            assert_eq!(patched, new);
        }
    }
}
