//! The names of facts, and their numbers.

use std::ops::Range;

use rigor_ruby_index::{BodyRef, Files, Owner};
use rigor_ruby_syntax::{Interner, Name};

use crate::review::TemplateLocal;

/// Names one fact. A fact is a type: the join of what every body contributes to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Returns(BodyRef),
    /// The arguments of each `yield`, as tuples.
    Yields(BodyRef),
    /// What callers pass for the parameter at a position.
    Param(BodyRef, u16),
    /// What is assigned to a slot, with all that is done to it afterwards.
    Value(Slot),
    /// A string or a container as a constant was given it. This is only to show to people.
    Assigned(Slot),
    /// For writing only: a [`Change`](crate::change::Change) to the value in a slot.
    Changes(Slot),
    /// `initialize` always sets the slot.
    Initialized(Slot),
    /// What is passed in one place to a method of this name, on a receiver that is unknown.
    Passed {
        method: Name,
        place: ArgumentPlace,
        by_tests: bool,
    },
    /// The members of a record class are set in a way that we do not follow.
    MembersUnknown(Name),
    Local(TemplateLocal),
    /// The class is instantiated.
    Made(Name),
    /// `Class.new` is handed the class as a value, and so makes a subclass that the index lacks.
    Subclassed(Name),
}

/// Where an argument stands in a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArgumentPlace {
    Position(u8),
    Keyword(Name),
    /// A splat hides that.
    Any,
}

/// A variable that outlives a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// An instance variable or record member, as one owner's code sets it.
    Instance(Owner, Name),
    /// A class variable or a global, by name alone.
    Shared(Name),
    Constant {
        owner: Name,
        name: Name,
    },
}

/// A key, by its number among those of one project, and in the low bits its [`FactKind`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct KeyId(u32);

const KIND_BITS: u32 = 3;

/// What sets a fact apart in how it is joined and read.
#[derive(Clone, Copy, PartialEq)]
pub enum FactKind {
    Returns,
    Yields,
    Param,
    Presence,
    /// A write that bears on the fact of the same number.
    Changes,
    Other,
}

impl KeyId {
    /// For reading only whether anything contributes: the fact is then `Dynamic`, and else `bot`.
    pub(crate) fn presence(self) -> Self {
        Self::new(self.0 >> KIND_BITS, FactKind::Presence)
    }

    fn new(number: u32, kind: FactKind) -> Self {
        Self(number << KIND_BITS | kind as u32)
    }

    pub fn position(self) -> usize {
        (self.0 >> KIND_BITS) as usize
    }

    pub fn kind(self) -> FactKind {
        use FactKind::{Changes, Other, Param, Presence, Returns, Yields};
        let kinds = [Returns, Yields, Param, Presence, Changes];
        kinds.get(self.0 as usize % (1 << KIND_BITS)).copied().unwrap_or(Other)
    }
}

/// Numbers the keys of a project, and of all that edits make of it.
///
/// Most keys are about a body, and have a number that is set aside for them and takes no search.
pub(crate) struct KeyTable {
    /// By file and body, the numbers that are set aside.
    ranges: Vec<Box<[Range<u32>]>>,
    set_aside: u32,
    others: Interner<Key>,
}

/// A body's numbers go to its result, to what it yields, and from here on to its parameters.
const FIRST_PARAM: u32 = 2;

impl KeyTable {
    pub(crate) fn new(files: &Files) -> Self {
        let (mut ranges, mut next) = (vec![Box::default(); files.table_length()], 0);
        for &file in files.ids() {
            let mut of_file = Vec::new();
            for (at, body) in files.bodies(file) {
                let start = next;
                next += FIRST_PARAM + body.params.list.len() as u32;
                of_file.resize(of_file.len().max(at.number.index() + 1), 0..0);
                of_file[at.number.index()] = start..next;
            }
            ranges[file.index()] = of_file.into();
        }
        Self { ranges, set_aside: next, others: Interner::new() }
    }

    #[inline]
    pub(crate) fn id(&self, key: Key) -> KeyId {
        let (kind, number) = match key {
            Key::Returns(body) => (FactKind::Returns, self.set_aside_for(body, 0)),
            Key::Yields(body) => (FactKind::Yields, self.set_aside_for(body, 1)),
            Key::Param(body, position) => {
                (FactKind::Param, self.set_aside_for(body, FIRST_PARAM + u32::from(position)))
            }
            Key::Changes(slot) => (FactKind::Changes, Some(self.search(Key::Value(slot)))),
            _ => (FactKind::Other, None),
        };
        KeyId::new(number.unwrap_or_else(|| self.search(key)), kind)
    }

    /// `None` for a body or a parameter that an edit has brought.
    fn set_aside_for(&self, body: BodyRef, offset: u32) -> Option<u32> {
        let range = self.ranges.get(body.file.index())?.get(body.number.index())?;
        Some(range.start + offset).filter(|&number| number < range.end)
    }

    fn search(&self, key: Key) -> u32 {
        let known = self.others.find(&key);
        self.set_aside + known.map_or_else(|| self.others.intern(key), |(id, _)| id)
    }
}
