//! A workspace as it was before some edits, or would be after others.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use rigor_ruby_analysis::{Observer, Source};

use crate::files::{self, Found, Kind};
use crate::git::{Tree, TreeEntry};
use crate::inventory::Role;
use crate::warm::Replacements;
use crate::{ReportedFile, Result, Workspace};

impl Workspace {
    /// The same project without its unsaved text.
    pub fn as_saved(&self, observer: &dyn Observer) -> Result<Self> {
        self.with(self.saved.clone(), observer)
    }

    /// The same project with the Ruby and RBS of a git revision. The config is today's.
    pub fn at_revision(&self, revision: &str, observer: &dyn Observer) -> Result<Self> {
        let tree = Tree::list(&self.project.root, revision)?;
        let (files, opaque): (Vec<_>, Vec<_>) = tree.entries.iter().partition(|it| it.is_file);
        let inside = || self.analysis.paths().filter(|key| !key.starts_with("../"));
        let committed: HashSet<&str> = files.iter().map(|it| it.path.as_str()).collect();
        let ignored = tree.ignored(inside().filter(|key| !committed.contains(key)))?;
        let opaque: HashSet<&Path> =
            opaque.iter().map(|it| &it.path).chain(&ignored).map(Path::new).collect();

        // What the commit cannot speak for is taken to be as it is saved.
        let is_covered = |key: &&str| {
            committed.contains(key) || !Path::new(key).ancestors().any(|it| opaque.contains(it))
        };
        let mut texts = self.saved.clone();
        texts.extend(inside().filter(is_covered).map(|key| (key.to_owned(), None)));

        let belongs = |it: &&TreeEntry| texts.contains_key(&it.path) || self.has_lost(&it.path);
        let files: Vec<_> = files.into_iter().filter(belongs).collect();
        for (file, bytes) in files.iter().zip(tree.read(&files)?) {
            if self.was_code(&file.path, &bytes) {
                texts.insert(file.path.clone(), Some(bytes.into()));
            }
        }
        self.with(texts, observer)
    }

    /// The same project with what `read` gives for each of these absolute paths, if it belongs to
    /// the project. `None` removes a file.
    pub fn with_files<P: AsRef<Path>>(
        &self,
        paths: impl Iterator<Item = P>,
        read: impl Fn(&Path) -> Option<Vec<u8>>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let replacement = |path: P| {
            let (path, key) = (path.as_ref(), self.project.key(path.as_ref()));
            let is_read = self.analysis.file(&key).is_some();
            if !is_read && self.held.scope.would_hold(path, &self.inventory.walker).is_none() {
                return None;
            }
            let bytes = read(path).filter(|bytes| self.was_code(&key, bytes));
            (is_read || bytes.is_some()).then(|| (key, bytes.map(Arc::from)))
        };
        self.with(paths.filter_map(replacement).collect(), observer)
    }

    /// Where only its first line makes a file Ruby, that of the `earlier` text decides.
    fn was_code(&self, key: &str, earlier: &[u8]) -> bool {
        let path = Path::new(key);
        let is_read_regardless = || {
            let is_named = self.project.named.iter().any(|it| it.found.path == self.path_of(key));
            is_named
                || self.analysis.file(key).is_some_and(|it| !files::is_ruby_shebang(it.bytes()))
        };
        path.extension().is_some()
            || Kind::Ruby.resembles(path, |_| false)
            || files::is_ruby_shebang(earlier)
            || is_read_regardless()
    }

    /// Whether a file that is gone would be read if it were there.
    fn has_lost(&self, key: &str) -> bool {
        let (path, walker) = (self.path_of(key), &self.inventory.walker);
        let mut named = self.project.named.iter();
        let is_named = named.any(|it| walker.would_find(&it.found.real, &path, Kind::Ruby));
        (is_named || self.held.scope.would_hold(&path, walker).is_some()) && !path.exists()
    }

    fn with(&self, texts: Replacements, observer: &dyn Observer) -> Result<Self> {
        let project = &self.project;
        let mut reported = self.reported.clone();
        reported.retain(|file| !matches!(texts.get(&file.key), Some(None)));
        for key in texts.keys().filter(|key| self.analysis.file(key).is_none()) {
            let found = Found::at(&self.path_of(key));
            let named = project.named.iter().find_map(|named| named.show(&found));
            let role = self.held.scope.would_hold(&found.path, &self.inventory.walker);
            let all = project.named.is_empty() || project.reports_all;
            let all = all && role != Some(Role::Background);
            let path = named.or_else(|| all.then(|| project.shown(&found.path)));
            let (key, real) = (key.clone(), found.real);
            reported.extend(path.map(|path| ReportedFile { path, key, real, fault: None }));
        }
        reported.sort_by(|a, b| a.path.cmp(&b.path));

        let now = self.analysis.sources().map(|(key, bytes)| (key.to_owned(), Some(bytes.clone())));
        let all: BTreeMap<String, Option<Arc<[u8]>>> = now.chain(texts).collect();
        let sources =
            all.into_iter().filter_map(|(path, bytes)| Some(Source { path, bytes: bytes? }));
        let settings = self.analysis.settings();
        Ok(Self {
            bundle: self.bundle.clone(),
            analysis: self.held.analyses.of(sources.collect(), settings, false, observer)?,
            project: project.clone(),
            reported,
            held: self.held.clone(),
            inventory: self.inventory.clone(),
            saved: Replacements::new(),
        })
    }
}
