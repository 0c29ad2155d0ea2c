//! The work trees of a git repository, read from the files of gitrepository-layout(5).

use std::fs;
use std::path::{Path, PathBuf};

/// The git folder that the work tree at `top` shares with the others, with its links resolved.
pub(super) fn repository(top: &Path) -> Option<PathBuf> {
    let own = pointer(top, ".git", "gitdir:").unwrap_or_else(|| top.join(".git"));
    let shared = pointer(&own, "commondir", "").unwrap_or(own);
    shared.canonicalize().ok().filter(|folder| folder.join("HEAD").is_file())
}

/// The top of each work tree that points back at `shared`. Git keeps its record of a deleted one,
/// whose place something else may have taken.
pub(super) fn of(shared: &Path) -> impl Iterator<Item = PathBuf> {
    let records = fs::read_dir(shared.join("worktrees")).into_iter().flatten().flatten();
    let linked = records.filter_map(|record| pointer(&record.path(), "gitdir", ""));
    std::iter::once(shared.to_owned())
        .chain(linked)
        .filter_map(|dot_git| dot_git.parent()?.canonicalize().ok())
        .filter(move |top| repository(top).as_deref() == Some(shared))
}

/// The path that a file in `folder` holds after `prefix`.
fn pointer(folder: &Path, file: &str, prefix: &str) -> Option<PathBuf> {
    let text = fs::read_to_string(folder.join(file)).ok()?;
    Some(folder.join(text.strip_prefix(prefix)?.trim()))
}
