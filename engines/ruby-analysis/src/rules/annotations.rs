//! `dump_type` and `assert_type`.

use rigor_core::Explain;
use rigor_ruby_syntax::Span;
use rigor_ruby_types::Type;

use super::report::Report;
use super::rule::{ERROR, INFO, Rule, SUPPRESSION};

/// An expression does not have the type that `assert_type` states.
///
/// # Fires when
///
/// - The text is not the type as `type-of` shows it. Spaces and the order of a union do not count.
///
/// ```ruby
/// assert_type("String", ARGV.size)
/// ```
///
/// # Does not fire when
///
/// - The text matches, or the project defines an `assert_type` of its own.
///
/// ```ruby
/// assert_type("Integer", ARGV.size)
/// ```
#[derive(Explain)]
#[explain(id = "assert.type-mismatch", severity = "error", since = "0.1.0", suppression = SUPPRESSION)]
struct TypeMismatch;
pub(super) const TYPE_MISMATCH: Rule = Rule::new::<TypeMismatch>([ERROR, ERROR, ERROR]);

/// `dump_type` shows the type of an expression.
///
/// # Fires when
///
/// - `dump_type(x)` or `Rigor.dump_type(x)` is called.
///
/// ```ruby
/// dump_type(1 + 2)
/// ```
///
/// # Does not fire when
///
/// - The call has another receiver.
///
/// ```ruby
/// def show(printer) = printer.dump_type(1)
/// ```
#[derive(Explain)]
#[explain(id = "dump.type", severity = "info", since = "0.1.0", suppression = SUPPRESSION)]
struct DumpType;
pub(super) const DUMP_TYPE: Rule = Rule::new::<DumpType>([INFO, INFO, INFO]);

pub(super) fn judge(span: Span, expected: Option<&str>, actual: Type) -> Option<Report> {
    let shown = actual.to_string();
    match expected {
        None => Some(Report::new(DUMP_TYPE, span, format!("dump_type: {shown}"))),
        Some(expected) if alternatives(expected) == alternatives(&shown) => None,
        Some(expected) => Some(Report::new(
            TYPE_MISMATCH,
            span,
            format!("assert_type: expected {expected}, got {shown}"),
        )),
    }
}

fn alternatives(text: &str) -> Vec<String> {
    let mut parts: Vec<String> =
        text.split('|').map(|part| part.split_whitespace().collect()).collect();
    parts.sort_unstable();
    parts
}
