//! The settings of `.rigor.yml`, and how a file's settings combine with those that it includes.

mod reader;
mod severities;

use std::path::{Path, PathBuf};

pub(crate) use reader::{read, recognises};
use rigor_core::Root;
use rigor_ruby_analysis::{Profile, RubyVersion, Severity};
pub(crate) use severities::Severities;

use crate::Position;

/// The names that a config is found by, the preferred one first.
pub(crate) const FILE_NAMES: [&str; 2] = [".rigor.yml", ".rigor.dist.yml"];

/// One entry of `severity_overrides`.
#[derive(Debug, Clone)]
pub(crate) struct Override {
    /// An id, short id, alias, family or `all`.
    pub(crate) rules: String,
    /// `None` turns the rules off.
    pub(crate) severity: Option<Severity>,
}

/// What a config says. A key that it leaves out is `None`.
#[derive(Debug, Clone, Default)]
pub(crate) struct Config {
    pub(crate) paths: Option<Vec<PathEntry>>,
    pub(crate) exclude: Option<Vec<PathEntry>>,
    pub(crate) signature_paths: Option<Vec<PathEntry>>,
    pub(crate) pre_eval: Option<Vec<PathEntry>>,
    pub(crate) test_paths: Option<Vec<PathEntry>>,
    pub(crate) baseline: Option<Option<PathBuf>>,
    pub(crate) target_ruby: Option<RubyVersion>,
    pub(crate) libraries: Option<Vec<String>>,
    pub(crate) disable: Option<Vec<String>>,
    pub(crate) severity_profile: Option<Profile>,
    /// A map, in which a later entry for the same rules replaces an earlier one.
    pub(crate) severity_overrides: Vec<Override>,
    /// A map from a macro to the forms of its methods, in which the later entry counts.
    pub(crate) macros: Vec<(String, Vec<String>)>,
}

/// A path or glob in a config.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct PathEntry {
    /// The folder of the config that holds the entry.
    pub(crate) folder: PathBuf,
    pub(crate) text: String,
    pub(crate) at: Position,
}

/// The nearest config in `start` or a folder above it.
pub(crate) fn discover(start: &Path, bounds: &Root) -> Option<PathBuf> {
    start
        .ancestors()
        .take_while(|folder| bounds.contains(folder))
        .flat_map(|folder| FILE_NAMES.map(|name| folder.join(name)))
        .find(|file| file.is_file())
}

impl Config {
    /// Fails if a path that would be read or written lies outside `bounds`.
    fn confine(&self, bounds: &Root) -> crate::Result<()> {
        let lists = [&self.paths, &self.signature_paths, &self.pre_eval, &self.test_paths];
        let entries = lists.into_iter().flatten().flatten().map(PathEntry::path);
        let mut paths = entries.chain(self.baseline.clone().flatten());
        Ok(paths.try_for_each(|path| bounds.check(&path))?)
    }

    /// These settings laid over `base`: maps merge, and everything else is replaced.
    fn over(self, base: Self) -> Self {
        Self {
            paths: self.paths.or(base.paths),
            exclude: self.exclude.or(base.exclude),
            signature_paths: self.signature_paths.or(base.signature_paths),
            pre_eval: self.pre_eval.or(base.pre_eval),
            test_paths: self.test_paths.or(base.test_paths),
            baseline: self.baseline.or(base.baseline),
            target_ruby: self.target_ruby.or(base.target_ruby),
            libraries: self.libraries.or(base.libraries),
            disable: self.disable.or(base.disable),
            severity_profile: self.severity_profile.or(base.severity_profile),
            severity_overrides: [base.severity_overrides, self.severity_overrides].concat(),
            macros: [base.macros, self.macros].concat(),
        }
    }
}

impl PathEntry {
    pub(crate) fn path(&self) -> PathBuf {
        crate::files::normalize(&self.folder.join(&self.text))
    }
}
