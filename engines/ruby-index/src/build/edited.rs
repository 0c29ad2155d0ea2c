//! The hierarchy after an edit of methods that nothing else in it rests on.

use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::file::RubyFile;
use crate::files::Files;
use crate::hierarchy::{Hierarchy, Placed};
use crate::ids::{BodyNumber, FileId};
use crate::numbering::Numbering;
use crate::outline::{Definition, MethodSource, Outline, Target, TargetId};

/// A definition in a form that does not change when its body moves within the file.
#[derive(PartialEq)]
enum StableDefinition<'a> {
    Body { name: Name, number: BodyNumber, visibility: Visibility, tentative: bool },
    Other(&'a Definition),
}

impl Hierarchy {
    /// The hierarchy of `files`, of which only the `edited` differ from those of this one.
    /// `None` if more than their methods differ, so that it must be built again.
    pub(crate) fn with_methods_of(&self, files: &Files, edited: &[FileId]) -> Option<Self> {
        let mut names = FxHashSet::default();
        for &id in edited {
            names.extend(self.changed_methods(id, files.get(id))?);
        }
        let mut hierarchy = self.clone();
        for &id in edited {
            let (placed, file) = (hierarchy.files[id.index()].as_mut()?, files.get(id));
            (placed.outline, placed.numbering) = (file.outline.clone(), file.numbering.clone());
        }
        // All definitions of a name are merged again, since their order counts.
        names.iter().for_each(|&name| hierarchy.remove_methods(name));
        hierarchy.for_each_definition(|hierarchy, file, owner, definition| {
            if definition.method().is_some_and(|name| names.contains(&name)) {
                hierarchy.add_definition(file, owner, definition);
            }
        });
        Some(hierarchy)
    }

    /// The methods that a file now defines in another way, if that is all and they are free to change.
    fn changed_methods(&self, id: FileId, file: &RubyFile) -> Option<FxHashSet<Name>> {
        let Placed { outline, numbering, .. } = self.placed(id);
        let Outline { targets, nestings, requires, definitions: _, bodies } = &*file.outline;
        // Of the other bodies, the build reads only those that are annotated.
        let is_alike = (targets, nestings, requires, bodies.first())
            == (&outline.targets, &outline.nestings, &outline.requires, outline.bodies.first())
            && file.signatures.annotations.is_empty();
        is_alike.then_some(())?;

        let (old, new) = (
            stable_definitions(outline, numbering),
            stable_definitions(&file.outline, &file.numbering),
        );
        let mut by_name = FxHashMap::<_, [Vec<_>; 2]>::default();
        for (version, entries) in [&old, &new].into_iter().enumerate() {
            for entry in entries {
                entry
                    .1
                    .method()
                    .inspect(|&name| by_name.entry(name).or_default()[version].push(entry));
            }
        }
        by_name.retain(|_, [old, new]| old != new);
        let is_kept = |entry: &&(_, StableDefinition)| {
            entry.1.method().is_none_or(|it| !by_name.contains_key(&it))
        };
        let are_free = by_name.iter().all(|(&name, versions)| {
            versions.iter().flatten().all(|(target, _)| self.is_free_to_change(id, *target, name))
        });
        (are_free && old.iter().filter(is_kept).eq(new.iter().filter(is_kept)))
            .then(|| by_name.into_keys().collect())
    }

    fn is_free_to_change(&self, file: FileId, target: TargetId, name: Name) -> bool {
        let is_view = self.placed(file).outline.targets[target.0 as usize] == Target::View;
        // A class that is not declared may be in the table only for the sake of this method.
        self.target(file, target).is_some_and(|owner| {
            self.classes.get(&owner.class).is_some_and(|it| it.declared)
                && !is_view
                && self.takes_plainly(file, Some(owner))
                && !self.watch.covers(owner, name)
        })
    }
}

impl StableDefinition<'_> {
    fn method(&self) -> Option<Name> {
        match *self {
            Self::Body { name, .. } | Self::Other(&Definition::Method { name, .. }) => Some(name),
            Self::Other(_) => None,
        }
    }
}

/// The definitions that a hierarchy is built from.
fn stable_definitions<'a>(
    outline: &'a Outline,
    numbering: &Numbering,
) -> Vec<(TargetId, StableDefinition<'a>)> {
    let entries = outline.definitions.iter().filter_map(|(target, definition)| match *definition {
        Definition::WritesVariable(_) => None,
        Definition::Method { name, source: MethodSource::Body(body), visibility, tentative } => {
            let number = numbering.number(body);
            Some((*target, StableDefinition::Body { name, number, visibility, tentative }))
        }
        _ => Some((*target, StableDefinition::Other(definition))),
    });
    entries.collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::sync::Arc;

    use super::*;
    use crate::{Dependencies, Dialect, Owner, Settings, Source, World};

    const PLAIN: Dialect =
        Dialect { is_macro: |_| false, block_scope: |_| None, module_given_by: |_, _| None };

    const CART: &str = "class Cart\n  def total(tax) = 1\n  def size = 2\nend\n";

    fn write(files: &mut Files, path: &str, text: &str) -> FileId {
        let source = Source { path: path.into(), bytes: text.as_bytes().into() };
        files.write(RubyFile::read(source, Default::default(), PLAIN))
    }

    /// Who defines what, and in which order.
    fn methods(hierarchy: &Hierarchy) -> Vec<impl PartialEq + use<>> {
        let entries =
            hierarchy.classes.keys().flat_map(|&it| [Owner::instance(it), Owner::singleton(it)]);
        let names: BTreeSet<_> =
            entries.flat_map(|it| hierarchy.entries(it)).map(|it| it.0).collect();
        let definitions = |name| {
            let entry = |&owner: &Owner| (owner, hierarchy.entry(owner, name).cloned());
            (name, hierarchy.definers(name).iter().map(entry).collect::<Vec<_>>())
        };
        names.into_iter().map(definitions).collect()
    }

    /// Whether the edit of `CART` needs no build. If so, it must give what a build does.
    fn is_patched((path, other): (&str, &str), (old, new): (&str, &str)) -> bool {
        let settings = Settings { test_paths: vec!["test".into()], ..Settings::default() };
        let build = |files: &Files| {
            let world = Arc::new(World::new(Dependencies::of(files, &settings), None));
            Hierarchy::new(files, &world, &|_| {})
        };
        let mut files = Files::new(settings.installed.clone());
        write(&mut files, path, other);
        write(&mut files, "cart.rb", CART);
        let before = build(&files);
        let edited = write(&mut files, "cart.rb", &CART.replace(old, new));
        let patched = before.with_methods_of(&files, &[edited]);
        patched.inspect(|it| assert!(methods(it) == methods(&build(&files)), "{new}")).is_some()
    }

    #[test]
    fn plain_methods_change_without_a_build() {
        let other = ("order.rb", "class Order\n  def tax = 1\n  def size = 1\nend\n");
        for edit in [
            ("def total", "def tax = 0\n  def total"),
            ("def size = 2", ""),
            ("def size", "private\n  def size"),
            ("def size", "def self.size"),
            ("def size = 2", "attr_reader :size"),
            ("(tax)", "(tax, rate = 1)"),
        ] {
            assert!(is_patched(other, edit), "{edit:?}");
        }
    }

    #[test]
    fn a_method_that_something_rests_on_needs_a_build() {
        for other in [
            ("a.rb", "class Cart\n  alias levy tax\nend\n"),
            ("a.rb", "class Cart\n  private :tax\nend\n"),
            ("a.rb", "class Cart\n  remove_method :tax\nend\n"),
            ("a.rb", "class Cart\n  def wrap(mixin) = extend(mixin)\nend\n"),
            ("a.rb", "class Order < Cart\n  tax :high\nend\n"),
            ("a.rbs", "class Cart\n  def tax: () -> Integer\nend\n"),
            ("test/a.rb", "class Cart\n  def tax = 0\nend\n"),
        ] {
            assert!(!is_patched(other, ("def size", "def tax = 0\n  def size")), "{other:?}");
        }
    }

    #[test]
    fn an_edit_of_more_than_plain_methods_needs_a_build() {
        for edit in [
            ("def size", "def method_missing"),
            ("def size", "LIMIT = 1\n  def size"),
            ("def size", "#: () -> Integer\n  def count"),
            ("class Cart", "def tax = 0\nclass Cart"),
        ] {
            assert!(!is_patched(("a.rb", ""), edit), "{edit:?}");
        }
    }
}
