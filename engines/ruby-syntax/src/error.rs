//! Syntax errors.

use crate::Span;

/// Something that keeps a file from being read as Ruby.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// Where it is.
    pub span: Span,
    /// What is wrong.
    pub message: String,
}
