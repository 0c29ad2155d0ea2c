//! Interned strings.

use std::cmp::Ordering;
use std::fmt;

use crate::Interner;

static NAMES: Interner<Box<str>> = Interner::new();

/// A string that is stored once for the whole process.
///
/// Names sort by their text. Their hashes depend on the order in which they were first seen, so
/// the order of a hash map keyed by them differs from run to run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name(u32);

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
        Self(NAMES.find(text).map_or_else(|| NAMES.intern(text.into()), |(id, _)| id))
    }

    /// The name with this text, if one has been made.
    pub fn existing(text: &str) -> Option<Self> {
        NAMES.find(text).map(|(id, _)| Self(id))
    }

    /// A number that no other name in this process has.
    pub fn id(self) -> u32 {
        self.0
    }

    /// The text. It takes no lock.
    #[inline]
    pub fn as_str(self) -> &'static str {
        NAMES.get(self.0)
    }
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
