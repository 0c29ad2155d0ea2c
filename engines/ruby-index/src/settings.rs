//! What the files do not say of a project.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rigor_ruby_signatures::RubyVersion;

use crate::gems::InstalledGems;

/// What the files do not say of a project.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Decides which syntax and which built-in methods exist.
    pub target_ruby: RubyVersion,
    /// Standard libraries that are loaded though no file requires them.
    pub libraries: Vec<String>,
    /// The names of the gems that it depends on.
    pub gems: Vec<String>,
    /// The major and minor version of each gem that is locked.
    pub gem_versions: BTreeMap<String, (u32, u32)>,
    /// The gems that are installed.
    pub installed: InstalledGems,
    /// The words in the sources of its own native extensions.
    pub native_words: Arc<BTreeSet<String>>,
    /// Whether it has a Gemfile or a gemspec, and so may run beside code that it does not load.
    pub packaged: bool,
    /// Whether it has a gemspec, and so may be built on by code that we do not see.
    pub has_gemspec: bool,
    /// The macros that the user has declared, each with the forms of the methods that it makes.
    pub macros: BTreeMap<String, Vec<String>>,
    /// The folders that hold its tests.
    pub test_paths: Vec<String>,
    /// Whether it is analysed just once. What only makes an edit quick is then not kept.
    pub is_single_use: bool,
}

impl Settings {
    /// Whether the file at this path is a test, or serves tests.
    pub fn is_test(&self, path: &str) -> bool {
        is_under(&self.test_paths, path)
    }
}

pub(crate) fn is_under(folders: &[String], path: &str) -> bool {
    let mut rests = folders.iter().filter_map(|folder| path.strip_prefix(folder.as_str()));
    rests.any(|rest| rest.is_empty() || rest.starts_with('/'))
}
