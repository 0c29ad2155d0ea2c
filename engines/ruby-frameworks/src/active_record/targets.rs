//! The class of each association's records.

use rigor_ruby_index::{Builder, Hierarchy, Owner, squash};
use rigor_ruby_inflector::Inflector;
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::{Bound, Type};
use rustc_hash::FxHashMap;

use super::associations::{Associated, Association, Associations};
use super::relation::{collection, split};
use crate::expander::NO_ARGUMENTS;

/// How many `through`s are followed.
const MAX_HOPS: usize = 4;

/// The models, by the squashed last segment of their names.
type Directory = FxHashMap<String, Vec<Name>>;

pub(super) fn add_readers(
    builder: &mut Builder<'_>,
    declared: &Associations,
    models: &[Name],
    inflector: &Inflector,
) {
    let mut directory = Directory::default();
    for &model in models {
        directory.entry(squash(split(model).1)).or_default().push(model);
    }
    for (&class, associations) in declared {
        for association in associations {
            let search = Search {
                hierarchy: builder.hierarchy(),
                declared,
                directory: &directory,
                inflector,
            };
            let model = search.class_of(class, association, MAX_HOPS);
            let returns = match model.map(|model| Type::instance(model, Bound::Below)) {
                None => Type::DYNAMIC,
                Some(record) if association.is_collection => collection(record),
                Some(record) => record.join(Type::EXCUSED_NIL),
            };
            builder.generate(Owner::instance(class), association.name, NO_ARGUMENTS, returns);
            if matches!(association.class, Associated::Through { .. }) {
                builder.tag(joining(), association.name, Type::TRUE);
            }
            if let Some(wanted) = association
                .class_name(inflector)
                .filter(|it| model.is_none() && !exists(builder.hierarchy(), it))
            {
                builder.tag(unresolved(class), association.name, Type::symbol(Name::new(&wanted)));
            }
        }
    }
}

/// The scope of the tags for the associations that join other tables.
pub(super) fn joining() -> Name {
    name!("association through another")
}

/// The scope in which each association of a model is tagged with the class that it lacks, if any.
pub(super) fn unresolved(model: Name) -> Name {
    Name::new(&format!("class that an association of {model} lacks"))
}

/// Whether any namespace may have a class of this name.
fn exists(hierarchy: &Hierarchy, path: &str) -> bool {
    let path = path.trim_start_matches("::");
    let last = Name::new(path.rsplit("::").next().unwrap_or_default());
    hierarchy.declares_constant_named(last)
        || hierarchy.may_be_in_any_scope(last)
        || hierarchy.class_exists(Name::new(path))
        || hierarchy.world.may_define(Name::new(path))
        || path
            .split_once("::")
            .is_some_and(|(root, _)| hierarchy.builtin(Name::new(root)).is_some())
}

struct Search<'a> {
    hierarchy: &'a Hierarchy,
    declared: &'a Associations,
    directory: &'a Directory,
    inflector: &'a Inflector,
}

impl Search<'_> {
    fn class_of(&self, owner: Name, association: &Association, hops: usize) -> Option<Name> {
        let directory = self.directory;
        let name = association.name.as_str();
        match association.class {
            Associated::Implied => {
                let one = if association.is_collection {
                    self.inflector.singularize(name)
                } else {
                    name.to_owned()
                };
                let candidates = directory.get(&squash(&one))?;
                nearest(owner, candidates.iter().map(|&model| (split(model).0, model)))
            }
            Associated::Named(written) => {
                let path = written.as_str().trim_start_matches("::");
                let candidates = directory.get(&squash(split(written).1))?.iter();
                let scoped =
                    candidates.filter_map(|&model| match model.as_str().strip_suffix(path)? {
                        "" => Some(("", model)),
                        scope => Some((
                            scope.strip_suffix("::").filter(|_| path == written.as_str())?,
                            model,
                        )),
                    });
                nearest(owner, scoped)
            }
            Associated::Through { through, source } => {
                let hops = hops.checked_sub(1)?;
                let first = self.association(owner, through)?;
                let middle = self.class_of(first.0, &first.1, hops)?;
                let implied = [Name::new(&self.inflector.singularize(name)), association.name];
                let sources = source.as_ref().map_or(&implied[..], std::slice::from_ref);
                let second = sources.iter().find_map(|&source| self.association(middle, source))?;
                self.class_of(second.0, &second.1, hops)
            }
            Associated::Unknown => None,
        }
    }

    /// An association of a class, and which of its ancestors declares it.
    fn association(&self, class: Name, name: Name) -> Option<(Name, Association)> {
        self.hierarchy.chain(Owner::instance(class)).iter().find_map(|link| {
            let found = self.declared.get(&link.class)?.iter().rfind(|it| it.name == name)?;
            Some((link.class, *found))
        })
    }
}

/// Of some models with their namespaces, the one that Rails finds first from inside `owner`.
fn nearest<'a>(owner: Name, candidates: impl Iterator<Item = (&'a str, Name)>) -> Option<Name> {
    let candidates: Vec<_> = candidates.collect();
    // Which namespace a host lies in is not known.
    if Owner::instance(owner).is_hosts() && candidates.len() > 1 {
        return None;
    }
    let encloses = |scope: &str| {
        let rest = owner.as_str().strip_prefix(scope);
        scope.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
    };
    let visible = candidates.into_iter().filter(|(scope, _)| encloses(scope));
    visible.max_by_key(|(scope, _)| scope.len()).map(|(_, model)| model)
}
