//! The thing that a name stands for.

use rigor_ruby_index::{BodyRef, Constant, Owner};
use rigor_ruby_syntax::{LocalId, Name, name};

/// A method, a constant or a variable of one analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entity {
    /// Without any scope.
    pub(crate) name: Name,
    pub(crate) kind: EntityKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EntityKind {
    /// By the owner that defines it.
    Method(Owner),
    Constant(Constant),
    InstanceVariable(Owner),
    Local(BodyRef, LocalId),
}

impl Entity {
    pub(crate) fn method(owner: Owner, name: Name) -> Self {
        Self { name, kind: EntityKind::Method(owner) }
    }

    pub(crate) fn module(class: Name) -> Self {
        let name = Name::new(class.as_str().rsplit("::").next().unwrap_or_default());
        Self { name, kind: EntityKind::Constant(Constant::Module(class)) }
    }
}

/// The full name, such as `Shop::Cart#total`.
impl std::fmt::Display for Entity {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let name = self.name;
        match self.kind {
            EntityKind::Method(owner) if !owner.is_anonymous() => {
                Owner { class: shown(owner.class), ..owner }.label(name).fmt(out)
            }
            EntityKind::Constant(Constant::Module(class)) if *self == Self::module(class) => {
                class.fmt(out)
            }
            EntityKind::Constant(Constant::Value { owner, .. }) if owner != name!("Object") => {
                write!(out, "{owner}::{name}")
            }
            _ => name.fmt(out),
        }
    }
}

/// The name to show for a class. One that we have made up, such as `Cart::<Included>`, goes by
/// the name of the class that it belongs to.
pub(crate) fn shown(class: Name) -> Name {
    class.as_str().split_once("::<").map_or(class, |(real, _)| Name::new(real))
}
