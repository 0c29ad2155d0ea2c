//! A repository's worktrees, by the files of gitrepository-layout(5).

use std::fs;
use std::path::{Path, PathBuf};

/// The name of the worktree that holds the repository itself.
pub(crate) const MAIN: &str = "";

pub(crate) struct Worktree {
    pub(crate) top: PathBuf,
    /// As git knows it. Unlike its path, this stays when it is moved, or mounted in a container.
    pub(crate) name: String,
    /// The git folder that all worktrees share.
    pub(crate) shared: PathBuf,
}

impl Worktree {
    /// The one in which the absolute `path` lies.
    pub(crate) fn around(path: &Path) -> Option<Self> {
        let top = path.ancestors().find(|folder| folder.join(".git").exists())?.to_owned();
        let (mut folder, mut name) = (top.join(".git"), MAIN.to_owned());
        if let Ok(link) = fs::read_to_string(&folder) {
            folder = top.join(link.trim_start_matches("gitdir:").trim());
        }
        if let Ok(common) = fs::read_to_string(folder.join("commondir")) {
            name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
            folder.push(common.trim());
        }
        Some(Self { top, name, shared: folder.canonicalize().unwrap_or(folder) })
    }

    /// Whether the repository still has a worktree of this name.
    pub(crate) fn knows(&self, name: &str) -> bool {
        name == MAIN || self.record_of(name).exists()
    }

    /// The linked worktree of this name, if it can be seen from here.
    pub(crate) fn linked(&self, name: &str) -> Option<Self> {
        let record = self.record_of(name);
        let link = fs::read_to_string(record.join("gitdir")).ok()?;
        Self::around(record.join(link.trim()).canonicalize().ok()?.parent()?)
    }

    pub(crate) fn is_sibling_of(&self, other: &Self) -> bool {
        self.shared == other.shared && self.name != other.name
    }

    fn record_of(&self, name: &str) -> PathBuf {
        self.shared.join("worktrees").join(name)
    }
}
