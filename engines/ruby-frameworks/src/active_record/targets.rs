//! The class of each association's records.

use rigor_ruby_index::{Builder, Hierarchy, Owner, squash};
use rigor_ruby_syntax::Name;
use rigor_ruby_types::{Bound, Type};
use rustc_hash::FxHashMap;

use super::associations::{Associated, Association, Associations};
use super::relation::{collection, split};
use crate::expander::NO_ARGUMENTS;
use crate::rails::{plural, singular};

/// How many `through`s are followed.
const MAX_HOPS: usize = 4;

/// The models, by the squashed last segment of their names, in the singular and in the plural.
type Directory = [FxHashMap<String, Vec<Name>>; 2];

pub(super) fn add_readers(builder: &mut Builder<'_>, declared: &Associations, models: &[Name]) {
    let mut directory = Directory::default();
    for &model in models {
        let key = squash(split(model).1);
        directory[1].entry(plural(&key)).or_default().push(model);
        directory[0].entry(key).or_default().push(model);
    }
    for (&class, associations) in declared {
        for association in associations {
            let search = Search { hierarchy: builder.hierarchy(), declared, directory: &directory };
            let model = search.class_of(class, association, MAX_HOPS);
            let returns = match model.map(|model| Type::instance(model, Bound::Below)) {
                None => Type::DYNAMIC,
                Some(record) if association.is_collection => collection(record),
                Some(record) => record.join(Type::EXCUSED_NIL),
            };
            builder.generate(Owner::instance(class), association.name, NO_ARGUMENTS, returns);
        }
    }
}

struct Search<'a> {
    hierarchy: &'a Hierarchy,
    declared: &'a Associations,
    directory: &'a Directory,
}

impl Search<'_> {
    fn class_of(&self, owner: Name, association: &Association, hops: usize) -> Option<Name> {
        let directory = self.directory;
        let name = association.name.as_str();
        match association.class {
            Associated::Implied => {
                let candidates =
                    directory[usize::from(association.is_collection)].get(&squash(name))?;
                nearest(owner, candidates.iter().map(|&model| (split(model).0, model)))
            }
            Associated::Named(written) => {
                let path = written.as_str().trim_start_matches("::");
                let candidates = directory[0].get(&squash(split(written).1))?.iter();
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
                let implied = [Name::new(&singular(name)), association.name];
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
