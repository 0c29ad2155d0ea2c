//! The names that metaprogramming gives to what it defines, as far as they can be read.

use std::collections::BTreeSet;

use rigor_ruby_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

/// Stands for an interpolation that we cannot read.
pub const HOLE: char = '\0';

/// Names that start and end a certain way. The default matches all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NamePattern {
    prefix: Box<str>,
    suffix: Box<str>,
}

impl NamePattern {
    pub fn starting_with(prefix: &str) -> Self {
        Self { prefix: prefix.into(), ..Self::default() }
    }

    /// Whether it fixes nothing but a last `?`, `!` or `=`.
    pub(crate) fn is_vague(&self) -> bool {
        self.prefix.is_empty() && self.suffix.len() <= 1
    }

    pub(crate) fn matches(&self, name: Name) -> bool {
        name.as_str().strip_prefix(&*self.prefix).is_some_and(|rest| rest.ends_with(&*self.suffix))
    }

    /// The name that has `word` in the unknown place.
    pub fn filled(&self, word: &str) -> Name {
        Name::new(&[&*self.prefix, word, &*self.suffix].concat())
    }

    pub(crate) fn is_of_variables(&self) -> bool {
        self.prefix.starts_with('@')
    }
}

/// A set of patterns. Testing a name takes no longer for there being many.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Patterns {
    suffixes_by_prefix: FxHashMap<Box<str>, FxHashSet<Box<str>>>,
    /// The lengths of each pattern's prefix and suffix.
    lengths: BTreeSet<(usize, usize)>,
}

impl Patterns {
    pub(crate) fn insert(&mut self, NamePattern { prefix, suffix }: NamePattern) {
        self.lengths.insert((prefix.len(), suffix.len()));
        self.suffixes_by_prefix.entry(prefix).or_default().insert(suffix);
    }

    /// Takes out the pattern that matches every name, and says whether it was there.
    pub(crate) fn remove_universal(&mut self) -> bool {
        if let Some(suffixes) = self.suffixes_by_prefix.get_mut("") {
            suffixes.remove("");
        }
        self.lengths.remove(&(0, 0))
    }

    pub(crate) fn matches(&self, name: Name) -> bool {
        let has = |&(before, after): &(usize, usize)| {
            let (prefix, rest) = name.as_str().split_at_checked(before)?;
            let suffix = rest.get(rest.len().checked_sub(after)?..)?;
            self.suffixes_by_prefix.get(prefix)?.get(suffix)
        };
        self.lengths.iter().any(|lengths| has(lengths).is_some())
    }

    /// In no particular order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = NamePattern> {
        self.suffixes_by_prefix.iter().flat_map(|(prefix, suffixes)| {
            suffixes.iter().map(|it| NamePattern { prefix: prefix.clone(), suffix: it.clone() })
        })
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
                Self::Partial(NamePattern { prefix: prefix.into(), suffix: suffix.into() })
            }
            _ => Self::Exact(Name::new(text)),
        }
    }

    /// A pattern that matches at least this.
    pub(super) fn into_pattern(self) -> NamePattern {
        match self {
            Self::Exact(name) => NamePattern { prefix: name.as_str().into(), suffix: "".into() },
            Self::Partial(pattern) => pattern,
        }
    }
}
