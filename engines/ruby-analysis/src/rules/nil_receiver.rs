//! Calls on a value that the program itself may have left nil.

use rigor_core::Explain;
use rigor_ruby_frameworks::model_of;
use rigor_ruby_index::Weight;
use rigor_ruby_infer::{Finding, NilReceiver};
use rigor_ruby_syntax::{Body, Call, Expr, ExprId, SourceFile, Variable};
use rigor_ruby_types::Type;

use super::evidence::Evidence;
use super::report::Report;
use super::rule::{ERROR, INFO, Rule, SUPPRESSION, WARNING};
use crate::model::Model;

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

pub(super) fn judge(nil: &NilReceiver, finding: &Finding, model: &Model) -> Option<Report> {
    let evidence = Evidence::new(model, finding.body.file, nil.name);
    let is_patch = model.index.is_added_by_gem(nil.name)
        && !model.index.world.builtins.defines(nil.name)
        || evidence.doubt_of_frameworks(Some(Type::NIL), None) == Some(Weight::Covers);
    let file = &model.files.get(finding.body.file).syntax;
    let body = model.files.body(finding.body);
    if is_patch
        || counts_on_rows(evidence, nil.ty)
        || is_tested_by_callers(file, body, nil.receiver)
        || is_sure_match(body, nil.receiver)
        || is_answer_to_prompt(body, nil.receiver)
        || finding.is_tried
    {
        return None;
    }
    let message = match nil.ty {
        Type::NIL => {
            format!("`{}` is called on a value that is nil for some callers", nil.name)
        }
        ty if ty.without_nil().known() == Type::BOT => {
            format!("`{}` is called on a value that may be nil", nil.name)
        }
        ty => format!("`{}` is called on a value that may be nil ({})", nil.name, ty.widen()),
    };
    Some(Report::new(POSSIBLE_NIL_RECEIVER, finding.span, message).about(nil.ty, nil.name))
}

/// Whether the code is of a kind that has just made the rows that it looks for.
fn counts_on_rows(evidence: Evidence<'_>, ty: Type) -> bool {
    let Model { index, files, .. } = evidence.model;
    let is_setup = evidence.is_in_test() || files.get(evidence.file).path.starts_with("db/");
    is_setup && ty.members().any(|member| model_of(index, member).is_some())
}

/// Whether the value is a line that a person types, who has no reason to end the input instead.
fn is_answer_to_prompt(body: &Body, value: ExprId) -> bool {
    let is_terminal = |it: ExprId| matches!(body[it], Expr::Constant { name, .. } | Expr::Variable(Variable::Global(name)) if matches!(name.as_str(), "STDIN" | "$stdin"));
    matches!(body[value], Expr::Call(call) if call.name.as_str() == "gets" && call.receiver.is_some_and(is_terminal))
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
        conditions(other).any(|test| other.subtree(test).any(|id| reader(other, id) == Some(name)))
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

/// What decides a branch or a loop, anywhere in a body.
fn conditions(body: &Body) -> impl Iterator<Item = ExprId> {
    body.exprs().flat_map(move |(_, expr)| match expr {
        Expr::If { condition, .. }
        | Expr::While { condition, .. }
        | Expr::And(condition, _)
        | Expr::Or(condition, _) => vec![*condition],
        Expr::Case { subject: Some(subject), .. } | Expr::Match { subject, .. } => vec![*subject],
        Expr::Case { clauses, .. } => {
            clauses.iter().flat_map(|clause| body[clause.tests].iter().copied()).collect()
        }
        _ => Vec::new(),
    })
}
