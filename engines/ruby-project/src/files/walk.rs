//! Searches folders for source files.

use std::collections::{HashSet, VecDeque};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::GlobSet;
use ignore::WalkBuilder;
use rigor_core::Root;

use super::{Kind, Trail, is_script, real, slashed};

/// Folders of other people's code, which a search never enters.
pub(crate) const DEPENDENCY_FOLDERS: [&str; 2] = ["node_modules", "vendor/bundle"];

/// Searches folders under one set of rules.
#[derive(Debug, Clone)]
pub(crate) struct Walker {
    excluded: Arc<GlobSet>,
    honours_ignore_files: bool,
    bounds: Root,
}

/// A file that a search found.
#[derive(Debug, Clone)]
pub(crate) struct Found {
    /// The absolute path that the search reached it by.
    pub(crate) path: PathBuf,
    /// That path with its links resolved.
    pub(crate) real: PathBuf,
    /// Why this path, which may then be a folder, could not be searched.
    pub(crate) fault: Option<String>,
}

impl Walker {
    pub(crate) fn new(excluded: GlobSet, honours_ignore_files: bool, bounds: &Root) -> Self {
        Self { excluded: Arc::new(excluded), honours_ignore_files, bounds: bounds.clone() }
    }

    /// The files among those of the absolute paths `starts` that exist, and those of a `kind` under them.
    pub(crate) fn search(&self, starts: &[PathBuf], kind: Kind, trail: &mut Trail) -> Vec<Found> {
        let starts: Vec<_> = starts.iter().filter(|start| trail.exists(start)).cloned().collect();
        self.walk(&starts, &|path| kind.takes(path, is_script), trail)
    }

    /// Whether [`search`](Self::search) would find a file at `path`, ignore files and its first line aside.
    pub(crate) fn would_find(&self, folder: &Path, path: &Path, kind: Kind) -> bool {
        kind.takes(path, |_| true) && self.reaches(folder, path)
    }

    /// Whether `path` lies under `folder`, with nothing hidden or excluded on the way.
    pub(super) fn reaches(&self, folder: &Path, path: &Path) -> bool {
        let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
        let mut steps = path.ancestors().take_while(|step| *step != folder);
        path.starts_with(folder)
            && steps.all(|it| !it.file_name().is_some_and(is_hidden) && admits(&self.excluded, it))
    }

    /// The files among the absolute paths `starts`, and the `wanted` files in the folders among them.
    ///
    /// Links are followed last and each target once, so a file is found under its own name if it
    /// can be, and no arrangement of links makes the search repeat itself.
    pub(super) fn walk(
        &self,
        starts: &[PathBuf],
        wanted: &dyn Fn(&Path) -> bool,
        trail: &mut Trail,
    ) -> Vec<Found> {
        let (files, links, folders) = Default::default();
        let mut search = Search { files, links, folders, trail };
        for start in starts.iter().map(|start| Found::at(start)) {
            if !start.real.is_dir() || start.real != start.path {
                search.trail.file(&start.path);
            }
            if !self.bounds.contains(&start.path) {
                search.trail.outside.insert(start.path);
                continue;
            }
            if start.real.is_dir() {
                self.search_folder(&start, wanted, &mut search);
            } else {
                search.files.push(start);
            }
        }
        while let Some(link) = search.links.pop_front() {
            let overlaps =
                |folder: &PathBuf| link.real.starts_with(folder) || folder.starts_with(&link.real);
            if !link.real.is_dir() {
                search.files.extend(wanted(&link.path).then_some(link));
            } else if !search.folders.iter().any(overlaps) {
                self.search_folder(&link, wanted, &mut search);
            }
        }
        let mut seen = HashSet::new();
        search.files.retain(|file| seen.insert(file.real.clone()));
        search.files
    }

    fn search_folder(
        &self,
        folder: &Found,
        wanted: &dyn Fn(&Path) -> bool,
        search: &mut Search<'_>,
    ) {
        search.folders.push(folder.real.clone());
        if self.honours_ignore_files {
            search.trail.above(&folder.real);
        }
        let inside = |path: &Path| {
            let mut real = folder.real.clone();
            real.extend(path.strip_prefix(&folder.path).unwrap_or(path));
            Found { path: path.to_owned(), real, fault: None }
        };
        for entry in self.entries(folder) {
            match entry {
                Ok(entry) if entry.depth() == 0 => search.trail.folder(entry.path()),
                Ok(entry) if entry.path_is_symlink() => {
                    search.trail.file(entry.path());
                    if self.bounds.contains(entry.path()) {
                        search.links.push_back(Found::at(entry.path()));
                    } else if wanted(entry.path()) || entry.path().is_dir() {
                        search.trail.outside.insert(entry.into_path());
                    }
                }
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {
                    search.trail.folder(entry.path())
                }
                Ok(entry) => {
                    // Its first line may decide whether it is wanted.
                    if entry.path().extension().is_none() {
                        search.trail.script(entry.path());
                    }
                    search.files.extend(wanted(entry.path()).then(|| inside(entry.path())));
                }
                // Git skips a faulty line of an ignore file too.
                Err(error) if !error.is_io() => {}
                Err(error) => search.files.extend(path_of(&error).map(|path| Found {
                    fault: error.io_error().map(|cause| cause.kind().to_string()),
                    ..inside(path)
                })),
            }
        }
    }

    fn entries(&self, folder: &Found) -> ignore::Walk {
        let excluded = Arc::clone(&self.excluded);
        let mut above = folder.real.ancestors();
        WalkBuilder::new(&folder.path)
            .standard_filters(self.honours_ignore_files)
            .hidden(true)
            // The verdict must not depend on whose machine this is.
            .git_global(false)
            // Inside a repository, the ignore files above it do not count.
            .require_git(above.any(|folder| folder.join(".git").exists()))
            .sort_by_file_name(OsStr::cmp)
            .filter_entry(move |entry| admits(&excluded, entry.path()))
            .build()
    }
}

impl Found {
    pub(crate) fn at(path: &Path) -> Self {
        Self { path: path.to_owned(), real: real(path), fault: None }
    }
}

struct Search<'a> {
    files: Vec<Found>,
    links: VecDeque<Found>,
    /// The real paths of the folders searched so far.
    folders: Vec<PathBuf>,
    trail: &'a mut Trail,
}

fn admits(excluded: &GlobSet, path: &Path) -> bool {
    !DEPENDENCY_FOLDERS.iter().any(|name| path.ends_with(name))
        && !holds_generator_templates(path)
        && (excluded.is_empty() || !excluded.is_match(slashed(path)))
}

/// The `.rb` files of a Rails generator's templates are ERB.
fn holds_generator_templates(path: &Path) -> bool {
    path.ends_with("templates") && path.iter().any(|name| name == "generators")
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}
