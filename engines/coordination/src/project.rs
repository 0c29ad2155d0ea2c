//! Where a project and its store are, and what a path or pattern means in it.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rigor_core::Root;

use crate::glob::{self, Glob};
use crate::limits::{self, MAX_PATH_BYTES, MAX_PATTERNS};
use crate::scope::Claim;
use crate::worktree::{self, Checkout, Worktree};
use crate::{CoordinationError, Result, git};

const STORE: &str = "coordination.db";

pub(crate) struct Project {
    /// What stored paths count from: the top of the work tree, so that they mean the same in each.
    pub(crate) top: PathBuf,
    /// What given paths count from.
    pub(crate) base: PathBuf,
    /// Whether the caller has named `base`, or it is merely the working directory.
    pub(crate) is_named: bool,
    /// No given path may lead out of this.
    fence: PathBuf,
    bounds: Root,
    pub(crate) store: PathBuf,
    pub(crate) worktree: Option<Worktree>,
}

impl Project {
    pub(crate) fn locate(bounds: &Root, folder: Option<&Path>) -> Result<Self> {
        let given = folder.unwrap_or(Path::new("."));
        bounds.check(given)?;
        let base = given
            .canonicalize()
            .and_then(|it| if it.is_dir() { Ok(it) } else { Err(ErrorKind::NotADirectory.into()) })
            .map_err(|cause| CoordinationError::ProjectNotFound { path: given.into(), cause })?;
        let worktree = Worktree::around(&base);
        let store = match &worktree {
            Some(worktree) => worktree.shared.join("rigor").join(STORE),
            None => base.join(".rigor").join(STORE),
        };
        bounds.check(&store)?;
        let top = worktree.as_ref().map_or(&base, |it| &it.top).clone();
        let is_named = folder.is_some();
        let fence = if is_named { base.clone() } else { top.clone() };
        Ok(Self { top, base, is_named, fence, bounds: bounds.clone(), store, worktree })
    }

    /// The same project in another worktree of its repository.
    pub(crate) fn twin_in(&self, worktree: &Worktree) -> Result<Self> {
        let twin = self.base.strip_prefix(&self.top).map(|below| worktree.top.join(below));
        let folder = twin.ok().filter(|it| it.is_dir()).unwrap_or_else(|| worktree.top.clone());
        Ok(Self { fence: worktree.top.clone(), ..Self::locate(&self.bounds, Some(&folder))? })
    }

    pub(crate) fn holds(&self, absolute: &Path) -> bool {
        absolute.starts_with(&self.fence)
    }

    pub(crate) fn worktree_name(&self) -> &str {
        self.worktree.as_ref().map_or(worktree::MAIN, |it| &it.name)
    }

    /// Whether this is the name of another worktree, which has not been removed.
    pub(crate) fn is_other_worktree(&self, name: &str) -> bool {
        self.worktree.as_ref().is_some_and(|own| own.name != name && own.knows(name))
    }

    /// The worktrees of its repository, or why git cannot list them.
    pub(crate) fn checkouts(&self) -> std::result::Result<Vec<Checkout>, String> {
        self.worktree.as_ref().ok_or("the project is not in a git repository")?.checkouts()
    }

    /// The commit that is checked out.
    pub(crate) fn head(&self) -> Option<String> {
        git::head(&self.worktree.as_ref()?.top)
    }

    /// What these globs, files and folders cover, without repeats.
    pub(crate) fn claims(&self, what: &'static str, patterns: &[String]) -> Result<Vec<Claim>> {
        limits::at_most(what, patterns.len(), MAX_PATTERNS, "patterns")?;
        let mut claims: Vec<Claim> = Vec::new();
        for pattern in patterns {
            let claim = self.claim(pattern)?;
            if !claims.iter().any(|earlier| earlier.glob == claim.glob) {
                claims.push(claim);
            }
        }
        Ok(claims)
    }

    fn claim(&self, written: &str) -> Result<Claim> {
        let invalid = |problem| CoordinationError::InvalidGlob { pattern: written.into(), problem };
        if written.starts_with('!') {
            return Err(invalid("a scope cannot leave paths out with `!`".into()));
        }
        let path = self.path(written)?;
        // `app/[id]` is that folder if there is one, and else a class of characters.
        let known = Path::new(&path).ancestors().find(|part| self.top.join(part).exists());
        let (known, rest) = path.split_at(known.map_or(0, |known| known.as_os_str().len()));
        let glob = glob::escape(known) + rest;
        let is_folder = written.ends_with('/') || self.top.join(&path).is_dir();
        let may_be_folder =
            !rest.is_empty() && glob::is_literal(rest) && Path::new(&path).extension().is_none();
        let claim = match path.as_str() {
            "" => Claim::new("**".into(), "**".into()),
            _ if is_folder => Claim::new(path + "/**", glob + "/**"),
            _ if may_be_folder => Claim::new(path, glob + "{,/**}"),
            _ => Claim::new(path, glob),
        };
        Glob::new(&claim.glob).map_err(invalid)?;
        Ok(claim)
    }

    /// A given path as it is stored: from the top, with single slashes and no `.` or `..`.
    pub(crate) fn path(&self, written: &str) -> Result<String> {
        limits::filled("a path", written)?;
        limits::at_most("a path", written.len(), MAX_PATH_BYTES, "bytes")?;
        let mut absolute = PathBuf::new();
        for part in self.base.join(written).components() {
            match part {
                std::path::Component::ParentDir => _ = absolute.pop(),
                _ => absolute.push(part),
            }
        }
        // An absolute path may reach the project through a link, as `/tmp` is on macOS.
        let resolved = |part: &Path| {
            let real = part.canonicalize().ok()?.join(absolute.strip_prefix(part).ok()?);
            real.starts_with(&self.fence).then_some(real)
        };
        let inside = match absolute.starts_with(&self.fence) {
            true => Some(absolute.clone()),
            false => absolute.ancestors().find_map(resolved),
        };
        let relative = inside.as_ref().and_then(|path| path.strip_prefix(&self.top).ok());
        let relative = relative.filter(|_| !written.starts_with("~/")).ok_or_else(|| {
            CoordinationError::OutsideProject {
                pattern: written.into(),
                project: self.fence.clone(),
            }
        })?;
        Ok(relative.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/"))
    }
}
