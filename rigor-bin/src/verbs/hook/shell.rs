//! Asks git which files a shell command has changed, since the command does not say.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::session::Pending;
use super::texts::{Texts, is_code};

/// With more uncommitted Ruby files than this, shell commands are not followed.
const MAX_FILES: usize = 500;

struct Status {
    commit: String,
    /// The code that differs from the commit, each file with the object that the commit has for it.
    files: Vec<(PathBuf, Option<String>)>,
}

/// The top of the git worktree in which `path` lies.
pub(super) fn top_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// None outside git.
pub(super) fn before(folder: &Path) -> Option<Pending> {
    let Status { commit, files } = Status::of(top_of(folder)?)?;
    let texts = Texts::read(files.into_iter().map(|(path, _)| path));
    Some(Pending { texts, commit: Some(commit) })
}

/// The earlier text of each file that the command may have changed.
pub(super) fn after(folder: &Path, Pending { mut texts, commit }: Pending) -> Texts {
    let status = top_of(folder).and_then(|top| Some((top, Status::of(top)?)));
    // What comes with another commit, as by a pull or a checkout, is not the agent's edit.
    let Some((top, status)) = status.filter(|(_, status)| Some(&status.commit) == commit.as_ref())
    else {
        return Texts::default();
    };
    for (path, object) in status.files {
        let committed = || git(top, &["cat-file", "blob", &object?]);
        texts.0.entry(path).or_insert_with(committed);
    }
    texts
}

impl Status {
    /// Reads version 2 of git's porcelain format.
    fn of(top: &Path) -> Option<Self> {
        let options = ["--porcelain=v2", "-z", "--branch", "--no-renames", "--no-ahead-behind"];
        let rest = ["--untracked-files=all", "--ignore-submodules"];
        let listing = git(top, &[&["status"][..], &options, &rest].concat())?;
        let mut status = Self { commit: String::new(), files: Vec::new() };
        for record in listing.split(|&byte| byte == 0).filter_map(|it| str::from_utf8(it).ok()) {
            let field = |count: usize, index: usize| record.splitn(count, ' ').nth(index);
            let (path, object) = match record.split(' ').next()? {
                "#" if field(3, 1) == Some("branch.oid") => {
                    field(3, 2)?.clone_into(&mut status.commit);
                    continue;
                }
                "1" => (field(9, 8)?, field(9, 6)),
                // In a conflict, the second stage is ours.
                "u" => (field(11, 10)?, field(11, 8)),
                "?" => (field(2, 1)?, None),
                _ => continue,
            };
            let object = object.filter(|id| id.bytes().any(|digit| digit != b'0'));
            let path = Some(top.join(path)).filter(|path| is_code(path));
            status.files.extend(path.map(|path| (path, object.map(str::to_owned))));
        }
        (status.files.len() <= MAX_FILES).then_some(status)
    }
}

/// It takes no lock and runs no file monitor, so it cannot get in the way of the agent's own git.
fn git(top: &Path, arguments: &[&str]) -> Option<Vec<u8>> {
    let mut git = Command::new("git");
    git.args(["--no-optional-locks", "-c", "core.fsmonitor="]).args(arguments).current_dir(top);
    let output = git.stdin(Stdio::null()).output().ok()?;
    output.status.success().then_some(output.stdout)
}
