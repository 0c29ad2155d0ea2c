//! What the project loads from outside itself.

use std::collections::BTreeSet;
use std::sync::Arc;

use rigor_ruby_signatures::{Builtins, Libraries, RailsPart, RubyVersion};
use rigor_ruby_syntax::Name;
use rustc_hash::FxHashSet;

use crate::file::RubyFile;
use crate::gems::leaves_models_alone;
use crate::inflection::squash;
use crate::outline::{Kind, Outline, Require, Target};
use crate::{InstalledGems, Reading, Settings};

#[derive(PartialEq)]
pub(crate) struct World {
    pub(crate) version: RubyVersion,
    /// The core, and the libraries that the project requires.
    pub(crate) loaded: Builtins,
    /// Those too that other code may have required.
    pub(crate) available: Builtins,
    /// Code that we have not read runs in the same process, and may patch anything.
    pub(crate) foreign: bool,
    /// ActiveSupport may be among that code, even if the project itself does not use it.
    pub(crate) active_support: bool,
    pub(crate) rails: Option<Rails>,
    pub(crate) installed: InstalledGems,
    /// Those that are neither the project's own, nor built in, nor read.
    pub(crate) unread_gems: Vec<String>,
    pub(crate) unknown_requires: BTreeSet<String>,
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

/// How a project uses Rails.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Rails {
    pub(crate) part: RailsPart,
    /// Its version is locked, and is one of those that are built in.
    pub(crate) is_as_listed: bool,
    /// Each other gem has been read, or is known to add nothing to Rails.
    pub(crate) gems_are_known: bool,
    /// Each is known to add nothing.
    pub(crate) is_alone: bool,
}

impl World {
    pub(super) fn survey(files: &[Arc<RubyFile>], settings: &Settings) -> Self {
        let stems = files.iter().map(|file| file.path.strip_suffix(".rb").unwrap_or(&file.path));
        let features: FxHashSet<&str> = stems.clone().flat_map(features_of).collect();
        let installed = &settings.installed;
        let mut libraries = Libraries::core();
        for library in &settings.libraries {
            libraries.require(library);
        }
        let (mut unknown_requires, requires_anything) = require(files, &features, &mut libraries);
        let foreign =
            requires_anything || !settings.gems.is_empty() || !unknown_requires.is_empty();
        // A project's own name is among its gems when its Gemfile says `gemspec`.
        let gems =
            settings.gems.iter().filter(|gem| !features.contains(gem.replace('-', "/").as_str()));
        let is_near_rails = |name: &String| {
            let name = squash(name);
            ["activesupport", "activerecord", "activemodel", "rails"]
                .iter()
                .any(|part| name.starts_with(part))
        };
        let active_support = settings.gems.iter().chain(&unknown_requires).any(is_near_rails);
        let part = rails_part(
            gems.clone().map(|it| &**it).chain(unknown_requires.iter().map(|it| &**it)),
            files,
            &features,
        );
        unknown_requires.retain(|feature| {
            !installed.provides(feature.strip_suffix(".rb").unwrap_or(feature))
                && (part.is_none() || RailsPart::of(feature).is_none())
        });
        let unread = gems.clone().filter(|gem| !installed.contains(gem));
        let foreign_words: FxHashSet<_> = (unread.clone().chain(&unknown_requires))
            .flat_map(|name| name.split(['/', '-', '.']).chain([name.as_str()]))
            .map(squash)
            .collect();
        let is_built_in = |gem: &&String| Reading::of(gem, None) == Reading::Nothing;
        let unread_gems = unread.clone().filter(|gem| !is_built_in(gem)).cloned().collect();
        let rails = part.map(|part| {
            let roots = unknown_requires.iter().filter_map(|feature| feature.split('/').next());
            let mut unread = unread.map(String::as_str).chain(roots);
            Rails {
                part,
                is_as_listed: settings
                    .rails_version
                    .is_some_and(|it| RailsPart::VERSIONS.contains(&it)),
                gems_are_known: unread.all(leaves_models_alone),
                is_alone: gems.into_iter().all(|gem| leaves_models_alone(gem)),
            }
        });
        let foreign = foreign || rails.is_some();
        let mut everything = Libraries::all();
        for libraries in [&mut libraries, &mut everything] {
            part.inspect(|&part| libraries.add_rails(part));
        }
        let loaded = Builtins::new(settings.target_ruby, libraries);
        let everything = Builtins::new(settings.target_ruby, everything);
        let words: FxHashSet<_> = stems.clone().flat_map(|stem| stem.split('/')).collect();
        let is_shared = |feature: &&&str| {
            feature.split('/').next().is_some_and(|root| foreign_words.contains(&squash(root)))
        };
        let shared = features.iter().filter(is_shared);
        let shared_features = shared.map(|feature| folder_key(feature.split('/'))).collect();
        Self {
            shared_features,
            version: settings.target_ruby,
            available: if foreign || settings.packaged { everything } else { loaded.clone() },
            loaded,
            foreign,
            active_support: active_support || rails.is_some(),
            rails,
            installed: installed.clone(),
            unread_gems,
            unknown_requires,
            foreign_words,
            own_words: words.into_iter().map(squash).collect(),
            own_roots: features.iter().filter_map(|it| it.split('/').next()).map(squash).collect(),
            autoloaded: stems.filter(|_| rails.is_some()).flat_map(autoloaded_folders).collect(),
        }
    }

    /// Whether Zeitwerk makes a module of this name, for a folder.
    pub(super) fn autoloads(&self, module: &str) -> bool {
        !self.autoloaded.is_empty() && self.autoloaded.contains(&folder_key(module.split("::")))
    }

    /// Whether a file or folder is named after the class, as it would be in the project that owns it.
    pub(super) fn has_file_for(&self, class: Name) -> bool {
        match class.as_str().rsplit_once("::") {
            Some((_, last)) => self.own_words.contains(&squash(last)),
            None => self.own_roots.contains(&squash(class.as_str())),
        }
    }

    /// Whether the project has a folder in an unread gem's namespace, as `rspec-its` has `rspec/`,
    /// but nothing there for this class.
    pub(super) fn is_beside_own(&self, class: Name) -> bool {
        if !self.may_define(class) {
            return false;
        }
        let key = folder_key(class.as_str().split("::"));
        let mut paths = key.match_indices('/').map(|(end, _)| &key[..end]).chain([&*key]);
        self.own_roots.contains(key.split('/').next().unwrap_or_default())
            && !paths.any(|path| self.shared_features.contains(path))
    }

    /// Whether a gem or native extension that we have not read may define part of this class.
    pub(crate) fn may_define(&self, class: Name) -> bool {
        let root = class.as_str().split("::").next().unwrap_or_default();
        self.foreign_words.contains(&squash(root))
    }
}

/// Loads the standard libraries that the files require. Returns the features that are neither
/// those nor the project's, and whether some name could not be read.
fn require(
    files: &[Arc<RubyFile>],
    own: &FxHashSet<&str>,
    libraries: &mut Libraries,
) -> (BTreeSet<String>, bool) {
    let (mut unknown, mut anything) = (BTreeSet::new(), false);
    for file in files {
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

/// The most of Rails that the project depends on, requires or inherits from.
fn rails_part<'a>(
    names: impl Iterator<Item = &'a str>,
    files: &[Arc<RubyFile>],
    own: &FxHashSet<&str>,
) -> Option<RailsPart> {
    let roots: FxHashSet<Name> = files.iter().flat_map(|it| inherited_roots(&it.outline)).collect();
    let inherited = roots.iter().filter_map(|root| RailsPart::of(&squash(root.as_str())));
    let part = names.filter_map(RailsPart::of).chain(inherited).max()?;
    // The source of Rails is checked like any other library.
    let libraries = own.iter().filter_map(|feature| feature.strip_suffix("/gem_version"));
    match libraries.filter_map(RailsPart::of).min() {
        Some(_) if own.contains("active_support/gem_version") => None,
        Some(_) => Some(RailsPart::ActiveSupport),
        None => Some(part),
    }
}

/// The `A` of each `class B < A::C`.
fn inherited_roots(outline: &Outline) -> impl Iterator<Item = Name> {
    outline.targets.iter().filter_map(|target| match *target {
        Target::Declared { kind: Kind::Class { superclass: Some(parent) }, .. } => {
            match &outline.targets[parent.0 as usize] {
                Target::Named(path) if path.segments.len() > 1 => Some(path.segments[0]),
                _ => None,
            }
        }
        _ => None,
    })
}

/// The folders between a root of Zeitwerk's and a file, each as a [`folder_key`].
fn autoloaded_folders(stem: &str) -> impl Iterator<Item = String> {
    let parts: Vec<&str> = stem.split('/').collect();
    let root = match parts.iter().rposition(|&part| part == "app") {
        Some(app) => app + 2 + usize::from(parts.get(app + 2) == Some(&"concerns")),
        None if parts[0] == "lib" => 1,
        None => parts.len(),
    };
    (root + 1..parts.len()).map(move |end| folder_key(parts[root..end].iter().copied()))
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
