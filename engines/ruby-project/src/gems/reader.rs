//! Reads the files that say which gems there are and where, and keeps what was wrong with them.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::path::Path;

use rigor_core::Root;

use crate::files::{self, Trail};

pub(super) struct Reader<'a> {
    /// Faults name their files from here.
    pub(super) root: &'a Path,
    pub(super) bounds: &'a Root,
    pub(super) trail: &'a mut Trail,
    /// Each says what is wrong, and what to do. None quotes its file, which may hold passwords.
    pub(super) faults: Vec<String>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(root: &'a Path, bounds: &'a Root, trail: &'a mut Trail) -> Self {
        Self { root, bounds, trail, faults: Vec::new() }
    }

    /// `None` if there is no such file or, with a fault, if it cannot be read.
    pub(super) fn text(&mut self, file: &Path) -> Option<String> {
        self.text_within(file, self.bounds)
    }

    pub(super) fn text_within(&mut self, file: &Path, bounds: &Root) -> Option<String> {
        self.trail.file(file);
        let read = match bounds.contains(file) {
            true => files::read_text(file),
            false if file.is_symlink() => Err(io::Error::other("it leads out of the project")),
            false => return None,
        };
        match read {
            Ok(text) => return Some(text),
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
            Err(cause) => self.fault(file, format_args!("cannot be read: {cause}")),
        }
        None
    }

    /// `problem` goes on from the file's name.
    pub(super) fn fault(&mut self, file: &Path, problem: impl Display) {
        let fault = format!("{} {problem}", files::shown(file, self.root));
        if !self.faults.contains(&fault) {
            self.faults.push(fault);
        }
    }
}
