//! What the project loads from outside itself.

use std::collections::BTreeSet;
use std::sync::Arc;

use rigor_ruby_signatures::{Builtins, Libraries, RubyVersion};
use rigor_ruby_syntax::Name;
use rustc_hash::FxHashSet;

use crate::builtins::NamedBuiltins;
use crate::files::Files;
use crate::gems::InstalledGems;
use crate::naming::squash;
use crate::outline::Require;
use crate::settings::Settings;

/// What surrounds a project's code. It depends on its settings, its paths and its `require`s.
pub struct World {
    pub version: RubyVersion,
    /// The core, and the libraries that the project requires.
    pub loaded: Builtins,
    pub builtins: Arc<NamedBuiltins>,
    pub installed: InstalledGems,
    /// The features that are neither Ruby's, nor the project's, nor those of a gem that we know.
    pub unknown_requires: BTreeSet<String>,
    /// Some gem or feature is loaded whose code is not the project's.
    pub(crate) has_unread_code: bool,
    /// The built-in table has a framework's classes.
    pub(crate) has_framework: bool,
    /// The words in the names of unread gems and unknown features, as [`squash`] leaves them.
    foreign_words: FxHashSet<String>,
    /// The same for the project's files and folders.
    own_words: FxHashSet<String>,
    /// Those that lie at the top of a load path.
    own_roots: FxHashSet<String>,
    /// The project's files in those namespaces that are also an unread gem's, as [`folder_key`]s.
    shared_features: FxHashSet<String>,
    autoloaded: FxHashSet<String>,
}

/// What a project says that it loads. Frameworks add to it before it becomes a [`World`].
pub struct Dependencies<'a> {
    pub files: &'a Files,
    pub settings: &'a Settings,
    /// Without the project itself, which is among them when its Gemfile says `gemspec`.
    pub gems: Vec<&'a str>,
    /// Each name by which one of the project's files can be required.
    pub own_features: FxHashSet<&'a str>,
    /// The required features that are neither Ruby's nor the project's.
    pub outside_features: BTreeSet<String>,
    has_unread_code: bool,
    has_framework: bool,
    required: Libraries,
    /// Those too that other code may have required.
    available: Libraries,
    autoloaded: FxHashSet<String>,
}

impl<'a> Dependencies<'a> {
    pub fn of(files: &'a Files, settings: &'a Settings) -> Self {
        let own_features: FxHashSet<&str> = stems(files).flat_map(features_of).collect();
        let mut required = Libraries::core();
        for library in &settings.libraries {
            required.require(library);
        }
        let (outside_features, requires_anything) = require(files, &own_features, &mut required);
        let gems = settings.gems.iter().map(String::as_str);
        Self {
            files,
            settings,
            gems: gems.filter(|gem| !own_features.contains(&*gem.replace('-', "/"))).collect(),
            has_unread_code: requires_anything
                || !settings.gems.is_empty()
                || !outside_features.is_empty(),
            has_framework: false,
            own_features,
            outside_features,
            required,
            available: Libraries::all(),
            autoloaded: FxHashSet::default(),
        }
    }

    /// A framework is built in: `load` adds it to a table, and it `provides` some features.
    pub fn add_framework(
        &mut self,
        load: impl Fn(&mut Libraries),
        provides: impl Fn(&str) -> bool,
    ) {
        load(&mut self.required);
        load(&mut self.available);
        self.outside_features.retain(|feature| !provides(feature));
        (self.has_framework, self.has_unread_code) = (true, true);
    }

    /// An autoloader makes a module for this folder, whose path counts from one of its roots.
    pub fn autoload(&mut self, folder: &[&str]) {
        self.autoloaded.insert(folder_key(folder.iter().copied()));
    }

    /// What has been looked up in the table of an `earlier` world is kept, if that is the same.
    pub fn into_world(self, earlier: Option<&World>) -> World {
        let (settings, mut unknown_requires) = (self.settings, self.outside_features);
        let installed = &settings.installed;
        unknown_requires.retain(|it| !installed.provides(it.strip_suffix(".rb").unwrap_or(it)));
        let unread = self.gems.iter().copied().filter(|gem| !installed.contains(gem));
        let foreign_words: FxHashSet<_> = (unread.chain(unknown_requires.iter().map(|it| &**it)))
            .flat_map(|name| name.split(['/', '-', '.']).chain([name]))
            .map(squash)
            .collect();
        let loaded = Builtins::new(settings.target_ruby, self.required);
        let available = match self.has_unread_code || settings.packaged {
            true => Builtins::new(settings.target_ruby, self.available),
            false => loaded.clone(),
        };
        let builtins = earlier.map(|it| it.builtins.clone()).filter(|it| it.available == available);
        let words: FxHashSet<_> = stems(self.files).flat_map(|stem| stem.split('/')).collect();
        let roots: FxHashSet<_> =
            self.own_features.iter().map(|feature| root_of(feature)).collect();
        let shared: FxHashSet<_> =
            roots.iter().filter(|it| foreign_words.contains(&squash(it))).collect();
        let shared = self.own_features.iter().filter(|feature| shared.contains(&root_of(feature)));
        World {
            version: settings.target_ruby,
            builtins: builtins.unwrap_or_else(|| Arc::new(NamedBuiltins::new(available))),
            loaded,
            installed: installed.clone(),
            has_unread_code: self.has_unread_code,
            has_framework: self.has_framework,
            own_words: words.into_iter().map(squash).collect(),
            own_roots: roots.iter().copied().map(squash).collect(),
            shared_features: shared.map(|feature| folder_key(feature.split('/'))).collect(),
            autoloaded: self.autoloaded,
            unknown_requires,
            foreign_words,
        }
    }
}

impl World {
    /// Whether the two give the same answers to inference. The rest shows in the classes.
    pub(crate) fn infers_like(&self, other: &Self) -> bool {
        (&self.loaded, &self.builtins.available, &self.foreign_words)
            == (&other.loaded, &other.builtins.available, &other.foreign_words)
    }

    /// Whether an autoloader makes a module of this name, for a folder.
    pub(crate) fn autoloads(&self, module: &str) -> bool {
        !self.autoloaded.is_empty() && self.autoloaded.contains(&folder_key(module.split("::")))
    }

    /// Whether a file or folder is named after the class, as it would be in the project that owns it.
    pub(crate) fn has_file_for(&self, class: Name) -> bool {
        match class.as_str().rsplit_once("::") {
            Some((_, last)) => self.own_words.contains(&squash(last)),
            None => self.own_roots.contains(&squash(class.as_str())),
        }
    }

    /// Whether the project has a folder in an unread gem's namespace, as `rspec-its` has `rspec/`,
    /// but nothing there for this class.
    pub(crate) fn is_beside_own(&self, class: Name) -> bool {
        if !self.may_define(class) {
            return false;
        }
        let key = folder_key(class.as_str().split("::"));
        let mut paths = key.match_indices('/').map(|(end, _)| &key[..end]).chain([&*key]);
        self.own_roots.contains(key.split('/').next().unwrap_or_default())
            && !paths.any(|path| self.shared_features.contains(path))
    }

    /// Whether a gem or native extension that we have not read may define part of this class.
    pub fn may_define(&self, class: Name) -> bool {
        let root = class.as_str().split("::").next().unwrap_or_default();
        self.foreign_words.contains(&squash(root))
    }
}

/// Loads the standard libraries that the files require. Returns the features that are neither
/// those nor the project's, and whether some name could not be read.
fn require(
    files: &Files,
    own: &FxHashSet<&str>,
    libraries: &mut Libraries,
) -> (BTreeSet<String>, bool) {
    let (mut unknown, mut anything) = (BTreeSet::new(), false);
    for (_, file) in files.iter() {
        for require in &file.outline.requires {
            let (written, feature) = match require {
                Require::Feature(feature) => (feature, feature.trim_start_matches("./").to_owned()),
                Require::Relative(feature) => (feature, beside(&file.path, feature)),
                Require::Unknown => {
                    anything = true;
                    continue;
                }
            };
            let feature = feature.strip_suffix(".rb").unwrap_or(&feature);
            let builtin =
                libraries.require(feature) || libraries.require(feature.trim_end_matches(".so"));
            if !builtin && !own.contains(feature) {
                unknown.insert(written.to_string());
            }
        }
    }
    (unknown, anything)
}

fn stems(files: &Files) -> impl Iterator<Item = &str> {
    files.iter().map(|(_, file)| file.path.strip_suffix(".rb").unwrap_or(&file.path))
}

fn root_of(feature: &str) -> &str {
    feature.split('/').next().unwrap_or_default()
}

fn folder_key<'a>(parts: impl Iterator<Item = &'a str>) -> String {
    parts.map(squash).collect::<Vec<_>>().join("/")
}

/// Each name by which a usual load path would find the file.
fn features_of(stem: &str) -> impl Iterator<Item = &str> {
    let is_load_path = |folder: &str| {
        let mut parts = folder.rsplit('/');
        matches!(
            parts.next(),
            Some("lib" | "src" | "ext" | "test" | "spec" | "app" | "vendor_ruby" | "concerns")
        ) || parts.next() == Some("app")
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
