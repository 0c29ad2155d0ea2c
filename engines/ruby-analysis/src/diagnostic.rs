//! A problem, as it is shown.

use rigor_ruby_syntax::SourceText;

use crate::rules::{Report, Rule};

/// A problem at a place. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the four that make up the range")]
pub struct Diagnostic {
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    /// `None` for a syntax error, which is always an error.
    pub rule: Option<Rule>,
    /// What is wrong, without the suggestion.
    pub message: String,
    /// The name that was probably meant.
    pub suggestion: Option<String>,
    /// For a call, the class of its receiver.
    pub receiver: Option<String>,
    /// For a call, its method.
    pub method: Option<String>,
}

impl Diagnostic {
    pub(crate) fn new(report: Report, text: &SourceText) -> Self {
        let (start, end) = (text.position(report.span.start), text.position(report.span.end));
        Self {
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            rule: report.rule,
            message: report.message,
            suggestion: report.suggestion,
            receiver: report.receiver.map(|name| name.to_string()),
            method: report.method.map(|name| name.to_string()),
        }
    }
}
