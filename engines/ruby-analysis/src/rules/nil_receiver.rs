//! Calls on a value that the program itself may have left nil.

use std::ops::RangeInclusive;

use rigor_core::Explain;
use rigor_ruby_syntax::{Body, Call, Expr, ExprId, Name, SourceFile, Variable};

use super::rule::{ERROR, INFO, SUPPRESSION, WARNING};
use super::{Finding, Report, Rule, libraries};
use crate::Analysis;
use crate::active_support::is_common_patch;
use crate::types::Type;

/// A method that nil lacks is called on a value that may be nil.
///
/// # Fires when
///
/// - The program makes the nil: by a missing branch, a bare `return`, or a search such as `match` or `find`.
///
/// ```ruby
/// def year(text) = text.to_s.match(/\d{4}/)[0]
/// ```
///
/// # Does not fire when
///
/// - The nil would come from an element read such as `first` or `[]`, or from an instance variable.
/// - The value has been tested, or something has that its nil depends on.
///
/// ```ruby
/// def label(flag)
///   text = "yes" if flag
///   text.upcase if flag
/// end
/// ```
#[derive(Explain)]
#[explain(id = "call.possible-nil-receiver", severity = "warning", since = "0.1.0", suppression = SUPPRESSION)]
struct PossibleNilReceiver;
pub(super) const POSSIBLE_NIL_RECEIVER: Rule =
    Rule::new::<PossibleNilReceiver>([INFO, WARNING, ERROR]);

#[derive(Clone)]
pub(crate) struct NilReceiver {
    pub(crate) name: Name,
    pub(crate) receiver: ExprId,
    pub(crate) ty: Type,
}

impl NilReceiver {
    pub(super) fn judge(&self, finding: &Finding, analysis: &Analysis) -> Option<Report> {
        let is_patch = analysis.index.world.foreign
            && is_common_patch(&analysis.index.world, self.name.as_str());
        let file = &analysis.ruby(finding.body.file).syntax;
        let body = finding.body(analysis);
        if is_patch
            || libraries::counts_on_rows(finding, self.ty, analysis)
            || is_tested_by_callers(file, body, self.receiver)
            || is_sure_match(body, self.receiver)
            || finding.sheltered
            || self.ty != Type::NIL && is_guarded(body, self.receiver)
        {
            return None;
        }
        let message = match self.ty {
            Type::NIL => {
                format!("`{}` is called on a value that is nil for some callers", self.name)
            }
            ty => format!("`{}` is called on a value that may be nil ({})", self.name, ty.widen()),
        };
        Some(Report::new(POSSIBLE_NIL_RECEIVER, finding.span, message).about(self.ty, self.name))
    }
}

/// Whether the value is that of a plain reader, which some other method of the file tests.
fn is_tested_by_callers(file: &SourceFile, body: &Body, receiver: ExprId) -> bool {
    let reader = |body: &Body, id: ExprId| match body[id] {
        Expr::Call(call) if call.receiver.is_none() && body[call.args].is_empty() => {
            Some(call.name)
        }
        _ => None,
    };
    let Some(name) = reader(body, receiver) else { return false };
    file.bodies.iter().any(|other| {
        tests(other)
            .any(|test| other.subtree(test.condition).any(|id| reader(other, id) == Some(name)))
    })
}

/// Whether the value is a match of a literal pattern that cannot fail: on that text, or on any
/// that is not blank.
fn is_sure_match(body: &Body, value: ExprId) -> bool {
    let Expr::Call(call) = &body[value] else {
        let mut assigned = body.exprs().filter_map(|(_, expr)| match *expr {
            Expr::Assign { target, value: source } if body[target] == body[value] => Some(source),
            _ => None,
        });
        return matches!((assigned.next(), assigned.next()), (Some(only), None) if matches!(body[only], Expr::Call(_)) && is_sure_match(body, only));
    };
    let ("match" | "scan" | "check", Some(receiver), &[argument]) =
        (call.name.as_str(), call.receiver, &body[call.args])
    else {
        return false;
    };
    let ((Expr::Regexp(pattern), text) | (text, Expr::Regexp(pattern))) =
        (&body[receiver], &body[argument])
    else {
        return false;
    };
    regex_lite::Regex::new(pattern).is_ok_and(|pattern| match text {
        Expr::String(text) => pattern.is_match(text),
        _ if is_backtrace_line(body, text) => pattern.is_match("lib/a.rb:1:in 'run'"),
        _ => ["a", " 1", "-", "\u{1}"].iter().all(|text| pattern.is_match(text)),
    })
}

/// Whether it is an element of `caller` or of a `backtrace`.
fn is_backtrace_line(body: &Body, text: &Expr) -> bool {
    let Expr::Call(Call { receiver: Some(lines), .. }) = text else { return false };
    matches!(&body[*lines], Expr::Call(call) if matches!(call.name.as_str(), "caller" | "backtrace"))
}

/// Something that an expression's value depends on.
#[derive(Clone, Copy, PartialEq)]
enum Topic {
    Variable(Variable),
    Constant(Name),
    /// The state of `self`.
    Own,
}

/// A test, and all the code that it decides over.
struct Test {
    condition: ExprId,
    governs: RangeInclusive<ExprId>,
}

/// Whether the author has tested something that the nil depends on, in a way that types do not follow.
fn is_guarded(body: &Body, receiver: ExprId) -> bool {
    let tests: Vec<Test> = tests(body).filter(|test| test.condition < receiver).collect();
    let variable @ Expr::Variable(own) = &body[receiver] else {
        let causes: Vec<_> = topics(body, receiver).collect();
        return tests
            .iter()
            .any(|test| topics(body, test.condition).any(|topic| causes.contains(&topic)));
    };
    let assignments: Vec<ExprId> = body
        .exprs()
        .filter(|&(id, expr)| {
            id < receiver
                && matches!(expr, Expr::Assign { target, .. } if body.subtree(*target).any(|part| body[part] == *variable))
        })
        .map(|(id, _)| id)
        .collect();
    if let Some(&last) = assignments.last()
        && let Expr::Assign { value, .. } = body[last]
        && matches!(body[value], Expr::Variable(Variable::Local(_)))
        && is_guarded(body, value)
    {
        return true;
    }
    let (deciding, later): (Vec<_>, Vec<_>) = tests.iter().partition(|test| {
        assignments.iter().any(|id| test.governs.contains(id)) && !test.governs.contains(&receiver)
    });
    let mut causes: Vec<Topic> = assignments.iter().flat_map(|&id| topics(body, id)).collect();
    for test in deciding {
        causes.extend(topics(body, test.condition));
        // A flag that is set beside the value tells whether the value was.
        causes.extend(body.exprs().filter(|(id, _)| test.governs.contains(id)).filter_map(
            |(_, expr)| match expr {
                Expr::Assign { target, .. } | Expr::OpAssign { target, .. } => {
                    topics(body, *target).next()
                }
                _ => None,
            },
        ));
    }
    // So does the stored result of a test of it.
    causes.extend(body.exprs().filter_map(|(_, expr)| match *expr {
        Expr::Assign { target, value }
            if topics(body, value).any(|topic| topic == Topic::Variable(*own)) =>
        {
            topics(body, target).next()
        }
        _ => None,
    }));
    let first = assignments.first().copied().unwrap_or_default();
    later.iter().filter(|test| test.condition > first || test.governs.contains(&receiver)).any(
        |test| {
            topics(body, test.condition).any(|topic| {
                causes.contains(&topic)
                    && !(topic == Topic::Variable(*own) && is_plain_test(body, test.condition))
            })
        },
    )
}

/// Whether narrowing has already drawn all there is from a test of one variable.
fn is_plain_test(body: &Body, condition: ExprId) -> bool {
    match &body[condition] {
        Expr::Variable(_) => true,
        Expr::Call(call) if matches!(call.name.as_str(), "nil?" | "!") => {
            call.receiver.is_some_and(|operand| is_plain_test(body, operand))
        }
        _ => false,
    }
}

fn tests(body: &Body) -> impl Iterator<Item = Test> {
    body.exprs().flat_map(move |(id, expr)| {
        let conditions = match expr {
            Expr::If { condition, .. }
            | Expr::While { condition, .. }
            | Expr::And(condition, _)
            | Expr::Or(condition, _) => vec![*condition],
            Expr::Case { subject: Some(subject), .. } | Expr::Match { subject, .. } => {
                vec![*subject]
            }
            Expr::Case { clauses, .. } => {
                clauses.iter().flat_map(|clause| body[clause.tests].iter().copied()).collect()
            }
            _ => Vec::new(),
        };
        conditions.into_iter().map(move |condition| Test {
            condition,
            governs: body.subtree(id).next().unwrap_or(id)..=id,
        })
    })
}

fn topics(body: &Body, id: ExprId) -> impl Iterator<Item = Topic> {
    body.subtree(id).filter_map(|id| match &body[id] {
        Expr::Variable(Variable::Instance(_)) | Expr::SelfRef => Some(Topic::Own),
        Expr::Variable(variable) => Some(Topic::Variable(*variable)),
        Expr::Constant { name, .. } => Some(Topic::Constant(*name)),
        Expr::Call(call) if call.receiver.is_none() => Some(Topic::Own),
        _ => None,
    })
}
