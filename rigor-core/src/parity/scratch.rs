//! A working directory that can be put back as it was, and read.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

/// Every run has the same path, since results and plans may show it.
pub(super) struct Scratch {
    template: PathBuf,
    original: Files,
    parent: TempDir,
}

/// By relative path: a file's contents, or None for a folder. Parents sort before their children.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Files(BTreeMap<PathBuf, Option<Vec<u8>>>);

impl Scratch {
    pub(super) fn of(template: &Path) -> io::Result<Self> {
        Ok(Self {
            template: template.to_owned(),
            original: Files::under(template)?,
            parent: TempDir::new()?,
        })
    }

    /// A fresh copy of the template.
    pub(super) fn reset(&self) -> io::Result<PathBuf> {
        let folder = self.parent.path().join("work");
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir(&folder)?;
        for (path, contents) in &self.original.0 {
            match contents {
                Some(_) => fs::copy(self.template.join(path), folder.join(path)).map(drop)?,
                None => fs::create_dir(folder.join(path))?,
            }
        }
        Ok(folder)
    }

    pub(super) fn original(&self) -> &Files {
        &self.original
    }
}

impl Files {
    pub(super) fn under(root: &Path) -> io::Result<Self> {
        let mut files = Self::default();
        files.add(root, Path::new("")).map_err(|error| {
            io::Error::new(error.kind(), format!("{}: {error}", root.display()))
        })?;
        Ok(files)
    }

    /// A path that the two do not have alike.
    pub(super) fn difference<'a>(&'a self, other: &'a Self) -> Option<&'a Path> {
        let mut paths = self.0.keys().chain(other.0.keys());
        let path = paths.find(|&path| self.0.get(path) != other.0.get(path))?;
        Some(path)
    }

    fn add(&mut self, root: &Path, folder: &Path) -> io::Result<()> {
        for entry in fs::read_dir(root.join(folder))? {
            let entry = entry?;
            let path = folder.join(entry.file_name());
            if entry.path().is_dir() {
                self.add(root, &path)?;
                self.0.insert(path, None);
            } else {
                self.0.insert(path, Some(fs::read(entry.path())?));
            }
        }
        Ok(())
    }
}
