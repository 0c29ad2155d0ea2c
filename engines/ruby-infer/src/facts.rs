//! What the bodies of a project tell each other.

use std::sync::Arc;

use rigor_ruby_index::{BitSet, Files};
use rigor_ruby_syntax::Name;
use rigor_ruby_types::Type;
use rustc_hash::FxHashMap;

use crate::change::Change;
use crate::keys::{FactKind, Key, KeyId, KeyTable, Slot};

/// More classes than this say nothing of what the unknown rest of a fact may be.
const MAX_KNOWN_CLASSES: usize = 2;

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

    /// What a constant was given, whatever may have been done to its value since.
    pub fn assigned(&self, owner: Name, name: Name) -> Type {
        let slot = Slot::Constant { owner, name };
        match self.get(Key::Assigned(slot)) {
            Type::BOT => self.get(Key::Value(slot)),
            assigned => assigned,
        }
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

    /// Where the `other` facts differ from these.
    pub(crate) fn changes_to<'a>(&'a self, other: &'a Self) -> FactChanges<'a> {
        /// So many are compared at once, since nearly all are equal.
        const CHUNK: usize = 64;
        let positions = self.values.as_ref().zip(other.values.as_ref()).map(|(own, others)| {
            let (mut positions, shared) = (BitSet::default(), own.len().min(others.len()));
            let chunks = own[..shared].chunks(CHUNK).zip(others[..shared].chunks(CHUNK));
            let differs =
                |a: &[Type], b: &[Type]| a.iter().zip(b).fold(false, |any, (a, b)| any | (a != b));
            for (chunk, (a, b)) in chunks.enumerate().filter(|(_, (a, b))| differs(a, b)) {
                let unequal = (0..a.len()).filter(|&at| a[at] != b[at]);
                unequal.for_each(|at| _ = positions.insert(chunk * CHUNK + at));
            }
            (shared..own.len().max(others.len())).for_each(|at| _ = positions.insert(at));
            positions
        });
        let is_first = self.values.is_none() && other.values.is_none();
        FactChanges {
            old: self,
            new: other,
            positions: positions.or(is_first.then(BitSet::default)),
        }
    }

    /// These facts, with the `stale` ones joined afresh from `contributions`, in the order given.
    pub(crate) fn refreshed<'a>(
        &self,
        StaleKeys { ids: stale, positions }: &StaleKeys,
        contributions: impl Iterator<Item = &'a [(KeyId, Type)]>,
    ) -> Self {
        let old = self.values.clone().unwrap_or_default();
        let Some(last) = stale.iter().max() else {
            return Self { keys: self.keys.clone(), values: Some(old) };
        };
        let mut values = Vec::clone(&old);
        values.resize(values.len().max(last.position() + 1), Type::BOT);
        stale.iter().for_each(|id| values[id.position()] = Type::BOT);
        let mut changes = FxHashMap::default();
        for writes in contributions {
            for &(id, ty) in writes.iter().filter(|write| positions.contains(write.0.position())) {
                let joined = match id.kind() {
                    FactKind::Changes => changes.entry(id.position()).or_insert(Type::BOT),
                    _ => &mut values[id.position()],
                };
                *joined = joined.join(ty);
            }
        }
        stale
            .iter()
            .for_each(|id| values[id.position()] = settle(id.kind(), values[id.position()]));
        for (position, changes) in changes {
            values[position] = Change::apply_all(changes, values[position]);
        }
        let is_same = |id: &KeyId| {
            values[id.position()] == old.get(id.position()).copied().unwrap_or(Type::BOT)
        };
        let values = if stale.iter().all(is_same) { old } else { Arc::new(values) };
        Self { keys: self.keys.clone(), values: Some(values) }
    }
}

/// The facts that must be joined afresh, each once.
#[derive(Default)]
pub(crate) struct StaleKeys {
    pub(crate) ids: Vec<KeyId>,
    positions: BitSet,
}

impl StaleKeys {
    pub(crate) fn add(&mut self, writes: &[(KeyId, Type)]) {
        let ids = writes.iter().map(|write| write.0);
        self.ids.extend(ids.filter(|id| self.positions.insert(id.position())));
    }
}

/// The way from the facts of one round to those of another.
pub(crate) struct FactChanges<'a> {
    old: &'a Facts,
    new: &'a Facts,
    /// Those of the values that may differ; `None` if all may.
    positions: Option<BitSet>,
}

impl FactChanges<'_> {
    /// Whether reading these facts gives the same in both.
    pub(crate) fn spare(&self, reads: &[KeyId]) -> bool {
        let reads_same = |&id: &KeyId| self.old.at(id) == self.new.at(id);
        match &self.positions {
            Some(positions) if positions.is_empty() => true,
            Some(positions) => {
                reads.iter().all(|id| !positions.contains(id.position()) || reads_same(id))
            }
            None => reads.iter().all(reads_same),
        }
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
        _ => {
            let classes = fact.map(|member| match member {
                Type::NIL => member,
                Type::EXCUSED_NIL | Type::TRUE | Type::FALSE => Type::BOT,
                _ if !matches!(kind, FactKind::Returns) && is_plain_value(member) => Type::BOT,
                _ => member.unshaped().widen().map_parts(|_| Type::DYNAMIC),
            });
            let is_telling = classes.known().without_nil().members().count() <= MAX_KNOWN_CLASSES;
            classes.filter(|member| is_telling || member == Type::NIL || member == Type::DYNAMIC)
        }
    }
}

/// Nearly any variable may hold one of these, so that says nothing of what else it holds.
fn is_plain_value(member: Type) -> bool {
    member.class().is_some_and(|class| {
        matches!(
            class.as_str(),
            "Array" | "Enumerator" | "Float" | "Hash" | "Integer" | "Proc" | "String" | "Symbol"
        )
    })
}
