//! What the bodies of a project tell each other.

use std::sync::Arc;

use rigor_ruby_index::Files;
use rigor_ruby_types::Type;

use crate::keys::{FactKind, Key, KeyId, KeyTable};

/// The facts of one round. Clones share their values until one of them changes.
#[derive(Clone)]
pub struct Facts {
    keys: Arc<KeyTable>,
    /// By [`KeyId`]. `None` before the first round, when every fact is `Dynamic`.
    values: Option<Arc<Vec<Type>>>,
}

impl Facts {
    pub fn unknown(files: &Files) -> Self {
        Self { keys: Arc::new(KeyTable::new(files)), values: None }
    }

    #[inline]
    pub fn id(&self, key: Key) -> KeyId {
        self.keys.id(key)
    }

    /// `bot` if nothing contributes, except that parameters and block arguments are then unknown.
    pub fn get(&self, key: Key) -> Type {
        self.at(self.id(key))
    }

    #[inline]
    pub fn at(&self, id: KeyId) -> Type {
        let Some(values) = &self.values else { return Type::DYNAMIC };
        match (values.get(id.position()).copied().unwrap_or(Type::BOT), id.kind()) {
            // Keeping the value that they start with saves inferring their readers again.
            (Type::BOT, FactKind::Param | FactKind::Yields) => Type::DYNAMIC,
            (Type::BOT, _) => Type::BOT,
            (_, FactKind::Presence) => Type::DYNAMIC,
            (value, _) => value,
        }
    }

    pub(crate) fn equals(&self, other: &Self) -> bool {
        self.values == other.values
    }

    /// Whether reading these facts gives the same in both.
    pub(crate) fn agree_on(&self, reads: &[KeyId], other: &Self) -> bool {
        let reads_same = |&id: &KeyId| self.at(id) == other.at(id);
        match (&self.values, &other.values) {
            (Some(own), Some(others)) if !Arc::ptr_eq(own, others) => {
                // Nearly all are stored alike, which is quicker to see.
                let (own, others) = (own.as_slice(), others.as_slice());
                let is_alike = |id: &KeyId| own.get(id.position()) == others.get(id.position());
                reads.iter().all(|id| is_alike(id) || reads_same(id))
            }
            (Some(_), Some(_)) | (None, None) => true,
            _ => reads.iter().all(reads_same),
        }
    }

    /// These facts, with the `stale` ones joined afresh from `contributions`, in the order given.
    pub(crate) fn refreshed<'a>(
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
                let fact = settle(id.kind(), fresh[id.position()].unwrap_or(Type::BOT));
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

/// Of a fact that is partly unknown only the classes are kept, so that its readers are seldom
/// inferred again.
fn settle(kind: FactKind, fact: Type) -> Type {
    match kind {
        FactKind::Param if fact == Type::UNSEEN => fact,
        _ if fact == Type::UNSEEN => Type::DYNAMIC,
        _ if !fact.contains(Type::DYNAMIC) => fact,
        FactKind::Yields => Type::DYNAMIC,
        _ => fact.map(|member| match member {
            Type::NIL => member,
            Type::EXCUSED_NIL | Type::TRUE | Type::FALSE => Type::BOT,
            _ => member.unshaped().widen().map_parts(|_| Type::DYNAMIC),
        }),
    }
}
