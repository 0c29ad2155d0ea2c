//! Calls that reach their method, and raise there.

use rigor_core::Explain;
use rigor_ruby_index::spelling;
use rigor_ruby_infer::Objection;
use rigor_ruby_syntax::{Name, Span};
use rigor_ruby_types::Type;

use super::report::Report;
use super::rule::{ERROR, Rule, SUPPRESSION, WARNING};

/// An operation raises for the values that it is given.
///
/// # Fires when
///
/// - An integer is divided by an integer that is known to be zero.
/// - A frozen string, array or hash literal is changed.
/// - `fetch` with no default, or a format string, asks a hash of known keys for another.
/// - A method that always yields is given no block.
/// - No pattern of a `case ... in` or `=>` can match the value, and there is no `else`.
///
/// ```ruby
/// ROLES = %w[admin].freeze
/// ROLES << "guest"
/// ```
///
/// # Does not fire when
///
/// - Either operand of the division is a float, or the divisor only may be zero.
/// - The code rescues that exception.
///
/// ```ruby
/// 1.0 / 0
/// ```
#[derive(Explain)]
#[explain(id = "flow.always-raises", severity = "error", since = "0.1.0", suppression = SUPPRESSION)]
struct AlwaysRaises;
pub(super) const ALWAYS_RAISES: Rule = Rule::new::<AlwaysRaises>([WARNING, ERROR, ERROR]);

/// `raise` is given something that is neither an exception nor a message.
///
/// # Fires when
///
/// - The first argument is no string and has no `exception` method, so Ruby raises a `TypeError` instead.
///
/// ```ruby
/// class NotFound; end
/// raise NotFound
/// ```
///
/// # Does not fire when
///
/// - The class has an ancestor that has not been read.
///
/// ```ruby
/// class NotFound < StandardError; end
/// raise NotFound
/// ```
#[derive(Explain)]
#[explain(id = "call.raise-non-exception", severity = "error", since = "0.1.0", suppression = SUPPRESSION)]
struct RaiseNonException;
pub(super) const RAISE_NON_EXCEPTION: Rule =
    Rule::new::<RaiseNonException>([WARNING, ERROR, ERROR]);

pub(super) fn always_raises(
    span: Span,
    objection: &Objection,
    method: Name,
    receiver: Type,
) -> Option<Report> {
    let report = |message| Report::new(ALWAYS_RAISES, span, message);
    Some(match objection {
        Objection::ZeroDivision => {
            report(format!("`{method}` raises ZeroDivisionError: the divisor is 0"))
        }
        Objection::Frozen => {
            let class = receiver.members().find_map(Type::class)?;
            report(format!("`{method}` raises FrozenError: this {class} is frozen"))
        }
        Objection::AbsentKey { key, known } => report(format!(
            "`{method}` raises KeyError: the hash has no key {key}"
        ))
        .suggesting(key.as_name().and_then(|key| {
            spelling::suggestion(key.as_str(), known.iter().map(|name| name.as_str()))
        })),
        Objection::NoBlock => {
            report(format!("`{method}` raises LocalJumpError: it yields, and is given no block"))
        }
        _ => return None,
    })
}

pub(super) fn not_an_exception(span: Span, raised: Type) -> Report {
    let message =
        format!("`raise` needs an exception or a message, but is given {}", raised.widen());
    Report::new(RAISE_NON_EXCEPTION, span, message)
}

pub(super) fn no_match(span: Span, value: Type) -> Report {
    Report::new(
        ALWAYS_RAISES,
        span,
        format!("this raises NoMatchingPatternError: no pattern matches {value}"),
    )
}
