//! Why a question about a name has no answer.

use rigor_core::Explain;

/// Why a name cannot be looked up, or renamed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Explain)]
#[non_exhaustive]
pub enum NameError {
    /// No class, constant or method has that name, or the position does not point at one.
    #[error("{problem}")]
    #[explain(code = "name_not_found", hint = "{hint}")]
    NotFound {
        /// What was looked for.
        problem: String,
        /// The names that may have been meant, or how to write one.
        hint: String,
    },

    /// The new name is not one that Ruby allows for that kind of definition.
    #[error("`{name}` cannot be the new name")]
    #[explain(code = "name_invalid", hint = "{hint}")]
    Invalid {
        /// The new name.
        name: String,
        /// What it must be like.
        hint: &'static str,
    },

    /// Something else has the new name, where the two would be confused. Nothing was changed.
    #[error("the new name is taken: {0}")]
    #[explain(code = "name_clash", hint = "Choose another name, or rename the other first.")]
    Clash(String),

    /// Something that Rigor cannot edit depends on the name. Nothing was changed.
    #[error("`{name}` cannot be renamed: {reason}")]
    #[explain(code = "rename_refused")]
    #[explain(hint = "`rigor references` lists its uses, for a change by hand.")]
    Fixed {
        /// The present name.
        name: String,
        /// What depends on it.
        reason: String,
    },

    /// A file was edited while the rename was being worked out. Nothing was changed.
    #[error("{0} has changed since it was analysed")]
    #[explain(code = "rename_outdated", hint = "Try again.")]
    Outdated(String),
}
