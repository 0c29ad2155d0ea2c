//! Keeps a server's paths inside some folders.

mod worktrees;

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::Explain;

/// As many links as Linux follows in one path.
const MAX_LINKS: u32 = 40;

/// The folders that a server confines a verb to. The default confines nothing.
///
/// The framework checks path arguments and the files of a plan. A verb checks the paths that it
/// finds for itself: in a config, say, or while it walks a folder.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Root(Option<Arc<Bounds>>);

/// All paths are absolute, with their links resolved.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Bounds {
    /// Folders, and single files.
    places: Vec<PathBuf>,
    /// Git folders. Their work trees come and go, so those are looked up when they are needed.
    repositories: Vec<PathBuf>,
}

/// Why a [`Root`] refused a path.
#[derive(Debug, thiserror::Error, Explain)]
#[non_exhaustive]
pub enum RootError {
    /// A path leads out of the server's root, by its name or by a link.
    ///
    /// The root is the project in which the server was started, its git worktrees and the client's
    /// roots, unless `--root` names other folders. `/` and the home folder are no project.
    #[error("{} is outside the server's root", .0.display())]
    #[explain(code = "outside_root")]
    #[explain(
        hint = "Use a path inside the project, or have the user start the server with --root DIR \
                for each folder that it may use."
    )]
    Outside(PathBuf),
}

impl Root {
    /// Confines to `folder`, which must exist.
    pub fn new(folder: &Path) -> io::Result<Self> {
        let real = folder.canonicalize()?;
        if !real.is_dir() {
            return Err(ErrorKind::NotADirectory.into());
        }
        Ok(Self::empty().with(&real))
    }

    /// A root that holds nothing.
    pub fn empty() -> Self {
        Self(Some(Arc::default()))
    }

    /// This root and the file or folder at `path`, which need not exist.
    #[must_use]
    pub fn with(mut self, path: &Path) -> Self {
        if let (Some(bounds), Some(real)) = (&mut self.0, resolved(path))
            && !bounds.places.iter().any(|place| real.starts_with(place))
        {
            Arc::make_mut(bounds).places.push(real);
        }
        self
    }

    /// This root and the folder `top`. If that is the top of a git work tree, then also the
    /// repository and its other work trees.
    #[must_use]
    pub fn with_project(mut self, top: &Path) -> Self {
        if let (Some(bounds), Some(repository)) = (&mut self.0, worktrees::repository(top))
            && !bounds.repositories.contains(&repository)
        {
            Arc::make_mut(bounds).repositories.push(repository);
        }
        self.with(top)
    }

    /// The first folder, with its links resolved. `None` if nothing is confined, or nothing is held.
    pub fn folder(&self) -> Option<&Path> {
        self.0.as_ref()?.places.first().map(PathBuf::as_path)
    }

    /// Whether `path`, which need not exist, lies inside once its links are followed. A relative
    /// path counts from the working directory.
    pub fn contains(&self, path: &Path) -> bool {
        let Some(bounds) = &self.0 else {
            return true;
        };
        // After a link, `..` means one thing to the system, and another to a verb that tidies paths.
        absolute(path).is_some_and(|path| {
            let climbs = path.components().any(|part| part == Component::ParentDir);
            bounds.hold(&path) && (!climbs || bounds.hold(&tidied(&path)))
        })
    }

    /// Whether the file at `path` may be replaced or removed. A link that lies outside may point
    /// inside, and it is the link that would be removed.
    pub fn contains_entry(&self, path: &Path) -> bool {
        let is_place = |folder: &Path| {
            let entry = resolved(folder).zip(path.file_name()).map(|(it, name)| it.join(name));
            self.0.as_ref().zip(entry).is_some_and(|(bounds, it)| bounds.places.contains(&it))
        };
        self.contains(path) && path.parent().is_none_or(|it| self.contains(it) || is_place(it))
    }

    /// Fails unless the root [contains](Self::contains) `path`.
    pub fn check(&self, path: &Path) -> Result<(), RootError> {
        if self.contains(path) { Ok(()) } else { Err(RootError::Outside(path.to_owned())) }
    }
}

impl Bounds {
    fn hold(&self, path: &Path) -> bool {
        let leads_into = |root: &Path| Walk::to(path, root).is_some_and(|it| it.starts_with(root));
        self.places.iter().chain(&self.repositories).any(|place| leads_into(place))
            || self.repositories.iter().flat_map(|it| worktrees::of(it)).any(|it| leads_into(&it))
    }
}

/// Resolves a path as the system does. Unlike `canonicalize`, it goes on past what does not exist
/// yet, and so sees where a dangling link points.
struct Walk<'a> {
    root: &'a Path,
    at: PathBuf,
    links: u32,
}

impl<'a> Walk<'a> {
    fn to(path: &Path, root: &'a Path) -> Option<PathBuf> {
        let mut walk = Self { root, at: PathBuf::new(), links: 0 };
        walk.follow(path).map(|()| walk.at)
    }

    fn follow(&mut self, path: &Path) -> Option<()> {
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => _ = self.at.pop(),
                Component::Prefix(_) => self.at.push(part),
                Component::RootDir | Component::Normal(_) => self.enter(part)?,
            }
        }
        Some(())
    }

    fn enter(&mut self, name: Component<'_>) -> Option<()> {
        self.at.push(name);
        if let Ok(target) = self.at.read_link() {
            self.links += 1;
            self.at.pop();
            return (self.links <= MAX_LINKS).then(|| self.follow(&target))?;
        }
        if !self.at.starts_with(self.root) && !self.root.starts_with(&self.at) {
            // This mends the spelling where case does not count. It fails for a folder that a verb
            // would have to make on its way back in.
            self.at = self.at.canonicalize().ok()?;
        }
        Some(())
    }
}

fn absolute(path: &Path) -> Option<PathBuf> {
    std::path::absolute(Path::new(".").join(path)).ok()
}

/// `path` with its links resolved, as far as it exists.
fn resolved(path: &Path) -> Option<PathBuf> {
    let path = absolute(path)?;
    path.ancestors().find_map(|existing| {
        let mut real = existing.canonicalize().ok()?;
        real.extend(path.strip_prefix(existing).ok()?);
        Some(real)
    })
}

fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    tidy
}
