//! Which frameworks a project uses, by its gems, its `require`s and its superclasses.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use rigor_ruby_index::{
    Dependencies, ModuleKind, Outline, ProjectKind, RubyFile, Target, TargetId, squash,
};
use rigor_ruby_signatures::{RailsPart, RailsVersion};
use rigor_ruby_syntax::Name;
use rustc_hash::FxHashSet;

/// What decides which packs are on, and how they act.
#[derive(PartialEq)]
pub struct Project {
    pub rails: Option<Rails>,
    /// Its gems, but for those of Rails.
    pub(crate) gems: BTreeSet<String>,
    /// It has a gem, or requires something that is not its own.
    pub(crate) has_libraries: bool,
    pub(crate) declared_macros: BTreeMap<String, Vec<String>>,
    /// The project is Active Support, or has a copy of it.
    pub(crate) has_own_concern: bool,
    pub(crate) has_example_groups: bool,
}

/// How a project uses Rails.
#[derive(Clone, Copy, PartialEq)]
pub struct Rails {
    pub part: RailsPart,
    pub release: Release,
}

/// How a project's version of Rails relates to those that are built in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Release {
    BuiltIn,
    /// No version is locked, so it may have what any of them has.
    Unknown,
    Older,
    Newer,
}

/// How the names of route helpers end.
pub(crate) const ROUTE_ENDINGS: [&str; 2] = ["_path", "_url"];

/// What Rails needs, for a project that has no lock file to list it.
#[rustfmt::skip]
const NEEDED_GEMS: [&str; 14] = [
    "builder", "concurrent-ruby", "globalid", "i18n", "mail", "marcel", "minitest", "rack", "rack-test",
    "rails-dom-testing", "rails-html-sanitizer", "thor", "tzinfo", "zeitwerk",
];

impl Release {
    /// For a major and minor version.
    pub fn of(version: Option<(u32, u32)>) -> Self {
        match version.map(|version| version.cmp(&RailsVersion::nearest(version).numbers())) {
            None => Self::Unknown,
            Some(Ordering::Less) => Self::Older,
            Some(Ordering::Equal) => Self::BuiltIn,
            Some(Ordering::Greater) => Self::Newer,
        }
    }
}

impl Project {
    pub fn detect(dependencies: &mut Dependencies<'_>) -> Self {
        if dependencies.files.iter().any(|(_, file)| is_rake_file(&file.path)) {
            dependencies.add_gem("rake");
        }
        let rails = rails_part(dependencies).map(|part| Rails::load(part, dependencies));
        let has_groups = |(_, file): (_, &RubyFile)| {
            let is_nameless =
                |it: TargetId| matches!(file.outline.targets[it.0 as usize], Target::Anonymous(_));
            file.outline.macros().any(|(class, it)| !it.is_in_class_body && is_nameless(class))
        };
        Self {
            rails,
            gems: dependencies.gems.iter().map(|&gem| gem.to_owned()).collect(),
            has_libraries: !dependencies.gems.is_empty() || dependencies.loads_unread_code(),
            declared_macros: dependencies.settings.macros.clone(),
            has_own_concern: dependencies.own_features.contains("active_support/concern"),
            has_example_groups: dependencies.files.iter().any(has_groups),
        }
    }

    /// Whether it has at least this much of Rails.
    pub(crate) fn has(&self, part: RailsPart) -> bool {
        self.rails.is_some_and(|rails| rails.part >= part)
    }
}

impl Rails {
    fn load(part: RailsPart, dependencies: &mut Dependencies<'_>) -> Self {
        let settings = dependencies.settings;
        let locked = settings.gem_versions.iter().find(|(gem, _)| RailsPart::of(gem).is_some());
        let version = locked.map(|(_, &version)| version);
        let nearest = version.map(RailsVersion::nearest);
        dependencies.add_framework(
            |table| table.add_rails(part, nearest),
            |it| RailsPart::of(it).is_some(),
        );
        NEEDED_GEMS.iter().for_each(|gem| dependencies.add_gem(gem));
        dependencies.gems.retain(|gem| RailsPart::of(gem).is_none());
        if dependencies.files.find("config/application.rb").is_some() {
            dependencies.kind = ProjectKind::Application;
        }
        for (_, file) in dependencies.files.iter() {
            let parts: Vec<&str> = file.path.split('/').collect();
            let root = autoload_root(&parts);
            (root + 1..parts.len()).for_each(|end| dependencies.autoload(&parts[root..end]));
        }
        let (release, is_installed) =
            (Release::of(version), settings.installed.contains("activesupport"));
        dependencies.reserved_endings = &ROUTE_ENDINGS;
        dependencies.has_unlisted_framework =
            release == Release::Older || release == Release::Newer && !is_installed;
        Self { part, release }
    }
}

fn is_rake_file(path: &str) -> bool {
    path.ends_with(".rake") || path.ends_with("akefile")
}

/// The most of Rails that the project depends on, requires or inherits from.
fn rails_part(dependencies: &Dependencies<'_>) -> Option<RailsPart> {
    let Dependencies { files, gems, outside_features, own_features, .. } = dependencies;
    let roots: FxHashSet<Name> =
        files.iter().flat_map(|it| inherited_roots(&it.1.outline)).collect();
    let inherited = roots.iter().filter_map(|root| RailsPart::of(&squash(root.as_str())));
    let names = gems.iter().copied().chain(outside_features.iter().map(String::as_str));
    let part = names.filter_map(RailsPart::of).chain(inherited).max()?;
    // The source of Rails is checked like any other library.
    let libraries = own_features.iter().filter_map(|feature| feature.strip_suffix("/gem_version"));
    match libraries.filter_map(RailsPart::of).min() {
        Some(_) if own_features.contains("active_support/gem_version") => None,
        Some(_) => Some(RailsPart::ActiveSupport),
        None => Some(part),
    }
}

/// The `A` of each `class B < A::C`.
fn inherited_roots(outline: &Outline) -> impl Iterator<Item = Name> {
    outline.targets.iter().filter_map(|target| match *target {
        Target::Declared { kind: ModuleKind::Class { superclass: Some(parent) }, .. } => {
            match &outline.targets[parent.0 as usize] {
                Target::Named(path) if path.segments.len() > 1 => Some(path.segments[0]),
                _ => None,
            }
        }
        _ => None,
    })
}

/// Where in a file's path the folders start that Zeitwerk takes for namespaces.
fn autoload_root(parts: &[&str]) -> usize {
    match parts.iter().rposition(|&part| part == "app") {
        Some(app) => app + 2 + usize::from(parts.get(app + 2) == Some(&"concerns")),
        None if parts[0] == "lib" => 1,
        None => parts.len(),
    }
}
