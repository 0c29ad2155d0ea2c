//! What an application can tell the inflector, as plain data.

/// One call on the `inflect` of `ActiveSupport::Inflector.inflections`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Inflection {
    /// `inflect.plural pattern, replacement`, where `\1` in the replacement is the first group.
    Plural(Pattern, String),
    /// `inflect.singular pattern, replacement`
    Singular(Pattern, String),
    /// `inflect.irregular singular, plural`
    Irregular(String, String),
    /// `inflect.uncountable word`
    Uncountable(String),
    /// `inflect.acronym word`
    Acronym(String),
    /// `inflect.clear kind`
    Clear(RuleKind),
    /// A call whose arguments are computed.
    Unknown,
}

/// What a rule replaces in a word.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    /// This text, anywhere.
    Text(String),
    /// A regular expression.
    Regexp {
        /// As written between the slashes.
        source: String,
        /// Whether it has the flag `i`.
        ignores_case: bool,
    },
}

/// The rules that can be cleared together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "Active Support's names")]
pub enum RuleKind {
    Plurals,
    Singulars,
    Uncountables,
    Acronyms,
}
