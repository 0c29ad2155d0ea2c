//! Whether the files of the installed gems are as they were read.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::files::{self, Trail, Watch};

pub(super) struct Sources {
    files: Vec<PathBuf>,
    trail: Trail,
    /// Set up once the gems are used again, so that a single run never pays for it.
    watched: OnceCell<Option<Watched>>,
}

/// Gems have thousands of files, and are seldom edited.
struct Watched {
    watch: Watch,
    /// Where each link on the way to a file leads. Nothing tells that one now leads elsewhere.
    links: Vec<(PathBuf, PathBuf)>,
}

impl Sources {
    /// `trail` must have begun before the `files` were read.
    pub(super) fn new(files: Vec<PathBuf>, mut trail: Trail) -> Self {
        // A folder's stamp changes when it gains a file.
        let paths = files.iter().map(PathBuf::as_path).chain(folders(&files));
        paths.for_each(|path| trail.file(path));
        Self { files, trail, watched: OnceCell::new() }
    }

    pub(super) fn hold(&mut self) -> bool {
        if self.watched.get().and_then(Option::as_ref).is_some_and(Watched::was_quiet) {
            return true;
        }
        // A watch speaks only for the time after it began, so the look comes second.
        self.watched.get_or_init(|| Watched::start(&self.files));
        self.trail.holds()
    }
}

impl Watched {
    fn start(files: &[PathBuf]) -> Option<Self> {
        let folders = folders(files);
        let above: HashSet<_> = folders.iter().flat_map(|folder| folder.ancestors()).collect();
        let watch = Watch::new(files.len() + above.len())?;
        files.iter().for_each(|file| watch.file(file));
        for folder in &above {
            if folders.contains(folder) { watch.folder(folder) } else { watch.place(folder) }
        }
        let paths = above.into_iter().chain(files.iter().map(PathBuf::as_path));
        let links = paths.filter(|it| it.is_symlink()).map(|it| (it.to_owned(), files::real(it)));
        let links = links.collect();
        watch.is_whole().then_some(Self { watch, links })
    }

    fn was_quiet(&self) -> bool {
        self.watch.was_quiet() && self.links.iter().all(|(link, real)| files::real(link) == *real)
    }
}

fn folders(files: &[PathBuf]) -> HashSet<&Path> {
    files.iter().filter_map(|file| file.parent()).collect()
}
