//! What the bodies of a project tell each other.

use std::sync::Arc;

use rigor_ruby_syntax::{Interner, Name};

use crate::index::{BodyRef, Owner};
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

/// A key, by its number among those of one project.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct KeyId {
    /// Twice the number, plus one if the fact is `Dynamic` while nothing contributes.
    bits: u32,
}

impl KeyId {
    fn position(self) -> usize {
        (self.bits / 2) as usize
    }
}

/// The facts of one round. Clones share their values until one of them changes.
#[derive(Clone, Default)]
pub(crate) struct Facts {
    keys: Arc<Interner<Key>>,
    /// By [`KeyId`]. `None` before the first round, when every fact is `Dynamic`.
    values: Option<Arc<Vec<Type>>>,
}

impl Facts {
    pub(crate) fn id(&self, key: Key) -> KeyId {
        // Keeping the value that they start with saves inferring their readers again.
        let is_unknown_by_default = matches!(key, Key::Param(..) | Key::Yields(_));
        KeyId { bits: self.keys.intern(key) * 2 + u32::from(is_unknown_by_default) }
    }

    /// `bot` if nothing contributes, except that parameters and block arguments are then unknown.
    pub(crate) fn get(&self, key: Key) -> Type {
        self.at(self.id(key))
    }

    pub(crate) fn at(&self, id: KeyId) -> Type {
        match self
            .values
            .as_ref()
            .map(|values| values.get(id.position()).copied().unwrap_or(Type::BOT))
        {
            Some(Type::BOT) if id.bits % 2 == 1 => Type::DYNAMIC,
            value => value.unwrap_or(Type::DYNAMIC),
        }
    }

    /// Whether the two are surely equal, by a test that takes no time.
    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        self.values.as_ref().map(Arc::as_ptr) == other.values.as_ref().map(Arc::as_ptr)
    }

    /// These facts, with the `stale` ones joined afresh from `contributions`, in the order given.
    pub(super) fn refreshed<'a>(
        &self,
        stale: &[KeyId],
        contributions: impl Iterator<Item = &'a (KeyId, Type)>,
    ) -> Self {
        let mut values = self.values.clone().unwrap_or_default();
        if let Some(last) = stale.iter().max() {
            let mut fresh: Vec<Option<Type>> = vec![None; last.position() + 1];
            stale.iter().for_each(|id| fresh[id.position()] = Some(Type::BOT));
            for &(id, ty) in contributions {
                if let Some(Some(fact)) = fresh.get_mut(id.position()) {
                    *fact = fact.join(ty);
                }
            }
            for &id in stale {
                let fact = self
                    .keys
                    .get(id.position() as u32)
                    .settle(fresh[id.position()].unwrap_or(Type::BOT));
                if values.get(id.position()).copied().unwrap_or(Type::BOT) != fact {
                    let values = Arc::make_mut(&mut values);
                    values.resize(values.len().max(fresh.len()), Type::BOT);
                    values[id.position()] = fact;
                }
            }
        }
        Self { keys: self.keys.clone(), values: Some(values) }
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
