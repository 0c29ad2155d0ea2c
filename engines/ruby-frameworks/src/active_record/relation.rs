//! Models and relations as types.

use rigor_ruby_index::{Hierarchy, Owner};
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::{Bound, Type};

pub(super) fn base() -> Name {
    name!("ActiveRecord::Base")
}

pub fn is_model(hierarchy: &Hierarchy, class: Name) -> bool {
    hierarchy.is_below(class, base())
}

/// A query for records of this type.
pub(super) fn relation(record: Type) -> Type {
    Type::generic(name!("ActiveRecord::Relation"), [record], Bound::Below)
}

/// The value of a `has_many`.
pub(super) fn collection(record: Type) -> Type {
    Type::generic(name!("ActiveRecord::Associations::CollectionProxy"), [record], Bound::Below)
}

/// The records of a query or of an association, if this member is one.
pub(crate) fn records(member: Type) -> Option<Type> {
    let class = member.class()?;
    (class == name!("ActiveRecord::Relation")
        || class == name!("ActiveRecord::Associations::CollectionProxy"))
    .then(|| member.argument(0))
}

/// The namespace of a class, and the last segment of its name.
pub(super) fn split(class: Name) -> (&'static str, &'static str) {
    class.as_str().rsplit_once("::").unwrap_or(("", class.as_str()))
}

/// The model of a record, of a relation, or of a class.
pub fn model_of(hierarchy: &Hierarchy, member: Type) -> Option<Name> {
    let record = records(member).map_or(member, Type::known).members().next()?;
    Owner::of(record).map(|owner| owner.class).filter(|&class| is_model(hierarchy, class))
}
