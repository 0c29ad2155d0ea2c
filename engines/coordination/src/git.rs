//! What we ask of git.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

/// The commit that is checked out, if there is one.
pub(crate) fn head(top: &Path) -> Option<String> {
    Some(git(top, &["rev-parse", "--verify", "--quiet", "HEAD"]).ok()?.trim().to_owned())
}

/// What the next commit adds, changes or deletes. A renamed file is there under both names.
///
/// The environment is kept, since in a hook `GIT_INDEX_FILE` names what is really committed.
pub(crate) fn staged(top: &Path) -> Result<Vec<String>, String> {
    list(top, &["diff", "--cached", "--name-only", "--no-renames", "-z"])
}

/// What has been added, changed or deleted since `base`, committed or not. With none, every file.
pub(crate) fn changed(top: &Path, base: Option<&str>) -> Result<BTreeSet<String>, String> {
    let mut files = match base {
        Some(base) => {
            let diff =
                ["diff-tree", "-r", "--name-only", "-z", "--end-of-options", base, "HEAD", "--"];
            list(top, &diff)?
        }
        None => tracked(top)?,
    };
    // `diff` could say both at once, but it may lock the index while the agent commits.
    let status =
        list(top, &["status", "--porcelain", "--untracked-files=all", "--no-renames", "-z"])?;
    files.extend(status.iter().filter_map(|entry| Some(entry.get("XY ".len()..)?.to_owned())));
    // A folder is listed only if it is another repository or worktree.
    Ok(files.into_iter().filter(|file| !file.ends_with('/')).collect())
}

pub(crate) fn tracked(top: &Path) -> Result<Vec<String>, String> {
    list(top, &["ls-files", "-z"])
}

fn list(top: &Path, arguments: &[&str]) -> Result<Vec<String>, String> {
    Ok(git(top, arguments)?.split_terminator('\0').map(str::to_owned).collect())
}

fn git(top: &Path, arguments: &[&str]) -> Result<String, String> {
    let mut git = Command::new("git");
    git.args(["--no-optional-locks", "-c", "core.fsmonitor="]).args(arguments).current_dir(top);
    let output = git.output().map_err(|cause| format!("cannot run git: {cause}"))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(String::from_utf8_lossy(&output.stderr).lines().take(1).collect()),
    }
}
