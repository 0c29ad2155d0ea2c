//! What code may do to a string or a container that it holds.

use rigor_ruby_types::{Data, Type};

/// What may have happened to an object.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    /// It was reordered or edited, and these were put into it.
    Store {
        key: Type,
        value: Type,
    },
    /// Anything, to the objects that it holds.
    Parts,
    Anything,
}

impl Change {
    /// Facts are types, so a change travels as one.
    pub(crate) fn encode(self) -> Type {
        match self {
            Self::Store { key, value } => Type::tuple([key.widen(), value.widen()]),
            Self::Parts => Type::TRUE,
            Self::Anything => Type::DYNAMIC,
        }
    }

    /// A type, after all the changes whose encodings are joined in `changes`.
    pub(crate) fn apply_all(changes: Type, ty: Type) -> Type {
        if !ty.is_perishable() || changes.contains(Type::DYNAMIC) {
            return ty.loosen();
        }
        changes.members().fold(ty, |ty, change| Self::decode(change).apply(ty))
    }

    fn decode(fact: Type) -> Self {
        match fact.data() {
            Data::Tuple { items, .. } => Self::Store { key: items[0], value: items[1] },
            Data::True => Self::Parts,
            _ => Self::Anything,
        }
    }

    pub(crate) fn apply(self, ty: Type) -> Type {
        match self {
            Self::Store { key, value } => ty.holding(key, value),
            Self::Parts => ty.loosen_parts(),
            Self::Anything => ty.loosen(),
        }
    }
}
