//! What a project says that it loads.

use std::collections::BTreeSet;

use rigor_ruby_gems::ListedGem;
use rigor_ruby_signatures::Libraries;
use rustc_hash::FxHashSet;

use crate::files::Files;
use crate::naming::folder_key;
use crate::outline::Require;
use crate::settings::Settings;

/// Frameworks add to it before it becomes a [`World`](crate::World).
pub struct Dependencies<'a> {
    pub files: &'a Files,
    pub settings: &'a Settings,
    pub kind: ProjectKind,
    /// Without the project itself, which is among them when its Gemfile says `gemspec`.
    pub gems: BTreeSet<&'a str>,
    /// Each name by which one of the project's files can be required.
    pub own_features: FxHashSet<&'a str>,
    /// The required features that are neither Ruby's nor the project's.
    pub outside_features: BTreeSet<String>,
    /// Those of them that code other than tests requires.
    pub(crate) needed_features: FxHashSet<String>,
    /// Such code requires something by a name that we cannot read.
    pub(crate) requires_anything: bool,
    pub(crate) has_framework: bool,
    /// It has a release of a framework that differs from the built-in one in unknown ways.
    pub has_unlisted_framework: bool,
    /// A framework knows all names that end so, whichever gem computes them.
    pub reserved_endings: &'static [&'static str],
    pub(crate) required: Libraries,
    /// Those too that other code may have required.
    pub(crate) available: Libraries,
    pub(crate) autoloaded: FxHashSet<String>,
}

/// A script that requires this brings its own gems.
pub(crate) const INLINE_GEMFILE: &str = "bundler/inline";

/// Who else may build on a project's classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProjectKind {
    /// It has no Gemfile, and so does not say.
    Scripts,
    /// Nobody: all its subclasses and includers are in sight.
    Application,
    /// Its users.
    Library,
}

impl<'a> Dependencies<'a> {
    pub fn of(files: &'a Files, settings: &'a Settings) -> Self {
        let mut dependencies = Self {
            files,
            settings,
            kind: match (settings.packaged, settings.has_gemspec) {
                (_, true) => ProjectKind::Library,
                (true, false) => ProjectKind::Application,
                (false, false) => ProjectKind::Scripts,
            },
            gems: BTreeSet::new(),
            own_features: stems(files).flat_map(features_of).collect(),
            outside_features: BTreeSet::new(),
            needed_features: FxHashSet::default(),
            requires_anything: false,
            has_framework: false,
            has_unlisted_framework: false,
            reserved_endings: &[],
            required: Libraries::core(),
            available: Libraries::all(),
            autoloaded: FxHashSet::default(),
        };
        for library in &settings.libraries {
            dependencies.required.require(library);
        }
        dependencies.read_requires();
        let features = dependencies.outside_features.iter();
        let providers: Vec<_> = features.filter_map(|it| ListedGem::providing(it)).collect();
        settings.gems.iter().for_each(|gem| dependencies.add_gem(gem));
        providers.iter().for_each(|gem| dependencies.add_gem(gem.name()));
        dependencies
    }

    /// Adds a gem and, unless a lock file has listed them, those that it needs.
    pub fn add_gem(&mut self, gem: &'a str) {
        let is_own = || self.own_features.contains(&*gem.replace('-', "/"));
        if !is_own() && self.gems.insert(gem) && !self.settings.gem_versions.contains_key(gem) {
            let needed = ListedGem::named(gem).into_iter().flat_map(ListedGem::dependencies);
            needed.for_each(|it| self.add_gem(it));
        }
    }

    /// A framework is built in: `load` adds it to a table, and it `provides` some gems and features.
    pub fn add_framework(
        &mut self,
        load: impl Fn(&mut Libraries),
        provides: impl Fn(&str) -> bool,
    ) {
        load(&mut self.required);
        load(&mut self.available);
        self.outside_features.retain(|feature| !provides(feature));
        self.gems.retain(|gem| !provides(gem));
        self.has_framework = true;
    }

    /// Whether it requires anything that is neither Ruby's nor its own.
    pub fn loads_unread_code(&self) -> bool {
        self.requires_anything || !self.outside_features.is_empty()
    }

    /// An autoloader makes a module for this folder, whose path counts from one of its roots.
    pub fn autoload(&mut self, folder: &[&str]) {
        self.autoloaded.insert(folder_key(folder.iter().copied()));
    }

    fn read_requires(&mut self) {
        for (_, file) in self.files.iter().filter(|(_, it)| !it.outline.requires.is_empty()) {
            let is_needed = !self.settings.is_test(&file.path);
            for require in &file.outline.requires {
                let (written, feature) = match require {
                    Require::Feature(it) => (it, it.trim_start_matches("./").to_owned()),
                    Require::Relative(it) => (it, beside(&file.path, it)),
                    Require::Unknown => {
                        self.requires_anything |= is_needed;
                        continue;
                    }
                };
                let feature = feature.strip_suffix(".rb").unwrap_or(&feature);
                let is_builtin = self.required.require(feature)
                    || self.required.require(feature.trim_end_matches(".so"));
                if feature == INLINE_GEMFILE {
                    self.outside_features.insert(written.to_string());
                } else if !is_builtin && !self.own_features.contains(feature) {
                    self.outside_features.insert(written.to_string());
                    self.needed_features.extend(is_needed.then(|| written.to_string()));
                }
            }
        }
    }
}

/// Whether a gem of this name comes with Ruby.
pub fn is_standard_gem(gem: &str) -> bool {
    let mut libraries = Libraries::core();
    libraries.require(gem) || libraries.require(&gem.replace('-', "/"))
}

pub(crate) fn stems(files: &Files) -> impl Iterator<Item = &str> {
    files.iter().map(|(_, file)| file.path.strip_suffix(".rb").unwrap_or(&file.path))
}

/// Each name by which a usual load path would find the file.
fn features_of(stem: &str) -> impl Iterator<Item = &str> {
    let is_load_path = |folder: &str| {
        let mut parts = folder.rsplit('/');
        match parts.next() {
            // Inside `lib`, it is one more namespace.
            Some("ext") => !parts.any(|it| it == "lib"),
            Some("lib" | "src" | "test" | "spec" | "app" | "vendor_ruby" | "concerns") => true,
            _ => parts.next() == Some("app"),
        }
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
