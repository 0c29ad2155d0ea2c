//! Reads a commit through git's plumbing, which runs no hook or filter and writes nothing.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::{BufRead, Read, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::{io, thread};

use crate::{ProjectError, Result, files};

/// Git sets these for a hook. They would make it take the project's folder for the repository's top.
const HOOK_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

/// A file monitor is a hook, and the verdict must not depend on the user's own ignore file.
const OPTIONS: [&str; 5] =
    ["-c", "core.fsmonitor=", "-c", "core.excludesFile=", "--literal-pathspecs"];

/// What a commit has under one folder.
pub(crate) struct Tree<'a> {
    folder: &'a Path,
    revision: &'a str,
    pub(crate) entries: Vec<TreeEntry>,
}

pub(crate) struct TreeEntry {
    /// Relative to the folder.
    pub(crate) path: String,
    /// False for a link or a submodule, whose text the commit does not hold.
    pub(crate) is_file: bool,
    object: String,
}

impl<'a> Tree<'a> {
    pub(crate) fn list(folder: &'a Path, revision: &'a str) -> Result<Self> {
        let mut tree = Self { folder, revision, entries: Vec::new() };
        let commit = format!("{revision}^{{commit}}");
        let object =
            tree.git(&["rev-parse", "--verify", "--quiet", "--end-of-options", &commit], b"")?;
        let object = String::from_utf8_lossy(&object);
        let listing = tree.git(&["ls-tree", "-r", "-z", "--end-of-options", object.trim()], b"")?;
        let entry = |record: &str| {
            let (head, path) = record.split_once('\t')?;
            let (path, object) = (path.to_owned(), head.rsplit(' ').next()?.to_owned());
            Some(TreeEntry { path, is_file: head.starts_with("100"), object })
        };
        tree.entries = files::escaped(&listing).split('\0').filter_map(entry).collect();
        Ok(tree)
    }

    /// Files that git is told not to track, among them all such of `paths`.
    ///
    /// There are none if the commit has nothing in the folder.
    pub(crate) fn ignored<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Result<Vec<String>> {
        // The paths themselves might not fit on a command line.
        let tops: BTreeSet<_> = paths.filter_map(|path| path.split('/').next()).collect();
        // A project that is ignored whole must not pass as unchanged.
        if tops.is_empty() || self.entries.is_empty() {
            return Ok(Vec::new());
        }
        let command = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"];
        let arguments: Vec<_> = command.into_iter().chain(tops).map(files::unslashed).collect();
        let listing = self.git(&arguments, b"")?;
        Ok(files::escaped(&listing).split_terminator('\0').map(str::to_owned).collect())
    }

    /// The contents of each of `files`.
    pub(crate) fn read(&self, files: &[&TreeEntry]) -> Result<Vec<Vec<u8>>> {
        let names: String = files.iter().flat_map(|file| [&file.object, "\n"]).collect();
        let output = self.git(&["cat-file", "--batch=%(objectsize)"], names.as_bytes())?;
        let mut output = output.as_slice();
        let contents = files.iter().map(|file| {
            next_object(&mut output)
                .ok_or_else(|| self.failure(format!("the repository lacks {}", file.path)))
        });
        contents.collect()
    }

    fn git(&self, arguments: &[impl AsRef<OsStr>], input: &[u8]) -> Result<Vec<u8>> {
        let output = run(self.folder, arguments, input)
            .map_err(|cause| self.failure(format!("cannot run git: {cause}")))?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(self.failure(match said.lines().next() {
                Some(said) => format!("git says: {}", said.trim_start_matches("fatal: ")),
                // Only `rev-parse --quiet` fails without a word.
                None => "the repository has no such commit".to_owned(),
            }));
        }
        Ok(output.stdout)
    }

    fn failure(&self, problem: String) -> ProjectError {
        ProjectError::RevisionUnreadable { revision: self.revision.to_owned(), problem }
    }
}

/// The files that git tracks in a folder, relative to it. There are none outside a repository.
pub(crate) fn tracked(folder: &Path) -> Vec<String> {
    let listing = run(folder, &["ls-files", "-z"], b"").map(|it| it.stdout).unwrap_or_default();
    files::escaped(&listing).split_terminator('\0').map(str::to_owned).collect()
}

fn run(folder: &Path, arguments: &[impl AsRef<OsStr>], input: &[u8]) -> io::Result<Output> {
    let mut git = Command::new("git");
    for name in HOOK_VARIABLES {
        git.env_remove(name);
    }
    let mut child = git
        .args(OPTIONS)
        .args(arguments)
        .current_dir(folder)
        // A partial clone would fetch what it lacks, and store it.
        .env("GIT_NO_LAZY_FETCH", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let stdin = child.stdin.take();
    thread::scope(|scope| {
        // If git stops reading, its status says why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    })
}

/// Takes a line with a size, that many bytes, and a line break.
fn next_object(output: &mut &[u8]) -> Option<Vec<u8>> {
    let mut size = String::new();
    output.read_line(&mut size).ok()?;
    let mut bytes = vec![0; size.trim_end().parse::<usize>().ok()? + 1];
    output.read_exact(&mut bytes).ok()?;
    bytes.pop();
    Some(bytes)
}
