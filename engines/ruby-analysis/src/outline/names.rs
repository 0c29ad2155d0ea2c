//! The names that metaprogramming gives to what it defines, as far as they can be read.

use rigor_ruby_syntax::Name;

/// Stands for an interpolation that we cannot read.
pub(super) const HOLE: char = '\0';

/// Names that start and end a certain way. The default matches all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct NamePattern {
    prefix: Box<str>,
    suffix: Box<str>,
}

impl NamePattern {
    pub(crate) fn starting_with(prefix: &str) -> Self {
        Self { prefix: prefix.into(), ..Self::default() }
    }

    pub(crate) fn matches(&self, name: Name) -> bool {
        name.as_str().strip_prefix(&*self.prefix).is_some_and(|rest| rest.ends_with(&*self.suffix))
    }

    /// Whether it fixes nothing but a last `?`, `!` or `=`.
    pub(crate) fn is_vague(&self) -> bool {
        self.prefix.is_empty() && self.suffix.len() <= 1
    }

    pub(crate) fn matches_all(&self) -> bool {
        self.prefix.is_empty() && self.suffix.is_empty()
    }
}

/// One name, or what is known of it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Spelling {
    Exact(Name),
    Partial(NamePattern),
}

impl Spelling {
    pub(super) fn of(text: &str) -> Self {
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
