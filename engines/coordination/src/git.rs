//! What we ask of git. Nothing here writes to the repository.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::process::Command;

/// Git sets these for a hook. They would make each worktree look like the hook's.
const HOOK_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

/// Paths from the top of a worktree.
pub(crate) type Paths = BTreeSet<String>;

/// The error is the first line of what git said.
pub(crate) type Answer<T> = Result<T, String>;

/// The commit that is checked out, if there is one.
pub(crate) fn head(top: &Path) -> Option<String> {
    Some(text(git(top, &["rev-parse", "--verify", "--quiet", "HEAD"])).ok()?.trim().to_owned())
}

/// What the next commit adds, changes or deletes, but for what the commits `merged` bring in. A
/// renamed file is there under both names.
pub(crate) fn staged(top: &Path, merged: &[String]) -> Answer<Vec<String>> {
    // In a hook, `GIT_INDEX_FILE` names what is really committed.
    let mut files =
        list(as_in_hook(top, &["diff", "--cached", "--name-only", "--no-renames", "-z"]))?;
    for theirs in merged {
        let base = merge_base(top, &[theirs, "HEAD"]).unwrap_or_else(|_| "HEAD".to_owned());
        let brought = between(top, &base, theirs)?;
        files.retain(|file| !brought.contains(file));
    }
    Ok(files)
}

/// What has been added, changed or deleted since `base`, committed or not. With none, every file.
pub(crate) fn changed(top: &Path, base: Option<&str>) -> Answer<Paths> {
    let mut files = match base {
        Some(base) => between(top, base, "HEAD")?,
        None => Paths::from_iter(tracked(top)?),
    };
    // `diff` could say both at once, but it may lock the index while the agent commits.
    files.extend(uncommitted(top)?);
    Ok(files)
}

/// The files that differ between two commits.
pub(crate) fn between(top: &Path, one: &str, other: &str) -> Answer<Paths> {
    let diff = ["diff-tree", "-r", "--name-only", "-z", "--end-of-options", one, other, "--"];
    list(git(top, &diff)).map(Paths::from_iter)
}

/// The files that differ from the commit that is checked out, new ones included.
pub(crate) fn uncommitted(top: &Path) -> Answer<Paths> {
    let status = ["status", "--porcelain", "--untracked-files=all", "--no-renames", "-z"];
    let status = list(git(top, &status))?;
    let files = status.iter().filter_map(|entry| entry.get("XY ".len()..));
    // A folder is listed only if it is another repository or worktree.
    Ok(files.filter(|file| !file.ends_with('/')).map(str::to_owned).collect())
}

pub(crate) fn tracked(top: &Path) -> Answer<Vec<String>> {
    list(git(top, &["ls-files", "-z"]))
}

/// What a merge of the first commit with all the others together would start from.
pub(crate) fn merge_base(top: &Path, commits: &[&str]) -> Answer<String> {
    match text(git(top, &[&["merge-base", "--end-of-options"], commits].concat())) {
        Ok(base) => Ok(base.trim().to_owned()),
        Err(said) if said.is_empty() => Err("they have no commit in common".to_owned()),
        Err(said) => Err(said),
    }
}

/// The id of each file's contents in a commit, by path.
pub(crate) fn blobs(top: &Path, commit: &str) -> Answer<HashMap<String, String>> {
    let entry = |record: &String| {
        let (head, path) = record.split_once('\t')?;
        Some((path.to_owned(), head.split_once(" blob ")?.1.to_owned()))
    };
    let tree = list(git(top, &["ls-tree", "-r", "-z", "--end-of-options", commit]))?;
    Ok(tree.iter().filter_map(entry).collect())
}

pub(crate) fn blob(top: &Path, id: &str) -> Answer<Vec<u8>> {
    bytes(git(top, &["cat-file", "blob", id]))
}

/// A paragraph for each worktree.
pub(crate) fn worktrees(top: &Path) -> Answer<String> {
    text(git(top, &["worktree", "list", "--porcelain"]))
}

fn git(top: &Path, arguments: &[&str]) -> Command {
    let mut git = as_in_hook(top, arguments);
    for name in HOOK_VARIABLES {
        git.env_remove(name);
    }
    git
}

fn as_in_hook(top: &Path, arguments: &[&str]) -> Command {
    let mut git = Command::new("git");
    git.args(["--no-optional-locks", "-c", "core.fsmonitor="]).args(arguments).current_dir(top);
    // A partial clone would fetch what it lacks, and store it.
    git.env("GIT_NO_LAZY_FETCH", "1");
    git
}

fn list(git: Command) -> Answer<Vec<String>> {
    Ok(text(git)?.split_terminator('\0').map(str::to_owned).collect())
}

fn text(git: Command) -> Answer<String> {
    Ok(String::from_utf8_lossy(&bytes(git)?).into_owned())
}

fn bytes(mut git: Command) -> Answer<Vec<u8>> {
    let output = git.output().map_err(|cause| format!("cannot run git: {cause}"))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(String::from_utf8_lossy(&output.stderr).lines().take(1).collect()),
    }
}
