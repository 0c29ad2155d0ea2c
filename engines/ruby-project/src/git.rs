//! Reads a commit through git's plumbing, which runs no hook or filter and writes nothing.

use std::io::{BufRead, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{io, thread};

use crate::{ProjectError, Result};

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
        let object = tree.git(&["rev-parse", "--verify", "--end-of-options", revision], b"")?;
        let object = String::from_utf8_lossy(&object);
        let listing = tree.git(&["ls-tree", "-r", "-z", "--end-of-options", object.trim()], b"")?;
        let entry = |record: &str| {
            let (head, path) = record.split_once('\t')?;
            let (path, object) = (path.to_owned(), head.rsplit(' ').next()?.to_owned());
            Some(TreeEntry { path, is_file: head.starts_with("100"), object })
        };
        tree.entries = String::from_utf8_lossy(&listing).split('\0').filter_map(entry).collect();
        Ok(tree)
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

    fn git(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let run = || {
            let mut child = Command::new("git")
                .args(arguments)
                .current_dir(self.folder)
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
        };
        let output =
            run().map_err(|cause: io::Error| self.failure(format!("cannot run git: {cause}")))?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            let said = said.lines().next().unwrap_or_default().trim_start_matches("fatal: ");
            return Err(self.failure(format!("git says: {said}")));
        }
        Ok(output.stdout)
    }

    fn failure(&self, problem: String) -> ProjectError {
        ProjectError::RevisionUnreadable { revision: self.revision.to_owned(), problem }
    }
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
