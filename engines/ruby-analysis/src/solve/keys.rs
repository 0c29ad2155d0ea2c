//! The names of facts, and their numbers.

use std::sync::Arc;

use rigor_ruby_syntax::{Interner, Name};

use crate::file::RubyFile;
use crate::index::{BodyRef, Owner};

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

/// A key, by its number among those of one project, and in the low bits its [`Kind`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct KeyId(u32);

const KIND_BITS: u32 = 3;

/// What sets a fact apart in how it is joined and read.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Returns,
    Yields,
    Param,
    Presence,
    Other,
}

impl KeyId {
    /// For reading only whether anything contributes: the fact is then `Dynamic`, and else `bot`.
    pub(crate) fn presence(self) -> Self {
        Self::new(self.0 >> KIND_BITS, Kind::Presence)
    }

    fn new(number: u32, kind: Kind) -> Self {
        Self(number << KIND_BITS | kind as u32)
    }

    pub(super) fn position(self) -> usize {
        (self.0 >> KIND_BITS) as usize
    }

    pub(super) fn kind(self) -> Kind {
        let kinds = [Kind::Returns, Kind::Yields, Kind::Param, Kind::Presence];
        kinds.get(self.0 as usize % (1 << KIND_BITS)).copied().unwrap_or(Kind::Other)
    }
}

/// Numbers the keys of a project, and of all that edits make of it.
///
/// Most keys are about a body, and have a number that is set aside for them and takes no search.
pub(super) struct Keys {
    /// For each file, the first number of each body, and then the end of the last one's.
    starts: Vec<Box<[u32]>>,
    set_aside: u32,
    others: Interner<Key>,
}

/// A body's numbers go to its result, to what it yields, and from here on to its parameters.
const FIRST_PARAM: u32 = 2;

impl Keys {
    pub(super) fn new(files: &[Arc<RubyFile>]) -> Self {
        let mut next = 0;
        let starts = files.iter().map(|file| {
            let params = file.syntax.bodies.iter().map(|body| body.params.list.len() as u32);
            let counts = params.map(|params| FIRST_PARAM + params).chain([0]);
            let starts = counts.map(|count| {
                next += count;
                next - count
            });
            starts.collect()
        });
        Self { starts: starts.collect(), set_aside: next, others: Interner::new() }
    }

    #[inline]
    pub(super) fn id(&self, key: Key) -> KeyId {
        let (kind, number) = match key {
            Key::Returns(body) => (Kind::Returns, self.set_aside_for(body, 0)),
            Key::Yields(body) => (Kind::Yields, self.set_aside_for(body, 1)),
            Key::Param(body, position) => {
                (Kind::Param, self.set_aside_for(body, FIRST_PARAM + u32::from(position)))
            }
            _ => (Kind::Other, None),
        };
        KeyId::new(number.unwrap_or_else(|| self.search(key)), kind)
    }

    /// `None` for a body or a parameter that an edit has brought.
    fn set_aside_for(&self, body: BodyRef, offset: u32) -> Option<u32> {
        let starts = self.starts.get(body.file.0 as usize)?.get(body.body.index()..)?;
        let [start, end] = *starts.first_chunk()?;
        Some(start + offset).filter(|&number| number < end)
    }

    fn search(&self, key: Key) -> u32 {
        let known = self.others.find(&key);
        self.set_aside + known.map_or_else(|| self.others.intern(key), |(id, _)| id)
    }
}
