//! What the analysis is told of a project, beside its sources.

use rigor_ruby_analysis::Settings;

use crate::Project;
use crate::gems::Bundle;
use crate::inventory::Inventory;

impl Project {
    pub(crate) fn settings(&self, inventory: &Inventory, bundle: &Bundle) -> Settings {
        let mut test_paths = inventory.test_folders.clone();
        test_paths.extend(self.test_paths().iter().map(|it| self.key(it)));
        Settings {
            target_ruby: self.target_ruby(),
            libraries: self.config.libraries.clone().unwrap_or_default(),
            packaged: bundle.manifest.is_some(),
            has_gemspec: bundle.manifest.as_ref().is_some_and(|it| it.has_gemspec),
            macros: self.config.macros.iter().cloned().collect(),
            gems: bundle.manifest.as_ref().map(|it| it.names.clone()).unwrap_or_default(),
            installed: bundle.installed.clone(),
            native_words: bundle.native_words.clone(),
            gem_versions: bundle.minor_versions(),
            test_paths: Vec::from_iter(test_paths),
            is_single_use: self.is_single_use,
        }
    }
}
