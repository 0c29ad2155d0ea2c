//! Explain entries for rules and errors, derived from the doc comments that declare them.
//!
//! # Rules
//!
//! `#[derive(Explain)]` on a struct declares a [`Rule`]. `severity`, `since` and `suppression`
//! take any constant `&str`; `alias` may repeat.
//!
//! ````
//! use rigor_core::Explain;
//! use rigor_core::explain::ExplainRule;
//!
//! /// A sentence ends without a full stop.
//! ///
//! /// # Fires when
//! ///
//! /// - The last character of a paragraph
//! ///   is a letter.
//! ///
//! /// ```text
//! /// It was late
//! /// ```
//! ///
//! /// # Does not fire when
//! ///
//! /// - The paragraph is a heading.
//! ///
//! /// ```text
//! /// # Chapter one
//! /// ```
//! #[derive(Explain)]
//! #[explain(id = "style.full-stop", alias = "period", severity = "warning", since = "0.1.0")]
//! #[explain(suppression = "Write `<!-- allow {id} -->` above the paragraph.")]
//! struct FullStop;
//!
//! let rule = FullStop::RULE;
//! assert_eq!((rule.family(), rule.short_id()), ("style", "full-stop"));
//! assert_eq!(rule.fires_when, ["The last character of a paragraph is a letter."]);
//! assert_eq!((rule.examples[0].source, rule.examples[0].fires), ("It was late\n", true));
//! assert!(!rule.examples[1].fires);
//! assert!(rule.suppression().contains("allow style.full-stop"));
//! assert!(rule.answers_to("style") && rule.answers_to("period"));
//! ````
//!
//! # Errors
//!
//! On an enum, each variant declares an [`ErrorCode`], and `?` turns the enum into an
//! [`Error`](crate::Error). A hint is a format string over the variant's fields (`_0`, `_1`, … for
//! a tuple). `exit` defaults to [`Exit::USAGE`], and may be set once on the enum. A `transparent`
//! variant wraps another such enum.
//!
//! ```
//! use std::path::PathBuf;
//! use rigor_core::{Error, Exit, Explain};
//!
//! #[derive(Debug, thiserror::Error, Explain)]
//! enum ShelfError {
//!     /// The shelf's file does not exist.
//!     #[error("there is no shelf at {}", path.display())]
//!     #[explain(code = "shelf_missing", hint("Create {} first.", path.display()))]
//!     Missing { path: PathBuf },
//!
//!     /// The library did not answer.
//!     #[error("the library is offline")]
//!     #[explain(code = "offline", hint = "Try again later.", exit = Exit::UNAVAILABLE)]
//!     Offline,
//!
//!     #[error(transparent)]
//!     #[explain(transparent)]
//!     Io(#[from] std::io::Error),
//! }
//!
//! let error = Error::from(ShelfError::Missing { path: "books.txt".into() });
//! assert_eq!((error.code(), error.hint()), ("shelf_missing", "Create books.txt first."));
//! assert_eq!(Error::from(ShelfError::Offline).exit().code(), 69);
//! ```

#[doc(hidden)]
pub use inventory::submit as __register;
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::Exit;
#[doc(hidden)]
pub use crate::conversion::Registered;

/// A type that declares a rule. Derive it with [`Explain`](crate::Explain).
pub trait ExplainRule {
    /// The rule's entry.
    const RULE: &'static Rule;
}

/// An error whose every case has an explain entry. Derive it with [`Explain`](crate::Explain).
pub trait ExplainError: std::error::Error {
    /// The entries of all cases.
    fn codes() -> Vec<&'static ErrorCode>;

    /// The entry of this case.
    fn code(&self) -> &'static ErrorCode;

    /// What the user should do next.
    fn hint(&self) -> String;
}

/// The explain entry of a rule.
#[derive(Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rule {
    /// The full id, `family.name`.
    pub id: &'static str,
    /// Other names that the rule answers to.
    pub aliases: &'static [&'static str],
    /// The first paragraph of the doc comment.
    pub summary: &'static str,
    /// The doc comment's other paragraphs.
    pub details: &'static str,
    /// The severity as authored, before any profile or override.
    pub severity: &'static str,
    /// The first version that had the rule.
    pub since: &'static str,
    /// The items under `# Fires when`.
    pub fires_when: &'static [&'static str],
    /// The items under `# Does not fire when`.
    pub does_not_fire_when: &'static [&'static str],
    /// The fenced blocks, in order.
    pub examples: &'static [Example],
    #[doc(hidden)]
    pub suppression_template: &'static str,
}

/// A fenced block of a rule's doc comment.
#[derive(Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[non_exhaustive]
pub struct Example {
    /// What follows the opening fence.
    pub language: &'static str,
    /// The lines between the fences, each with its newline.
    pub source: &'static str,
    /// False if the block stands under `# Does not fire when`.
    pub fires: bool,
}

/// The explain entry of one kind of failure.
#[derive(Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[non_exhaustive]
pub struct ErrorCode {
    /// The `code` of the error envelope.
    #[serde(rename = "id")]
    pub code: &'static str,
    /// Other names that the entry answers to.
    pub aliases: &'static [&'static str],
    /// The first paragraph of the doc comment.
    pub summary: &'static str,
    /// The doc comment's other paragraphs.
    pub details: &'static str,
    /// The hint, unless it depends on the error's fields.
    pub hint: Option<&'static str>,
    /// The status that the process exits with.
    pub exit: Exit,
}

impl Rule {
    #[doc(hidden)]
    pub const BLANK: Self = Self {
        id: "",
        aliases: &[],
        summary: "",
        details: "",
        severity: "",
        since: "",
        fires_when: &[],
        does_not_fire_when: &[],
        examples: &[],
        suppression_template: "",
    };

    /// The id up to its first dot, or all of it if it has none.
    pub fn family(&self) -> &'static str {
        self.id.split_once('.').map_or(self.id, |(family, _)| family)
    }

    /// The id without its family.
    pub fn short_id(&self) -> &'static str {
        self.id.split_once('.').map_or(self.id, |(_, name)| name)
    }

    /// How to silence the rule, with `{id}` filled in.
    pub fn suppression(&self) -> String {
        self.suppression_template.replace("{id}", self.id)
    }

    /// Whether `name` is the rule's id, short id, family or one of its aliases.
    pub fn answers_to(&self, name: &str) -> bool {
        [self.id, self.short_id(), self.family()].contains(&name) || self.aliases.contains(&name)
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", self.id)?;
        map.serialize_entry("family", self.family())?;
        map.serialize_entry("aliases", self.aliases)?;
        map.serialize_entry("summary", self.summary)?;
        map.serialize_entry("details", self.details)?;
        map.serialize_entry("severity_authored", self.severity)?;
        map.serialize_entry("since", self.since)?;
        map.serialize_entry("fires_when", self.fires_when)?;
        map.serialize_entry("does_not_fire_when", self.does_not_fire_when)?;
        map.serialize_entry("suppression", &self.suppression())?;
        map.serialize_entry("examples", self.examples)?;
        map.end()
    }
}

impl Example {
    #[doc(hidden)]
    pub const fn new(language: &'static str, source: &'static str, fires: bool) -> Self {
        Self { language, source, fires }
    }
}

impl ErrorCode {
    #[doc(hidden)]
    pub const BLANK: Self =
        Self { code: "", aliases: &[], summary: "", details: "", hint: None, exit: Exit::USAGE };
}
