//! Shortens a long plan to what a model can read. Its digest still covers all of it.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::gate::FilePreview;

/// How much JSON a plan's files may take.
const MAX_BYTES: usize = 32_000;

/// How much of that their names may take. They come before any diff, since they say more.
const MAX_NAME_BYTES: usize = 24_000;

/// What a shortened plan leaves out: `error.plan.omitted`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Omitted {
    /// How many files are not listed.
    files: usize,
    /// How many lines of diff are missing, those files' included.
    diff_lines: usize,
    pub(crate) note: String,
}

/// Cuts `files` down, unless they fit. `advice` is the verb's own way to see the rest.
pub(crate) fn abridge(files: &mut Vec<FilePreview>, advice: Option<&str>) -> Option<Omitted> {
    if size(files) <= MAX_BYTES {
        return None;
    }
    let (all_files, all_lines) = (files.len(), diff_lines(files));
    let diffs: Vec<_> = files.iter_mut().map(|file| std::mem::take(&mut file.diff)).collect();
    files.truncate(fitting(files.iter().map(size), MAX_NAME_BYTES));

    let mut room = MAX_BYTES - size(files);
    for (file, diff) in files.iter_mut().zip(diffs) {
        let lines = || diff.split_inclusive('\n');
        file.diff = lines().take(fitting(lines().map(|line| size(&line)), room)).collect();
        if file.diff.len() < diff.len() {
            break;
        }
        room = room.saturating_sub(size(&diff));
    }

    let (listed, shown) = (files.len(), diff_lines(files));
    let note = format!(
        "This plan is shortened: it lists {listed} of {all_files} files, and the first {shown} of \
         {all_lines} lines of their diffs. The digest covers all of it. {}",
        advice.unwrap_or("With --plan-digest 0, the command prints all of it and changes nothing."),
    );
    Some(Omitted { files: all_files - listed, diff_lines: all_lines - shown, note })
}

/// How many of the first `sizes` fit in `room`.
fn fitting(sizes: impl Iterator<Item = usize>, room: usize) -> usize {
    sizes.scan(room, |room, size| room.checked_sub(size).map(|left| *room = left)).count()
}

/// As JSON, with a comma after it.
fn size(value: &impl Serialize) -> usize {
    json!(value).to_string().len() + 1
}

fn diff_lines(files: &[FilePreview]) -> usize {
    files.iter().map(|file| file.diff.lines().count()).sum()
}
