//! Reading, comparing and merging the bytes of one file.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use similar::{MergeResolution, TextMerge};

use super::Favour;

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
        let is_overlap = ours != theirs && ours != base && theirs != base;
        let takes_theirs = ours == base || is_overlap && favour == Favour::Later;
        let bytes = if takes_theirs { theirs } else { ours }.to_vec();
        return Merged {
            bytes,
            is_binary: true,
            overlaps: Vec::from_iter(is_overlap.then_some([1, 1])),
        };
    }

    // One character for each byte, so that text in any encoding comes through unchanged.
    let [base, ours, theirs] =
        [base, ours, theirs].map(|bytes| bytes.iter().copied().map(char::from).collect::<String>());
    let merge = TextMerge::from_lines(base.as_str(), ours.as_str(), theirs.as_str());
    let mut text = String::new();
    for region in merge.regions() {
        let takes_theirs = region.resolution() == MergeResolution::Theirs
            || region.is_conflict() && favour == Favour::Later;
        match takes_theirs {
            true => text.extend(region.theirs_range().filter_map(|it| merge.theirs_line(it))),
            false => text.extend(region.ours_range().filter_map(|it| merge.ours_line(it))),
        }
    }
    let starts = merge.conflicts().map(|it| [it.ours_range().start, it.theirs_range().start]);
    Merged {
        bytes: text.chars().map(|character| character as u8).collect(),
        is_binary: false,
        overlaps: starts.map(|indexes| indexes.map(|index| index as u32 + 1)).collect(),
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n')
}

fn is_binary(bytes: &[u8]) -> bool {
    bytes.contains(&0)
}
