//! Keeps a server's paths inside one folder.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::Explain;

/// As many links as Linux follows in one path.
const MAX_LINKS: u32 = 40;

/// The folder that `mcp --root` confines a verb to. The default confines nothing.
///
/// The framework checks path arguments and the files of a plan. A verb checks the paths that it
/// finds for itself: in a config, say, or while it walks a folder.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Root(Option<Arc<Path>>);

/// Why a [`Root`] refused a path.
#[derive(Debug, thiserror::Error, Explain)]
#[non_exhaustive]
pub enum RootError {
    /// The server is confined to one folder, and a path leads out of it, by its name or by a link.
    #[error("{} is outside the server's root", .0.display())]
    #[explain(code = "outside_root")]
    #[explain(hint = "Use a path inside the root, or start the server with a wider --root.")]
    Outside(PathBuf),
}

impl Root {
    /// Confines to `folder`, which must exist.
    pub fn new(folder: &Path) -> io::Result<Self> {
        let real = folder.canonicalize()?;
        if !real.is_dir() {
            return Err(ErrorKind::NotADirectory.into());
        }
        Ok(Self(Some(real.into())))
    }

    /// The folder, with its links resolved. `None` if nothing is confined.
    pub fn folder(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    /// Whether `path`, which need not exist, lies inside once its links are followed. A relative
    /// path counts from the working directory.
    pub fn contains(&self, path: &Path) -> bool {
        let Some(root) = self.folder() else {
            return true;
        };
        let leads_inside = |path: &Path| {
            let mut walk = Walk { root, at: PathBuf::new(), links: 0 };
            walk.follow(path).is_some() && walk.at.starts_with(root)
        };
        // After a link, `..` means one thing to the system, and another to a verb that tidies paths.
        std::path::absolute(Path::new(".").join(path)).is_ok_and(|path| {
            let climbs = path.components().any(|part| part == Component::ParentDir);
            leads_inside(&path) && (!climbs || leads_inside(&tidied(&path)))
        })
    }

    /// Fails unless the root [contains](Self::contains) `path`.
    pub fn check(&self, path: &Path) -> Result<(), RootError> {
        if self.contains(path) { Ok(()) } else { Err(RootError::Outside(path.to_owned())) }
    }
}

/// Resolves a path as the system does. Unlike `canonicalize`, it goes on past what does not exist
/// yet, and so sees where a dangling link points.
struct Walk<'a> {
    root: &'a Path,
    at: PathBuf,
    links: u32,
}

impl Walk<'_> {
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
        if !self.at.starts_with(self.root) {
            // This mends the spelling where case does not count. It fails for a folder that a verb
            // would have to make on its way back in.
            self.at = self.at.canonicalize().ok()?;
        }
        Some(())
    }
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
