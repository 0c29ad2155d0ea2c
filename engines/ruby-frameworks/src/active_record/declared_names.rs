//! What a model declares, for those who describe it or rename a part of it.

use std::collections::BTreeSet;

use rigor_ruby_index::{Hierarchy, Macro, Owner};
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::Type;

use super::associations;
use super::relation::is_model;
use crate::active_model::attribute_methods;
use crate::rails::is_callback;

/// What a macro adds to a class, in the terms of those who read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MacroKind {
    Association,
    Scope,
    Callback,
}

impl MacroKind {
    pub fn of(written: &Macro) -> Option<Self> {
        match written.call.name.as_str() {
            "scope" => Some(Self::Scope),
            name if associations::MACROS.contains(&name) => Some(Self::Association),
            name => is_callback(name).then_some(Self::Callback),
        }
    }
}

/// The columns of a model's table, by name.
pub fn columns_of(hierarchy: &Hierarchy, model: Name) -> BTreeSet<Name> {
    let models = hierarchy.superclasses(model).filter(|&it| is_model(hierarchy, it));
    models.flat_map(|it| hierarchy.tagged_names(it)).map(Name::new).collect()
}

/// Whether a model's relations would answer the name themselves, in place of its class method.
pub fn is_taken_by_relations(hierarchy: &Hierarchy, owner: Owner, name: Name) -> bool {
    let relation = Owner::instance(name!("ActiveRecord::Relation"));
    owner.side == Side::Singleton
        && is_model(hierarchy, owner.class)
        && !hierarchy.dispatch(relation, true, name).methods.is_empty()
}

/// The column that gives a model this method, as `title` gives `title_changed?`.
pub(super) fn column_behind(hierarchy: &Hierarchy, model: Name, method: Name) -> Option<Name> {
    let gives = |column: &Name| {
        method.as_str().contains(column.as_str())
            && attribute_methods(column.as_str(), Type::DYNAMIC).any(|it| it.0 == method.as_str())
    };
    columns_of(hierarchy, model).into_iter().filter(gives).max_by_key(|it| it.as_str().len())
}
