//! The two things that we ask of git.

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
    let listing = git(top, &["diff", "--cached", "--name-only", "--no-renames", "-z"])?;
    Ok(listing.split_terminator('\0').map(str::to_owned).collect())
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
