//! Asking a workspace about its names.

use std::fs;
use std::path::{Path, PathBuf};

use rigor_ruby_analysis::Source;
use rigor_ruby_analysis::queries::Navigator;

use crate::files::{self, DEPENDENCY_FOLDERS, Kind};
use crate::{Workspace, git};

/// The folder whose YAML may name classes and methods, as a schedule of jobs does.
const CONFIG_FOLDER: &str = "config";

impl Workspace {
    /// Asks about the analysis. The YAML in `config/`, and tracked code that is ignored or
    /// excluded, are searched as text.
    pub fn navigate<T: Send>(&self, ask: impl FnOnce(&Navigator<'_>) -> T + Send) -> T {
        self.analysis.navigate(self.unanalysed(), ask)
    }

    /// How the analysis names the file or folder at `path`.
    pub fn key_of(&self, path: &Path) -> String {
        match self.file_at(path) {
            Some(file) => file.key.clone(),
            None => self.project.key(&files::normalize(&self.project.cwd.join(path))),
        }
    }

    /// The file that the analysis names `key`, as the user would write it.
    pub fn shown(&self, key: &str) -> String {
        self.project.shown(&self.path_of(key))
    }

    fn unanalysed(&self) -> Vec<Source> {
        let passed_over = self.inventory.passed_over.get_or_init(|| self.passed_over());
        let paths = self.configs().chain(passed_over.iter().cloned());
        let read = |path: PathBuf| {
            Some(Source { path: self.project.key(&path), bytes: files::read(&path).ok()?.into() })
        };
        let sources = paths.filter(|it| self.project.bounds.contains(it)).filter_map(read);
        sources.filter(|it| self.analysis.file(&it.path).is_none()).collect()
    }

    fn configs(&self) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(self.project.root.join(CONFIG_FOLDER)).into_iter().flatten();
        let is_yaml = |path: &Path| path.extension().is_some_and(|it| it == "yml" || it == "yaml");
        entries.flatten().map(|entry| entry.path()).filter(move |it| is_yaml(it))
    }

    fn passed_over(&self) -> Vec<PathBuf> {
        let root = &self.project.root;
        let is_dependency = |path: &Path| {
            path.ancestors().any(|folder| DEPENDENCY_FOLDERS.iter().any(|it| folder.ends_with(it)))
        };
        let is_code = |path: &Path| {
            path.extension().is_some_and(|it| it == "erb")
                || Kind::Ruby.resembles(path, files::is_script) && !files::is_data(path)
        };
        let tracked = git::tracked(root).into_iter().map(|key| files::unslashed(&key));
        let paths = tracked.filter(|it| !is_dependency(it)).map(|it| root.join(it));
        paths
            .filter(|it| is_code(it) && self.inventory.position(&files::real(it)).is_none())
            .collect()
    }
}
