//! What a rule has to say of one place.

use rigor_ruby_index::Owner;
use rigor_ruby_syntax::{Name, Span};
use rigor_ruby_types::Type;

use super::rule::Rule;

/// A finding that a rule has accepted.
pub(crate) struct Report {
    pub(crate) rule: Option<Rule>,
    pub(crate) span: Span,
    pub(crate) message: String,
    pub(crate) suggestion: Option<String>,
    pub(crate) receiver: Option<Name>,
    pub(crate) method: Option<Name>,
    /// It rests on a name alone, since the receiver is not wholly known.
    pub(crate) is_guess: bool,
}

impl Report {
    pub(crate) fn new(rule: impl Into<Option<Rule>>, span: Span, message: String) -> Self {
        Self {
            rule: rule.into(),
            span,
            message,
            suggestion: None,
            receiver: None,
            method: None,
            is_guess: false,
        }
    }

    pub(super) fn suggesting(self, name: Option<&str>) -> Self {
        Self { suggestion: name.map(str::to_owned), ..self }
    }

    pub(super) fn about(self, receiver: Type, method: Name) -> Self {
        let receiver =
            receiver.without_nil().members().find_map(Owner::of).map(|owner| owner.class);
        Self { receiver, method: Some(method), ..self }
    }
}
