//! Interned strings.

use std::cell::Cell;
use std::cmp::Ordering;
use std::fmt;
use std::num::NonZero;

use crate::{Interner, Pages};

static NAMES: Interner<&'static str, Pages<&'static str>> = Interner::new();

/// A string that is stored once for the whole process.
///
/// Names sort by their text. Their hashes depend on the order in which they were first seen, so
/// the order of a hash map keyed by them differs from run to run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name(NonZero<u32>);

/// The [`Name`] of a literal, looked up once for each place that uses the macro.
#[macro_export]
macro_rules! name {
    ($text:literal) => {{
        static NAME: ::std::sync::LazyLock<$crate::Name> =
            ::std::sync::LazyLock::new(|| $crate::Name::new($text));
        *NAME
    }};
}

impl Name {
    /// The name with this text.
    pub fn new(text: &str) -> Self {
        Self::with_id(NAMES.find(text).map_or_else(|| NAMES.intern(kept(text)), |(id, _)| id))
    }

    /// The name with this text, if one has been made.
    pub fn existing(text: &str) -> Option<Self> {
        NAMES.find(text).map(|(id, _)| Self::with_id(id))
    }

    /// It is stored plus one, so that an `Option<Name>` is no larger.
    fn with_id(id: u32) -> Self {
        Self(NonZero::<u32>::MIN.saturating_add(id))
    }

    /// A number that no other name in this process has.
    #[inline]
    pub fn id(self) -> u32 {
        self.0.get() - 1
    }

    /// The text. It takes no lock.
    #[inline]
    pub fn as_str(self) -> &'static str {
        NAMES.get(self.id())
    }
}

/// A copy that is never freed. Most names are shorter than the least that the allocator hands out,
/// so they share blocks.
fn kept(text: &str) -> &'static str {
    const BLOCK_BYTES: usize = 16 << 10;
    thread_local!(static ROOM: Cell<&'static mut [u8]> = Cell::default());

    if text.len() > BLOCK_BYTES / 16 {
        return text.to_owned().leak();
    }
    let room = Some(ROOM.take()).filter(|room| room.len() >= text.len());
    let (copy, rest) = room.unwrap_or_else(|| vec![0; BLOCK_BYTES].leak()).split_at_mut(text.len());
    ROOM.set(rest);
    copy.copy_from_slice(text.as_bytes());
    str::from_utf8(copy).expect("it is a copy of a string")
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other { Ordering::Equal } else { self.as_str().cmp(other.as_str()) }
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}
