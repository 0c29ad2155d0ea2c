//! Places in a project's files, and the uses of a name that stand there.

use rigor_ruby_index::{BodyRef, RubyFile};
use rigor_ruby_syntax::{ExprId, Position, SourceText, Span};

use super::syntax::words_in;

/// A longer line is cut, since it may be a whole generated file.
const MAX_EXCERPT_CHARACTERS: usize = 120;

/// From one position to just before another.
pub type Range = std::ops::Range<Position>;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "Ruby's own terms")]
pub enum Kind {
    Class,
    Module,
    Constant,
    Method,
    Attribute,
    LocalVariable,
    InstanceVariable,
}

/// Where a name is written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// Relative to the project's root. A gem's is absolute.
    pub path: String,
    /// In the text that was analysed.
    pub range: Range,
    /// The start of its line, without the indentation. In YAML it is only the name.
    pub excerpt: String,
}

/// A [`Location`] before it is worked out.
#[derive(Clone, Copy)]
pub(crate) struct Spot<'a> {
    pub(crate) path: &'a str,
    pub(crate) text: &'a SourceText,
    pub(crate) span: Span,
}

#[derive(Clone, Copy)]
pub(crate) struct Use<'a> {
    pub(crate) spot: Spot<'a>,
    pub(crate) is_certain: bool,
    pub(crate) role: UseRole,
    /// `None` outside Ruby code.
    pub(crate) code: Option<(BodyRef, ExprId)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UseRole {
    /// It calls or reads what it names.
    Named,
    /// It calls under another word: `super`, `new` or an alias.
    Implied,
    /// It says something of what it names, as `private :total` does.
    Mention,
    /// A line that a framework takes for a call, such as a route.
    Landmark,
}

impl<'a> Spot<'a> {
    pub(crate) fn new(file: &'a RubyFile, span: Span) -> Self {
        Self { path: &file.path, text: &file.syntax.text, span }
    }

    /// Only the word, if it is written here: a symbol without its colon, a path's last constant.
    pub(crate) fn narrowed(self, word: &str) -> Self {
        let last = words_in(self.text.bytes(), self.span, word).last();
        Self { span: last.unwrap_or(self.span), ..self }
    }

    /// The same, where other words may follow, as in an RBS declaration.
    pub(crate) fn narrowed_to_first(self, word: &str) -> Self {
        let first = words_in(self.text.bytes(), self.span, word).next();
        Self { span: first.unwrap_or(self.span), ..self }
    }

    pub(crate) fn spells(self, word: &str) -> bool {
        self.text.slice(self.span) == word
    }

    pub(crate) fn is_yaml(self) -> bool {
        self.path.ends_with(".yml") || self.path.ends_with(".yaml")
    }

    pub(crate) fn key(self) -> (&'a str, u32) {
        (self.path, self.span.start)
    }

    pub(crate) fn location(self) -> Location {
        let range = range(self.text, self.span);
        // A line of settings may hold a secret.
        let line = match self.is_yaml() {
            true => self.text.slice(self.span),
            false => self.text.line(range.start.line),
        };
        let excerpt = line.trim().chars().take(MAX_EXCERPT_CHARACTERS).collect();
        Location { path: self.path.to_owned(), range, excerpt }
    }
}

impl std::fmt::Display for Spot<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}:{}", self.path, self.text.line_number(self.span.start))
    }
}

impl<'a> Use<'a> {
    pub(crate) fn possible(spot: Spot<'a>) -> Self {
        Self { spot, is_certain: false, role: UseRole::Named, code: None }
    }
}

pub(crate) fn range(text: &SourceText, span: Span) -> Range {
    text.position(span.start)..text.position(span.end)
}
