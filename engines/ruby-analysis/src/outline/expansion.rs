//! What the macros and the schema of a Rails application say, as written.

use rigor_ruby_signatures::{Side, Visibility};
use rigor_ruby_syntax::Name;

use super::{Arity, Definition, MethodSource};
use crate::types::Type;

pub(crate) const ANY_ARGUMENTS: Arity = (0, None);
pub(crate) const NO_ARGUMENTS: Arity = (0, Some(0));
pub(crate) const ONE_ARGUMENT: Arity = (1, Some(1));

/// What a call does to its class, if the macro `name` turns out to be Rails's.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expansion {
    pub(crate) name: Name,
    pub(crate) effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Effect {
    Define(Side, Definition),
    Association(Association),
    /// The model's table; `None` if we cannot read its name.
    Table(Option<Name>),
    /// The models below have a prefix or suffix to the names of their tables.
    TableAffix,
    Abstract,
    /// It and the models below have a database of their own.
    Connection,
    /// Views may call this method of a controller.
    Helper(Name),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Association {
    pub(crate) name: Name,
    pub(crate) is_collection: bool,
    pub(crate) class: Associated,
}

/// How the class of an association's records is found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Associated {
    /// From the association's own name.
    Implied,
    Named(Name),
    /// It is that of the association `source` of the records of `through`.
    Through {
        through: Name,
        source: Option<Name>,
    },
    Unknown,
}

/// One `ActiveRecord::Schema.define`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Schema {
    /// That of the last migration that it reflects.
    pub(crate) version: i64,
    pub(crate) tables: Vec<Table>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table {
    pub(crate) name: Name,
    /// Each with the type of its reader.
    pub(crate) columns: Vec<(Name, Type)>,
    /// False if it may have columns that we cannot read.
    pub(crate) is_complete: bool,
}

impl Expansion {
    fn methods(&self) -> impl Iterator<Item = Name> {
        self.effects.iter().filter_map(|effect| match *effect {
            Effect::Define(_, Definition::Method { name, .. })
            | Effect::Association(Association { name, .. }) => Some(name),
            _ => None,
        })
    }
}

impl Definition {
    /// The methods that it names exactly.
    pub(crate) fn methods(&self) -> impl Iterator<Item = Name> {
        let (one, many) = match self {
            Self::Method { name, .. } | Self::Alias { new: name, .. } => (Some(*name), None),
            Self::Expansion(expansion) => (None, Some(expansion.methods())),
            _ => (None, None),
        };
        one.into_iter().chain(many.into_iter().flatten())
    }

    /// A public method with no body. In `returns`, `instance` stands for one of the receiver's.
    pub(crate) fn generated(name: Name, arity: Arity, returns: Type) -> Self {
        let source = MethodSource::Generated { arity, returns };
        Self::Method { name, source, visibility: Visibility::Public, tentative: false }
    }
}

/// The methods that an attribute of type `ty` gives its model.
pub(crate) fn attribute_methods(
    name: &str,
    ty: Type,
) -> impl Iterator<Item = (String, Arity, Type)> {
    let earlier = ty.join(Type::QUIET_NIL);
    [
        ("", "", NO_ARGUMENTS, ty),
        ("", "=", ONE_ARGUMENT, Type::DYNAMIC),
        ("", "?", NO_ARGUMENTS, Type::BOOL),
        ("", "_before_last_save", NO_ARGUMENTS, earlier),
        ("", "_before_type_cast", NO_ARGUMENTS, Type::DYNAMIC),
        ("", "_came_from_user?", NO_ARGUMENTS, Type::BOOL),
        ("", "_change", NO_ARGUMENTS, Type::DYNAMIC),
        ("", "_change_to_be_saved", NO_ARGUMENTS, Type::DYNAMIC),
        ("", "_changed?", ANY_ARGUMENTS, Type::BOOL),
        ("", "_for_database", NO_ARGUMENTS, Type::DYNAMIC),
        ("", "_in_database", NO_ARGUMENTS, earlier),
        ("", "_previous_change", NO_ARGUMENTS, Type::DYNAMIC),
        ("", "_previously_changed?", ANY_ARGUMENTS, Type::BOOL),
        ("", "_previously_was", NO_ARGUMENTS, earlier),
        ("", "_was", NO_ARGUMENTS, earlier),
        ("", "_will_change!", NO_ARGUMENTS, Type::DYNAMIC),
        ("clear_", "_change", NO_ARGUMENTS, Type::DYNAMIC),
        ("restore_", "!", NO_ARGUMENTS, Type::DYNAMIC),
        ("saved_change_to_", "", NO_ARGUMENTS, Type::DYNAMIC),
        ("saved_change_to_", "?", ANY_ARGUMENTS, Type::BOOL),
        ("will_save_change_to_", "?", ANY_ARGUMENTS, Type::BOOL),
    ]
    .into_iter()
    .map(move |(prefix, suffix, arity, returns)| ([prefix, name, suffix].concat(), arity, returns))
}
