//! The folders in which a program runs. They can be put back as they were, and read.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use tempfile::TempDir;

const WORK: &str = "work";
const HOME: &str = "home";
const TEMPORARY: &str = "tmp";

/// The variables that say where a user's files go, with the place of each in the scratch folder.
const VARIABLES: [(&str, &str); 11] = [
    ("HOME", HOME),
    ("USERPROFILE", HOME),
    ("APPDATA", "home/AppData/Roaming"),
    ("LOCALAPPDATA", "home/AppData/Local"),
    ("XDG_CACHE_HOME", "home/.cache"),
    ("XDG_CONFIG_HOME", "home/.config"),
    ("XDG_DATA_HOME", "home/.local/share"),
    ("XDG_STATE_HOME", "home/.local/state"),
    ("TMPDIR", TEMPORARY),
    ("TMP", TEMPORARY),
    ("TEMP", TEMPORARY),
];

/// A working, a home and a temporary folder. Every run has the same paths, since results and plans
/// may show them.
pub(super) struct Scratch {
    original: Files,
    top: PathBuf,
    _removal: TempDir,
}

/// By path from the top of the scratch folder. Parents sort before their children.
#[derive(Default)]
pub(super) struct Files(BTreeMap<PathBuf, Node>);

#[derive(PartialEq)]
enum Node {
    Folder,
    File {
        contents: Vec<u8>,
        permissions: Permissions,
        modified: SystemTime,
    },
    /// Such as a socket, or a link to nothing.
    Special,
}

impl Scratch {
    pub(super) fn of(work: &Path, home: Option<&Path>) -> io::Result<Self> {
        let mut original =
            Files([WORK, HOME, TEMPORARY].map(|it| (it.into(), Node::Folder)).into());
        original.add(work, WORK.as_ref())?;
        home.map(|home| original.add(home, HOME.as_ref())).transpose()?;
        original.0.retain(|_, node| *node != Node::Special);

        let folder = TempDir::new()?;
        // A program sees its working directory without links, and on Windows without a `\\?\`.
        let top = if cfg!(unix) { folder.path().canonicalize()? } else { folder.path().to_owned() };
        let mut scratch = Self { original, top: top.join("scratch"), _removal: folder };
        // This file system may keep coarser times than the template's does.
        scratch.reset()?;
        scratch.original = scratch.files()?;
        Ok(scratch)
    }

    /// Has `command` start in fresh copies of the templates.
    pub(super) fn prepare(&self, command: &mut Command) -> io::Result<()> {
        command.current_dir(self.top.join(WORK));
        command.envs(VARIABLES.map(|(name, place)| (name, self.top.join(place))));
        self.reset()
    }

    pub(super) fn files(&self) -> io::Result<Files> {
        let mut files = Files::default();
        files.add(&self.top, Path::new(""))?;
        Ok(files)
    }

    pub(super) fn original(&self) -> &Files {
        &self.original
    }

    /// What [`Files`] calls a path that the program has named, unless it lies elsewhere.
    pub(super) fn locate(&self, path: &Path) -> Option<PathBuf> {
        let mut absolute = PathBuf::new();
        for part in self.top.join(WORK).join(path).components() {
            match part {
                Component::ParentDir => _ = absolute.pop(),
                _ => absolute.push(part),
            }
        }
        absolute.strip_prefix(&self.top).ok().map(Path::to_owned)
    }

    fn reset(&self) -> io::Result<()> {
        if self.top.exists() {
            fs::remove_dir_all(&self.top)?;
        }
        for (path, node) in &self.original.0 {
            let path = self.top.join(path);
            if let Node::File { contents, permissions, modified } = node {
                let mut file = File::create_new(path)?;
                file.write_all(contents)?;
                file.set_modified(*modified)?;
                file.set_permissions(permissions.clone())?;
            } else {
                fs::create_dir_all(path)?;
            }
        }
        Ok(())
    }
}

impl Files {
    /// The paths that are not as in `earlier`, if only by their times. Files come before folders.
    pub(super) fn touched_since<'a>(&'a self, earlier: &'a Self) -> Vec<&'a Path> {
        let paths: BTreeSet<_> = self.0.keys().chain(earlier.0.keys()).collect();
        let touched = paths.into_iter().filter(|&path| self.0.get(path) != earlier.0.get(path));
        let mut touched: Vec<_> = touched.map(PathBuf::as_path).collect();
        touched.sort_by_key(|path| self.is_folder(path) || earlier.is_folder(path));
        touched
    }

    /// Those of them that differ in more than their times, and are not temporary.
    pub(super) fn changed_since<'a>(&'a self, earlier: &'a Self) -> Vec<&'a Path> {
        let mut changed = self.touched_since(earlier);
        changed.retain(|path| !path.starts_with(TEMPORARY) && !self.is_like(earlier, path));
        changed
    }

    /// A path in the working folder that the two do not have alike.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        self.changed_since(other).into_iter().find(|path| path.starts_with(WORK)).map(shown)
    }

    pub(super) fn contents(&self, path: &Path) -> Option<&[u8]> {
        match self.0.get(path)? {
            Node::File { contents, .. } => Some(contents),
            _ => None,
        }
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.0.get(path) == Some(&Node::Folder)
    }

    fn is_like(&self, other: &Self, path: &Path) -> bool {
        match (self.0.get(path), other.0.get(path)) {
            (
                Some(Node::File { permissions, .. }),
                Some(Node::File { permissions: others, .. }),
            ) => permissions == others && self.contents(path) == other.contents(path),
            (own, others) => own == others,
        }
    }

    /// Adds all that `folder` holds, as if it were at `place`.
    fn add(&mut self, folder: &Path, place: &Path) -> io::Result<()> {
        let at = |path: &Path, error: io::Error| {
            io::Error::new(error.kind(), format!("{}: {error}", path.display()))
        };
        for entry in fs::read_dir(folder).map_err(|error| at(folder, error))? {
            let entry = entry?;
            let (path, place) = (entry.path(), place.join(entry.file_name()));
            let node = match fs::metadata(&path) {
                Ok(metadata) if metadata.is_dir() => {
                    self.add(&path, &place)?;
                    Node::Folder
                }
                Ok(metadata) if metadata.is_file() => Node::File {
                    contents: fs::read(&path).map_err(|error| at(&path, error))?,
                    permissions: metadata.permissions(),
                    modified: metadata.modified()?,
                },
                _ => Node::Special,
            };
            self.0.insert(place, node);
        }
        Ok(())
    }
}

/// A path of [`Files`] as the program's author knows it.
pub(super) fn shown(path: &Path) -> String {
    let below =
        |folder: &str, name: &str| Some(Path::new(name).join(path.strip_prefix(folder).ok()?));
    let known =
        below(WORK, "").or_else(|| below(HOME, "~")).or_else(|| below(TEMPORARY, "$TMPDIR"));
    known.unwrap_or_else(|| Path::new("..").join(path)).display().to_string()
}
