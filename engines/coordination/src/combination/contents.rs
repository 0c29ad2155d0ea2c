//! Reading, comparing and merging the bytes of one file.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::Favour;
use super::three_way::regions;

/// A longer file counts as binary, and is known by this much of it and its length.
const MAX_BYTES: u64 = 10 << 20;

pub(super) struct Merged {
    pub(super) bytes: Vec<u8>,
    pub(super) is_binary: bool,
    /// The first line of each overlap, in our file and in theirs.
    pub(super) overlaps: Vec<[u32; 2]>,
}

/// What git would store for this path. As in git, no link is followed: its target is its text.
pub(super) fn read(top: &Path, path: &str) -> Option<Vec<u8>> {
    let file = top.join(path);
    file.parent().filter(|folder| folder.canonicalize().is_ok_and(|real| real == *folder))?;
    let metadata = fs::symlink_metadata(&file).ok()?;
    if metadata.is_symlink() {
        return Some(fs::read_link(file).ok()?.into_os_string().into_encoded_bytes());
    }
    let mut bytes = Vec::new();
    metadata
        .is_file()
        .then(|| File::open(file).ok())??
        .take(MAX_BYTES)
        .read_to_end(&mut bytes)
        .ok()?;
    if metadata.len() > MAX_BYTES {
        bytes.extend(format!("\0{}", metadata.len()).bytes());
    }
    Some(bytes)
}

/// Text with LF for CRLF, since a worktree may have the one where a commit has the other.
pub(super) fn normalised(bytes: Vec<u8>) -> Vec<u8> {
    if is_binary(&bytes) {
        return bytes;
    }
    let parts = lines(&bytes).flat_map(|line| match line.strip_suffix(b"\r\n") {
        Some(start) => [start, b"\n"],
        None => [line, b""],
    });
    parts.flatten().copied().collect()
}

/// What percentage of the longer file lies in lines that both have.
pub(super) fn likeness(one: &[u8], other: &[u8]) -> usize {
    let mut unmatched = HashMap::<_, usize>::new();
    lines(one).for_each(|line| *unmatched.entry(line).or_default() += 1);
    let shared = lines(other).filter(|line| {
        unmatched.get_mut(line).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    });
    100 * shared.map(<[u8]>::len).sum::<usize>() / one.len().max(other.len()).max(1)
}

pub(super) fn merge(base: &[u8], ours: &[u8], theirs: &[u8], favour: Favour) -> Merged {
    if [base, ours, theirs].into_iter().any(is_binary) {
        let (chosen, is_overlap) = choose(base, ours, theirs, favour);
        return Merged {
            bytes: chosen.to_vec(),
            is_binary: true,
            overlaps: Vec::from_iter(is_overlap.then_some([1, 1])),
        };
    }

    let [base, ours, theirs] = [base, ours, theirs].map(|it| lines(it).collect::<Vec<_>>());
    let (mut merged, mut overlaps, mut done) = (Vec::new(), Vec::new(), 0);
    for region in regions(&base, [&ours, &theirs]) {
        let starts = region.sides.each_ref().map(|lines| lines.start as u32 + 1);
        let [our_lines, their_lines] = region.sides;
        let (old, ours, theirs) =
            (&base[region.base.clone()], &ours[our_lines], &theirs[their_lines]);
        let (chosen, is_overlap) = choose(old, ours, theirs, favour);
        merged.extend([&base[done..region.base.start], chosen].concat());
        overlaps.extend(is_overlap.then_some(starts));
        done = region.base.end;
    }
    merged.extend(&base[done..]);
    Merged { bytes: merged.concat(), is_binary: false, overlaps }
}

/// The side that is kept, and whether each has changed the base in its own way.
fn choose<'a, T: PartialEq>(
    base: &[T],
    ours: &'a [T],
    theirs: &'a [T],
    favour: Favour,
) -> (&'a [T], bool) {
    let is_overlap = ours != theirs && ours != base && theirs != base;
    let takes_theirs = ours == base || is_overlap && favour == Favour::Later;
    (if takes_theirs { theirs } else { ours }, is_overlap)
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n')
}

fn is_binary(bytes: &[u8]) -> bool {
    bytes.contains(&0)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// The text with a few lines removed and added. `word` makes the new ones.
    fn edited(text: &str, rng: &mut Rng, word: impl Fn(&mut Rng) -> String) -> String {
        let mut lines: Vec<_> = text.split_inclusive('\n').map(str::to_owned).collect();
        for _ in 0..rng.usize(..4) {
            let start = rng.usize(..=lines.len());
            let end = rng.usize(start..=lines.len().min(start + 2));
            let added: Vec<_> = (0..rng.usize(..3)).map(|_| word(rng) + "\n").collect();
            lines.splice(start..end, added);
        }
        lines.concat()
    }

    fn merged(texts: [&str; 3], favour: Favour) -> (String, usize) {
        let [base, ours, theirs] = texts.map(str::as_bytes);
        let Merged { bytes, overlaps, .. } = merge(base, ours, theirs, favour);
        (String::from_utf8(bytes).unwrap(), overlaps.len())
    }

    #[test]
    fn what_one_side_or_both_alike_have_changed_is_kept() {
        let (mut rng, base) = (Rng::with_seed(1), "a\nb\na\na\nb\nc\nb\n");
        for _ in 0..1000 {
            let new = edited(base, &mut rng, |rng| rng.char('a'..='c').to_string());
            for texts in [[base, &new, base], [base, base, &new], [base, &new, &new]] {
                assert_eq!(merged(texts, Favour::Later), (new.clone(), 0));
            }
        }
    }

    #[test]
    fn changes_with_a_line_between_them_are_both_kept() {
        let (mut rng, top, bottom) = (Rng::with_seed(2), "a\nb\nc\nd\n", "w\nx\ny\nz\n");
        for _ in 0..1000 {
            let [upper, lower] =
                [top, bottom].map(|it| edited(it, &mut rng, |rng| rng.u32(..).to_string()));
            let [base, ours, theirs, both] =
                [(top, bottom), (&upper, bottom), (top, &lower), (&upper, &lower)]
                    .map(|(above, below)| format!("{above}-\n{below}"));
            assert_eq!(merged([&base, &ours, &theirs], Favour::Later), (both, 0));
        }
    }
}
