//! Calls whose arguments the method does not take.

use rigor_core::Explain;
use rigor_ruby_index::spelling;
use rigor_ruby_infer::Objection;
use rigor_ruby_syntax::Span;
use rigor_ruby_types::{Data, Type};

use super::report::Report;
use super::rule::{ERROR, INFO, Rule, SUPPRESSION, WARNING};

/// A method is called with too few or too many positional arguments.
///
/// # Fires when
///
/// - No definition or overload that the call may reach takes that many arguments.
///
/// ```ruby
/// def area(width, height) = width * height
/// area(2)
/// ```
///
/// # Does not fire when
///
/// - A splat of unknown length could make the count right.
/// - A subclass, or an ancestor that has not been read, may define the method differently.
///
/// ```ruby
/// def area(width, height) = width * height
/// area(*ARGV.map(&:to_i))
/// ```
#[derive(Explain)]
#[explain(id = "call.wrong-arity", severity = "error", since = "0.1.0", suppression = SUPPRESSION)]
struct WrongArity;
pub(super) const WRONG_ARITY: Rule = Rule::new::<WrongArity>([ERROR, ERROR, ERROR]);

/// A required keyword is missing, or an unknown one is passed.
///
/// # Fires when
///
/// - Every definition that the call may reach needs a keyword that it lacks, or has none for one that it passes.
///
/// ```ruby
/// def invite(email:, role: :member) = [email, role]
/// invite(email: "a@example.com", rol: :admin)
/// ```
///
/// # Does not fire when
///
/// - The method takes `**options`, or a `**splat` could supply the keyword.
/// - The method has no keywords, and so takes them as one hash.
///
/// ```ruby
/// def log(options) = options
/// log(level: 1, text: "x")
/// ```
#[derive(Explain)]
#[explain(id = "call.wrong-keyword", severity = "error", since = "0.1.0", suppression = SUPPRESSION)]
struct WrongKeyword;
pub(super) const WRONG_KEYWORD: Rule = Rule::new::<WrongKeyword>([ERROR, ERROR, ERROR]);

/// An argument is of a class that the method's signature refuses.
///
/// # Fires when
///
/// - No value of the argument's type fits any overload, not even through `to_str`, `to_int` or `coerce`.
///
/// ```ruby
/// "count: " + ARGV.size
/// ```
///
/// # Does not fire when
///
/// - The argument's type is unknown, or some member of its union fits.
/// - The method has no signature.
///
/// ```ruby
/// class Name
///   def to_str = "x"
/// end
/// "hi " + Name.new
/// ```
#[derive(Explain)]
#[explain(id = "call.argument-type-mismatch", severity = "error", since = "0.1.0", suppression = SUPPRESSION)]
struct ArgumentTypeMismatch;
pub(super) const ARGUMENT_TYPE_MISMATCH: Rule =
    Rule::new::<ArgumentTypeMismatch>([WARNING, ERROR, ERROR]);

/// A method is given arguments that it probably does not take.
///
/// # Fires when
///
/// - The receiver is unknown, and every method of that name refuses the arguments.
/// - The method that was found refuses them, but a gem may have replaced it.
///
/// ```ruby
/// class Cart
///   def add_item(item, count) = [item, count]
/// end
/// def refill(cart) = cart.add_item(:milk)
/// ```
///
/// # Does not fire when
///
/// - Ruby or a gem has a method of that name too, or the name is a single word.
///
/// ```ruby
/// class Cart
///   def add(item, count) = [item, count]
/// end
/// def refill(list) = list.add(:milk)
/// ```
#[derive(Explain)]
#[explain(id = "call.unlikely-arguments", severity = "warning", since = "0.2.0", suppression = SUPPRESSION)]
struct UnlikelyArguments;

pub(super) const UNLIKELY_ARGUMENTS: Rule =
    Rule::new::<UnlikelyArguments>([INFO, WARNING, WARNING]);

/// The same report, for a refusal that is not proven.
pub(super) fn unlikely(report: Report) -> Report {
    Report { rule: Some(UNLIKELY_ARGUMENTS), ..report }
}

pub(super) fn refused(span: Span, objection: &Objection, callee: &str) -> Option<Report> {
    Some(match objection {
        Objection::Arity { given, wanted } => {
            let expected = match *wanted {
                (fewest, None) => format!("{fewest}+"),
                (fewest, Some(most)) if fewest == most => most.to_string(),
                (fewest, Some(most)) => format!("{fewest}..{most}"),
            };
            Report::new(
                WRONG_ARITY,
                span,
                format!(
                    "wrong number of arguments to `{callee}` (given {given}, expected {expected})"
                ),
            )
        }
        Objection::UnknownKeyword { name, known } => {
            Report::new(WRONG_KEYWORD, span, format!("unknown keyword `{name}:` for `{callee}`"))
                .suggesting(spelling::suggestion(
                    name.as_str(),
                    known.iter().map(|name| name.as_str()),
                ))
        }
        Objection::MissingKeywords(names) => {
            let list: Vec<_> = names.iter().map(|name| format!("`{name}:`")).collect();
            let plural = if list.len() > 1 { "s" } else { "" };
            Report::new(
                WRONG_KEYWORD,
                span,
                format!("missing keyword{plural} {} for `{callee}`", list.join(", ")),
            )
        }
        Objection::Type { given, wanted } => {
            // `String` says more to most readers than `String | #to_str`.
            let classes = wanted.filter(|member| !matches!(member.data(), Data::Interface(_)));
            let wanted = if classes == Type::BOT { *wanted } else { classes };
            let given = if wanted.members().any(|member| member.is_literal() && !member.is_nil()) {
                *given
            } else {
                given.widen()
            };
            Report::new(
                ARGUMENT_TYPE_MISMATCH,
                span,
                format!("`{callee}` expects {wanted}, but is given {given}"),
            )
        }
        Objection::Elements { element, needed, is_filled } => {
            let message = format!(
                "`{callee}` needs elements with a method `{needed}`, but these are {}",
                element.widen()
            );
            Report::new(
                if *is_filled { ARGUMENT_TYPE_MISMATCH } else { UNLIKELY_ARGUMENTS },
                span,
                message,
            )
        }
        _ => return None,
    })
}
