//! The names that metaprogramming gives to what it defines, as far as they can be read.

use std::collections::BTreeSet;

use rigor_ruby_syntax::{Name, name};
use rustc_hash::{FxHashMap, FxHashSet};

/// Stands for an interpolation that we cannot read.
pub const HOLE: char = '\0';

/// Names that start and end a certain way. The default matches all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamePattern {
    prefix: Name,
    suffix: Name,
}

impl Default for NamePattern {
    fn default() -> Self {
        Self { prefix: name!(""), suffix: name!("") }
    }
}

impl NamePattern {
    pub fn starting_with(prefix: &str) -> Self {
        Self::new(prefix, "")
    }

    fn new(prefix: &str, suffix: &str) -> Self {
        Self { prefix: Name::new(prefix), suffix: Name::new(suffix) }
    }

    /// Whether it fixes nothing but a last `?`, `!` or `=`.
    pub(crate) fn is_vague(&self) -> bool {
        self.prefix.as_str().is_empty() && self.suffix.as_str().len() <= 1
    }

    pub(crate) fn matches(&self, name: Name) -> bool {
        name.as_str()
            .strip_prefix(self.prefix.as_str())
            .is_some_and(|rest| rest.ends_with(self.suffix.as_str()))
    }

    /// The name that has `word` in the unknown place.
    pub fn filled(&self, word: &str) -> Name {
        Name::new(&[self.prefix.as_str(), word, self.suffix.as_str()].concat())
    }

    pub(crate) fn is_of_variables(&self) -> bool {
        self.prefix.as_str().starts_with('@')
    }
}

/// A set of patterns. Testing a name takes no longer for there being many.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Patterns(Option<Box<PatternTable>>);

/// It is boxed, since each class has seven sets and nearly all are empty.
#[derive(Clone, Debug, Default, PartialEq)]
struct PatternTable {
    suffixes_by_prefix: FxHashMap<&'static str, FxHashSet<&'static str>>,
    /// The lengths of each pattern's prefix and suffix.
    lengths: BTreeSet<(usize, usize)>,
}

impl Patterns {
    pub(crate) fn insert(&mut self, NamePattern { prefix, suffix }: NamePattern) {
        let (table, prefix, suffix) =
            (self.0.get_or_insert_default(), prefix.as_str(), suffix.as_str());
        table.lengths.insert((prefix.len(), suffix.len()));
        table.suffixes_by_prefix.entry(prefix).or_default().insert(suffix);
    }

    /// Takes out the pattern that matches every name, and says whether it was there.
    pub(crate) fn remove_universal(&mut self) -> bool {
        let Some(table) = &mut self.0 else { return false };
        if let Some(suffixes) = table.suffixes_by_prefix.get_mut("") {
            suffixes.remove("");
        }
        table.lengths.remove(&(0, 0))
    }

    #[inline]
    pub(crate) fn matches(&self, name: Name) -> bool {
        let Some(table) = &self.0 else { return false };
        let has = |&(before, after): &(usize, usize)| {
            let (prefix, rest) = name.as_str().split_at_checked(before)?;
            let suffix = rest.get(rest.len().checked_sub(after)?..)?;
            table.suffixes_by_prefix.get(prefix)?.get(suffix)
        };
        table.lengths.iter().any(|lengths| has(lengths).is_some())
    }

    /// In no particular order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = NamePattern> {
        self.0
            .iter()
            .flat_map(|table| &table.suffixes_by_prefix)
            .flat_map(|(prefix, suffixes)| suffixes.iter().map(|it| NamePattern::new(prefix, it)))
    }
}

impl Extend<NamePattern> for Patterns {
    fn extend<I: IntoIterator<Item = NamePattern>>(&mut self, patterns: I) {
        patterns.into_iter().for_each(|pattern| self.insert(pattern));
    }
}

/// One name, or what is known of it.
#[derive(Clone, Debug, PartialEq)]
pub enum Spelling {
    Exact(Name),
    Partial(NamePattern),
}

impl Spelling {
    pub fn of(text: &str) -> Self {
        match (text.split_once(HOLE), text.rsplit_once(HOLE)) {
            (Some((prefix, _)), Some((_, suffix))) => {
                Self::Partial(NamePattern::new(prefix, suffix))
            }
            _ => Self::Exact(Name::new(text)),
        }
    }

    /// A pattern that matches at least this.
    pub(super) fn into_pattern(self) -> NamePattern {
        match self {
            Self::Exact(name) => NamePattern::starting_with(name.as_str()),
            Self::Partial(pattern) => pattern,
        }
    }
}
