//! What the bodies of a project tell each other.

use rigor_ruby_syntax::Name;
use rustc_hash::FxHashMap;

use crate::index::{BodyRef, FileId, Owner};
use crate::types::Type;

/// Names one fact. A fact is a type: the join of what every body contributes to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Returns(BodyRef),
    /// The arguments of each `yield`, as tuples.
    Yields(BodyRef),
    /// What callers pass for the parameter at a position.
    Param(BodyRef, u16),
    /// What is assigned to a slot.
    Value(Slot),
    /// What happens to the value in a slot afterwards: a union of [`Change`](crate::infer::Change)s.
    Changes(Slot),
    /// `initialize` always sets the slot.
    Initialized(Slot),
    /// A method of this name is called on something unknown.
    UnknownCall(Name),
    /// The members of a record class are set in a way that we do not follow.
    Scrambled(Name),
    /// The text of a file, which a caller has looked into. It has no value.
    Code(FileId),
    /// The class is instantiated.
    Made(Name),
}

/// A variable that outlives a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Slot {
    /// An instance variable or record member, as one owner's code sets it.
    Instance(Owner, Name),
    /// A class variable or a global, by name alone.
    Shared(Name),
    Constant {
        owner: Name,
        name: Name,
    },
}

/// The facts of one round.
#[derive(Default)]
pub(crate) struct Facts {
    /// `None` before the first round, when every fact is `Dynamic`.
    known: Option<FxHashMap<Key, Type>>,
}

impl Facts {
    pub(super) fn gather<'a>(contributions: impl Iterator<Item = &'a (Key, Type)>) -> Self {
        let mut known = FxHashMap::default();
        for &(key, ty) in contributions {
            let fact = known.entry(key).or_insert(Type::BOT);
            *fact = key.settle(fact.join(ty));
        }
        Self { known: Some(known) }
    }

    /// `bot` if nothing contributes.
    pub(crate) fn get(&self, key: Key) -> Type {
        match &self.known {
            _ if matches!(key, Key::Code(_)) => Type::BOT,
            Some(known) => known.get(&key).copied().unwrap_or(Type::BOT),
            None => Type::DYNAMIC,
        }
    }
}

impl Key {
    /// A fact that is partly unknown proves no more than one that is wholly so. Making them equal
    /// saves inferring its readers again.
    fn settle(self, fact: Type) -> Type {
        match self {
            Self::Param(..) if fact == Type::UNSEEN => fact,
            _ if !fact.contains(Type::DYNAMIC) && fact != Type::UNSEEN => fact,
            Self::Returns(_) if fact.contains(Type::NIL) => Type::DYNAMIC.join(Type::NIL),
            _ => Type::DYNAMIC,
        }
    }
}
