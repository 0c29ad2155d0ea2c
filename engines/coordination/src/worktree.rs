//! A repository's worktrees, by the files of gitrepository-layout(5).

use std::fs;
use std::path::{Path, PathBuf};

use crate::git;

/// The name of the worktree that holds the repository itself.
pub(crate) const MAIN: &str = "";

pub(crate) struct Worktree {
    pub(crate) top: PathBuf,
    /// As git knows it. Unlike its path, this stays when it is moved, or mounted in a container.
    pub(crate) name: String,
    /// The git folder that all worktrees share.
    pub(crate) shared: PathBuf,
}

/// A worktree, with what it has checked out.
pub(crate) struct Checkout {
    pub(crate) worktree: Worktree,
    /// `None` before its first commit.
    pub(crate) head: Option<String>,
    pub(crate) branch: Option<String>,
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

    /// The commits that are being merged in. There are none unless a merge is under way.
    pub(crate) fn merge_heads(&self) -> Vec<String> {
        let own = if self.name == MAIN { self.shared.clone() } else { self.record_of(&self.name) };
        let heads = fs::read_to_string(own.join("MERGE_HEAD")).unwrap_or_default();
        heads.lines().map(str::to_owned).collect()
    }

    /// Each worktree of the repository that can be seen from here.
    pub(crate) fn checkouts(&self) -> Result<Vec<Checkout>, String> {
        let listing = git::worktrees(&self.top)?;
        let checkout = |(position, record): (usize, &str)| {
            let field = |label| record.lines().find_map(|line| line.strip_prefix(label));
            // The main one comes first. For a submodule, git gives its git folder as its path.
            let top = match (position, self.name.as_str()) {
                (0, MAIN) => self.top.clone(),
                _ => Path::new(field("worktree ")?).canonicalize().ok()?,
            };
            let worktree =
                Self::around(&top).filter(|it| it.top == top && it.shared == self.shared)?;
            let head = field("HEAD ").filter(|id| id.contains(|digit| digit != '0'));
            let branch = field("branch refs/heads/");
            Some(Checkout { worktree, head: head.map(Into::into), branch: branch.map(Into::into) })
        };
        Ok(listing.split_terminator("\n\n").enumerate().filter_map(checkout).collect())
    }

    pub(crate) fn is_sibling_of(&self, other: &Self) -> bool {
        self.shared == other.shared && self.name != other.name
    }

    fn record_of(&self, name: &str) -> PathBuf {
        self.shared.join("worktrees").join(name)
    }
}
