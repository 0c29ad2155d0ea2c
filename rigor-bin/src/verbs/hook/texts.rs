//! What some files held at one moment.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use rigor_ruby_analysis::Language;
use serde::{Deserialize, Serialize};

/// By absolute path. `None` stands for a file that was not there.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Texts(pub(super) BTreeMap<PathBuf, Option<Vec<u8>>>);

impl Texts {
    /// Those of `paths` that a check may read, as they are now.
    pub(super) fn read(paths: impl Iterator<Item = PathBuf>) -> Self {
        let with_text = |path: PathBuf| {
            let text = now(&path);
            (path, text)
        };
        Self(paths.filter(|path| is_code(path)).map(with_text).collect())
    }

    pub(super) fn keep_changed(&mut self) {
        self.0.retain(|path, text| now(path) != *text);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Ruby, its templates and signatures, and the data that a framework makes methods and keys of.
pub(super) fn is_code(path: &Path) -> bool {
    path.to_str().is_some_and(|text| {
        rigor_ruby_project::is_ruby(path)
            || text.ends_with(".rbs")
            || Language::of(&text.replace('\\', "/")) == Language::Data
    })
}

fn now(path: &Path) -> Option<Vec<u8>> {
    // Reading a pipe would wait for a writer.
    path.is_file().then(|| fs::read(path).ok()).flatten()
}
