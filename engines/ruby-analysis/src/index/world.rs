//! What the project loads from outside itself.

use std::collections::BTreeSet;

use rigor_ruby_signatures::{Builtins, Libraries, RubyVersion};
use rigor_ruby_syntax::Name;
use rustc_hash::FxHashSet;

use crate::Settings;
use crate::outline::{Outline, Require};

#[derive(PartialEq)]
pub(crate) struct World {
    pub(crate) version: RubyVersion,
    /// The core, and the libraries that the project requires.
    pub(crate) loaded: Builtins,
    /// Those too that other code may have required.
    pub(crate) available: Builtins,
    /// Code that we have not read runs in the same process, and may patch anything.
    pub(crate) foreign: bool,
    /// ActiveSupport is among that code.
    pub(crate) active_support: bool,
    pub(crate) unknown_requires: BTreeSet<String>,
    /// The words in the names of gems and unknown features, as [`squash`] leaves them.
    foreign_words: FxHashSet<String>,
    /// The same for the project's files and folders.
    own_words: FxHashSet<String>,
    /// Those that lie at the top of a load path.
    own_roots: FxHashSet<String>,
}

impl World {
    pub(super) fn survey<'a>(
        files: impl Iterator<Item = (&'a str, &'a Outline)> + Clone,
        settings: &Settings,
    ) -> Self {
        let stems = files.clone().map(|(path, _)| path.strip_suffix(".rb").unwrap_or(path));
        let features: FxHashSet<&str> = stems.clone().flat_map(features_of).collect();
        let mut libraries = Libraries::core();
        let mut unknown_requires = BTreeSet::new();
        let mut foreign = !settings.gems.is_empty();
        for library in &settings.libraries {
            libraries.require(library);
        }
        for (path, outline) in files {
            for require in &outline.requires {
                let (written, feature) = match require {
                    Require::Feature(feature) => {
                        (feature, feature.trim_start_matches("./").to_owned())
                    }
                    Require::Relative(feature) => (feature, beside(path, feature)),
                    Require::Unknown => {
                        foreign = true;
                        continue;
                    }
                };
                let feature = feature.strip_suffix(".rb").unwrap_or(&feature);
                let builtin = libraries.require(feature)
                    || libraries.require(feature.trim_end_matches(".so"));
                if !builtin && !features.contains(feature) {
                    unknown_requires.insert(written.to_string());
                }
            }
        }
        foreign |= !unknown_requires.is_empty();
        // A project's own name is among its gems when its Gemfile says `gemspec`.
        let gems =
            settings.gems.iter().filter(|gem| !features.contains(gem.replace('-', "/").as_str()));
        let foreign_words = gems
            .chain(&unknown_requires)
            .flat_map(|name| name.split(['/', '-', '.']).chain([name.as_str()]))
            .map(squash)
            .collect();
        let active_support = settings.gems.iter().chain(&unknown_requires).any(|name| {
            let name = squash(name);
            ["activesupport", "activerecord", "activemodel", "rails"]
                .iter()
                .any(|part| name.starts_with(part))
        });
        let own_words = stems
            .flat_map(|stem| stem.split('/'))
            .collect::<FxHashSet<_>>()
            .into_iter()
            .map(squash)
            .collect();
        let own_roots =
            features.iter().filter_map(|feature| feature.split('/').next()).map(squash).collect();
        let loaded = Builtins::new(settings.target_ruby, libraries);
        let everything = Builtins::new(settings.target_ruby, Libraries::all());
        let available = if foreign || settings.packaged { everything } else { loaded.clone() };
        Self {
            version: settings.target_ruby,
            loaded,
            available,
            foreign,
            active_support,
            unknown_requires,
            foreign_words,
            own_words,
            own_roots,
        }
    }

    /// Whether a file or folder is named after the class, as it would be in the project that owns it.
    pub(super) fn has_file_for(&self, class: Name) -> bool {
        match class.as_str().rsplit_once("::") {
            Some((_, last)) => self.own_words.contains(&squash(last)),
            None => self.own_roots.contains(&squash(class.as_str())),
        }
    }

    /// Whether a gem or native extension that we have not read may define part of this class.
    pub(super) fn may_define(&self, class: Name) -> bool {
        let root = class.as_str().split("::").next().unwrap_or_default();
        self.foreign_words.contains(&squash(root))
    }
}

/// Makes `ActiveRecord`, `active_record` and `activerecord` equal.
fn squash(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// Each name by which a usual load path would find the file.
fn features_of(stem: &str) -> impl Iterator<Item = &str> {
    let is_load_path = |folder: &str| {
        matches!(
            folder.rsplit('/').next(),
            Some("lib" | "src" | "ext" | "test" | "spec" | "app" | "vendor_ruby")
        )
    };
    let slashes = stem.match_indices('/').filter(move |(slash, _)| is_load_path(&stem[..*slash]));
    std::iter::once(stem).chain(slashes.map(|(slash, _)| &stem[slash + 1..]))
}

/// The path of `relative`, counted from the folder of `file`.
fn beside(file: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = file.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "." | "" => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
