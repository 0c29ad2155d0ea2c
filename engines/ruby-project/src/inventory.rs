//! The files that belong to a project, whichever paths a command names.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use globset::GlobSet;
use rigor_core::Root;

use crate::config::PathEntry;
use crate::files::{self, Found, Kind, Trail, Walker};
use crate::{Project, Result, layout};

const APPLICATION_FOLDERS: [&str; 4] = ["app", "config", "db/migrate", "lib"];

/// All that decides an [`Inventory`], but for the disk.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Scope {
    root: PathBuf,
    bounds: Root,
    source: Listed,
    /// The root, if the config's `paths` may leave out some of the project that it marks.
    rest: Listed,
    signatures: Listed,
    patches: Listed,
    exclude: Vec<PathEntry>,
}

#[derive(Debug, Clone, PartialEq)]
enum Listed {
    Configured(Vec<PathEntry>),
    Default(Vec<PathBuf>),
}

#[derive(Debug)]
pub(crate) struct Inventory {
    /// Sorted by key.
    pub(crate) files: Vec<Entry>,
    /// The config's paths that match nothing.
    pub(crate) unmatched: Vec<Unmatched>,
    /// The links that lead out of bounds.
    pub(crate) outside: Vec<PathBuf>,
    /// The files that the config names and that are not Ruby, with what they are.
    pub(crate) not_ruby: Vec<(PathBuf, &'static str)>,
    /// Those of the project's own gems.
    pub(crate) gemspecs: Vec<PathBuf>,
    /// The keys of the folders that hold tests by their names.
    pub(crate) test_folders: BTreeSet<String>,
    /// Searches further folders under the project's rules.
    pub(crate) walker: Walker,
    /// The code that git tracks and the search has passed over. Only questions about names ask.
    pub(crate) passed_over: OnceLock<Vec<PathBuf>>,
    positions: HashMap<PathBuf, usize>,
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    /// The path relative to the project's root.
    pub(crate) key: String,
    pub(crate) found: Found,
    pub(crate) role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Source,
    Signature,
    /// Read for its definitions alone.
    Background,
}

#[derive(Debug)]
pub(crate) struct Unmatched {
    pub(crate) entry: PathEntry,
    pub(crate) role: Role,
    pub(crate) is_glob: bool,
}

impl Scope {
    pub(crate) fn of(project: &Project) -> Self {
        let config = &project.config;
        let listed = |entries: &Option<Vec<PathEntry>>, default: Vec<PathBuf>| {
            entries.clone().map_or(Listed::Default(default), Listed::Configured)
        };
        let is_whole = project.marked || project.named.is_empty();
        let has_rest = project.marked && config.paths.is_some();
        Self {
            root: project.root.clone(),
            bounds: project.bounds.clone(),
            source: listed(&config.paths, Vec::from_iter(is_whole.then(|| project.root.clone()))),
            rest: Listed::Default(Vec::from_iter(has_rest.then(|| project.root.clone()))),
            signatures: listed(&config.signature_paths, project.signature_paths()),
            patches: listed(&config.pre_eval, Vec::new()),
            exclude: config.exclude.clone().unwrap_or_default(),
        }
    }

    /// Searches the disk, and leaves on `trail` what the result depends on.
    pub(crate) fn survey(&self, trail: &mut Trail) -> Result<Inventory> {
        let excluded = files::exclusions(&self.exclude, &self.root)?;
        // A config that lists its paths has said what belongs to the project.
        let honours_ignore_files = matches!(self.source, Listed::Default(_));
        let walker = Walker::new(excluded.clone(), honours_ignore_files, &self.bounds);
        let of_rest = Walker::new(excluded.clone(), true, &self.bounds);
        let schemas = self.schemas(trail);
        let is_application =
            trail.exists(&self.root.join("config/application.rb")) || !schemas.is_empty();
        // Rails loads all of these, so a model is not whole without them.
        let loaded = APPLICATION_FOLDERS.iter().map(|folder| self.root.join(folder));
        let loaded = loaded.filter(|_| is_application && !self.covers_root()).collect();
        let lists = [
            (Role::Source, &self.source, &walker),
            (Role::Signature, &self.signatures, &Walker::new(excluded, false, &self.bounds)),
            (Role::Background, &self.patches, &self.walker_of_patches()),
            (Role::Background, &Listed::Default([loaded, schemas].concat()), &walker),
            // Unread, what it defines would look undefined.
            (Role::Background, &self.rest, &of_rest),
        ];
        let (mut files, mut unmatched) = (Vec::new(), Vec::new());
        for (role, listed, walker) in lists {
            let found = listed.search(role, walker, &mut unmatched, trail)?;
            files.extend(found.into_iter().map(|found| Entry::new(found, role, &self.root)));
        }
        let mut seen = std::collections::HashSet::new();
        files.retain(|file| seen.insert(file.found.real.clone()));
        let mut not_ruby = Vec::new();
        files.retain(|Entry { found, .. }| {
            let language =
                files::other_language(&found.path).filter(|_| !files::is_data(&found.path));
            not_ruby.extend(language.map(|language| (found.path.clone(), language)));
            language.is_none()
        });
        files.sort_by(|a, b| a.key.cmp(&b.key));
        let positions = files.iter().map(|file| file.found.real.clone()).zip(0..).collect();
        let keys = || files.iter().filter(|it| it.role != Role::Signature).map(|it| &*it.key);
        let gemspecs = layout::own_gemspecs(keys(), &self.root, trail);
        let test_folders = keys().filter_map(|key| layout::test_folder(key, &self.root));
        let test_folders = test_folders.map(str::to_owned).collect();
        let outside = Vec::from_iter(std::mem::take(&mut trail.outside));
        Ok(Inventory {
            files,
            unmatched,
            outside,
            not_ruby,
            gemspecs,
            test_folders,
            walker,
            passed_over: OnceLock::new(),
            positions,
        })
    }

    /// `db/schema.rb`, `db/structure.sql` and those of further databases, which count even if ignored or excluded.
    fn schemas(&self, trail: &mut Trail) -> Vec<PathBuf> {
        let folder = self.root.join("db");
        if !trail.exists(&folder) {
            return Vec::new();
        }
        trail.folder(&folder);
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let is_schema = |name: &str| {
            name.rsplit('_').next().is_some_and(|it| matches!(it, "schema.rb" | "structure.sql"))
        };
        entries
            .filter(|it| it.file_name().to_str().is_some_and(is_schema))
            .map(|it| it.path())
            .collect()
    }

    /// `pre_eval` is the way to have excluded code read, so nothing is excluded from it.
    fn walker_of_patches(&self) -> Walker {
        Walker::new(GlobSet::empty(), false, &self.bounds)
    }

    fn covers_root(&self) -> bool {
        matches!(&self.source, Listed::Default(folders) if !folders.is_empty())
    }

    /// The role that a file at the absolute `path`, which is gone, would have in the project.
    pub(crate) fn would_hold(&self, path: &Path, walker: &Walker) -> Option<Role> {
        let lists = [
            (Role::Source, &self.source, walker),
            (Role::Signature, &self.signatures, walker),
            (Role::Background, &self.patches, &self.walker_of_patches()),
            (Role::Background, &self.rest, walker),
        ];
        let holds = |listed: &Listed, kind, walker: &Walker| match listed {
            Listed::Default(folders) => folders.iter().any(|it| walker.would_find(it, path, kind)),
            Listed::Configured(entries) => {
                entries.iter().any(|entry| files::would_match(entry, path, kind, walker))
            }
        };
        let mut lists = lists.into_iter();
        lists.find_map(|(role, listed, walker)| holds(listed, role.kind(), walker).then_some(role))
    }
}

impl Role {
    fn kind(self) -> Kind {
        if self == Self::Signature { Kind::Signature } else { Kind::Ruby }
    }
}

impl Listed {
    fn search(
        &self,
        role: Role,
        walker: &Walker,
        unmatched: &mut Vec<Unmatched>,
        trail: &mut Trail,
    ) -> Result<Vec<Found>> {
        let kind = role.kind();
        let entries = match self {
            Self::Default(folders) => return Ok(walker.search(folders, kind, trail)),
            Self::Configured(entries) => entries,
        };
        let (mut plain, mut matched) = (Vec::new(), Vec::new());
        for entry in entries {
            match files::expand(entry, kind, walker, trail)? {
                Some(found) if !found.is_empty() => matched.extend(found),
                None if trail.exists(&entry.path()) => plain.push(entry.path()),
                found => unmatched.push(Unmatched {
                    entry: entry.clone(),
                    role,
                    is_glob: found.is_some(),
                }),
            }
        }
        Ok([walker.search(&plain, kind, trail), matched].concat())
    }
}

impl Inventory {
    /// Where in `files` the file with this real path is.
    pub(crate) fn position(&self, real: &Path) -> Option<usize> {
        self.positions.get(real).copied()
    }
}

impl Entry {
    pub(crate) fn new(found: Found, role: Role, root: &Path) -> Self {
        let path = if found.path.starts_with(root) { &found.path } else { &found.real };
        let role = if files::is_data(path) { Role::Background } else { role };
        Self { key: files::slashed(&files::relative(path, root)), found, role }
    }
}
