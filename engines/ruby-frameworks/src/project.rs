//! Which frameworks a project uses, by its gems, its `require`s and its superclasses.

use rigor_ruby_index::{
    Dependencies, ModuleKind, Outline, Reading, RubyFile, Target, TargetId, squash,
};
use rigor_ruby_signatures::RailsPart;
use rigor_ruby_syntax::Name;
use rustc_hash::FxHashSet;

use crate::catalogue::{leaves_models_alone, reading_of};

/// What decides which packs are on, and how they act.
#[derive(PartialEq)]
pub struct Project {
    pub rails: Option<Rails>,
    /// Active Support may be loaded, even if the project itself does not use it.
    pub may_load_active_support: bool,
    /// The gems that are neither the project's own, nor built in, nor read.
    pub unread_gems: Vec<String>,
    /// The project is Active Support, or has a copy of it.
    pub(crate) has_own_concern: bool,
    pub(crate) has_example_groups: bool,
}

/// How a project uses Rails.
#[derive(Clone, Copy, PartialEq)]
pub struct Rails {
    pub part: RailsPart,
    /// Its version is locked, and is one of those that are built in.
    pub is_as_listed: bool,
    /// Each other gem has been read, or is known to add nothing to Rails.
    pub gems_are_known: bool,
    /// Each is known to add nothing.
    pub is_alone: bool,
}

impl Project {
    pub fn detect(dependencies: &mut Dependencies<'_>) -> Self {
        let is_near_rails = |name: &String| {
            let name = squash(name);
            ["activesupport", "activerecord", "activemodel", "rails"]
                .iter()
                .any(|it| name.starts_with(it))
        };
        let mut outside = dependencies.settings.gems.iter().chain(&dependencies.outside_features);
        let is_near_rails = outside.any(is_near_rails);
        let rails = rails_part(dependencies).map(|part| Rails::load(part, dependencies));
        let has_groups = |(_, file): (_, &RubyFile)| {
            let is_nameless =
                |it: TargetId| matches!(file.outline.targets[it.0 as usize], Target::Anonymous(_));
            file.outline.macros().any(|(class, it)| !it.is_in_class_body && is_nameless(class))
        };
        let is_unread = |gem: &str| {
            !dependencies.settings.installed.contains(gem)
                && reading_of(gem, None) != Reading::Nothing
        };
        Self {
            rails,
            unread_gems: dependencies
                .gems
                .iter()
                .filter(|it| is_unread(it))
                .map(|&it| it.to_owned())
                .collect(),
            may_load_active_support: is_near_rails || rails.is_some(),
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
        dependencies.add_framework(|table| table.add_rails(part), |it| RailsPart::of(it).is_some());
        for (_, file) in dependencies.files.iter() {
            let parts: Vec<&str> = file.path.split('/').collect();
            let root = autoload_root(&parts);
            (root + 1..parts.len()).for_each(|end| dependencies.autoload(&parts[root..end]));
        }
        let Dependencies { settings, gems, outside_features, .. } = dependencies;
        let installed = &settings.installed;
        let required =
            outside_features.iter().filter(|it| !installed.provides(it.trim_end_matches(".rb")));
        let unread = gems.iter().copied().filter(|gem| !installed.contains(gem));
        let mut unread = unread.chain(required.filter_map(|feature| feature.split('/').next()));
        let locked = settings.gem_versions.iter().find(|(gem, _)| RailsPart::of(gem).is_some());
        Self {
            part,
            is_as_listed: locked.is_some_and(|(_, version)| RailsPart::VERSIONS.contains(version)),
            gems_are_known: unread.all(leaves_models_alone),
            is_alone: gems.iter().all(|gem| leaves_models_alone(gem)),
        }
    }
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
