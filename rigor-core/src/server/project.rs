//! Where a server's tools may work, when nobody has named a root.

use std::path::{Path, PathBuf};
use std::{env, io};

use crate::Root;

/// The names of the files that mark a project's top, beside `.git`.
pub(crate) type Markers = &'static [&'static str];

/// The root of a server, before any call has added to it.
#[derive(Default)]
pub(crate) enum Confinement {
    /// Every call has this root and no other.
    Fixed(Root),
    /// The project. The client's roots and the paths that the server was started with join it.
    Project(Root, Markers),
    #[default]
    None,
}

impl Confinement {
    /// The project of the working directory, and those whose marker is among `given`, as in
    /// `--config /work/shop/.tool.yml`.
    pub(crate) fn project<'a>(
        markers: Markers,
        given: impl Iterator<Item = &'a Path>,
    ) -> io::Result<Self> {
        let is_marker = |file: &&Path| markers.iter().any(|name| file.ends_with(name));
        let named = given.filter(|file| file.is_absolute()).filter(is_marker);
        let named = named.filter_map(|file| file.parent()?.canonicalize().ok());
        let starts = [Path::new(".").canonicalize()?].into_iter().chain(named);
        let tops = starts.filter_map(|start| top(&start, markers));
        Ok(Self::Project(tops.fold(Root::empty(), |root, top| root.with_project(&top)), markers))
    }

    /// The working directory alone.
    #[cfg(feature = "http")]
    pub(crate) fn working_directory() -> io::Result<Self> {
        let here = Path::new(".").canonicalize()?;
        Ok(Self::Fixed(if holds_home(&here) { Root::empty() } else { Root::new(&here)? }))
    }

    pub(super) fn root(&self) -> Root {
        match self {
            Self::Fixed(root) | Self::Project(root, _) => root.clone(),
            Self::None => Root::default(),
        }
    }

    pub(super) fn can_grow(&self) -> bool {
        matches!(self, Self::Project(..))
    }

    /// Whether only the client can say where the project is.
    pub(super) fn lacks_project(&self) -> bool {
        matches!(self, Self::Project(root, _) if root.folder().is_none())
    }

    /// The root of a call whose client has named its own. A server with no project takes that of
    /// the first, and moves there.
    pub(super) fn with_client_roots(&self, folders: &[PathBuf]) -> io::Result<Root> {
        let Self::Project(root, markers) = self else { return Ok(self.root()) };
        let real = folders.iter().filter_map(|folder| folder.canonicalize().ok());
        let real: Vec<_> = real.collect();
        let mut root = root.clone();
        if let Some(first) = real.iter().find(|it| it.is_dir()).filter(|_| self.lacks_project()) {
            env::set_current_dir(first)?;
            root = root.with_project(top(first, markers).as_ref().unwrap_or(first));
        }
        Ok(real.iter().fold(root, |root, folder| root.with_project(folder)))
    }
}

/// Whether the real path `folder` is `/`, the home folder or one above it. A client that has no
/// project starts its servers in such a folder.
pub(super) fn holds_home(folder: &Path) -> bool {
    folder.parent().is_none() || home().is_some_and(|home| home.starts_with(folder))
}

/// The outermost of the nearest folders with each marker, else `start`. Many people keep a `.git`
/// or a config in their home folder, which does not make that a project.
fn top(start: &Path, markers: Markers) -> Option<PathBuf> {
    let home = home();
    let can_be_marked =
        |folder: &&Path| folder.parent().is_some() && Some(*folder) != home.as_deref();
    let nearest = |marker: &&str| {
        start.ancestors().take_while(can_be_marked).find(|folder| folder.join(marker).exists())
    };
    let marked = [".git"].iter().chain(markers).filter_map(nearest).min();
    marked.or((!holds_home(start)).then_some(start)).map(Path::to_owned)
}

fn home() -> Option<PathBuf> {
    env::home_dir()?.canonicalize().ok()
}
