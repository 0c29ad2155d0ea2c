//! Conditions that come out the same way every time.

use rigor_core::Explain;
use rigor_ruby_index::is_environment_test;
use rigor_ruby_syntax::{Call, Expr, ExprId, name};
use rigor_ruby_types::Type;

use super::plain::plain_type;
use super::scope::LintScope;
use super::value::Value;
use crate::rules::report::Report;
use crate::rules::rule::{ERROR, INFO, Rule, SUPPRESSION, WARNING};

/// A condition is always true, or always false.
///
/// # Fires when
///
/// - One side of `||` is a value that is never `nil` or `false`, as in `name == "a" || "b"`.
/// - The condition assigns a literal, where `==` was probably meant.
/// - It tests a local variable that is set only once, to a value that decides it.
/// - It tests the result of a method such as `select`, which is true even when it is empty.
///
/// ```ruby
/// def staff?(role)
///   puts "welcome" if role == "admin" || "editor"
/// end
/// ```
///
/// # Does not fire when
///
/// - The outcome rests on a parameter, an instance variable, a constant's value or a method of the project.
/// - The condition tests Ruby's version or platform, or keeps a loop going.
/// - The variable is a script's switch: `nil`, `true` or `false`, set outside any class or method.
///
/// ```ruby
/// VERBOSE = false
/// puts "starting" if VERBOSE
/// ```
#[derive(Explain)]
#[explain(id = "flow.always-truthy-condition", severity = "warning", since = "0.1.0", suppression = SUPPRESSION)]
struct AlwaysTruthyCondition;
pub(super) const RULE: Rule = Rule::new::<AlwaysTruthyCondition>([INFO, WARNING, ERROR]);

/// How far down `&&`, `||` and `!` are followed.
const MAX_DEPTH: u32 = 32;

/// The outcome of an expression, and the part of it that settles that.
#[derive(Clone, Copy)]
struct KnownTruth {
    of: ExprId,
    truth: bool,
    cause: ExprId,
}

/// The condition of a branch. A bare literal is for `flow.unreachable-branch` to judge.
pub(super) fn check(scope: &LintScope<'_>, condition: ExprId) -> Option<Report> {
    if Value::of(&scope.body[scope.bare(condition)]).is_some() {
        return None;
    }
    let mut part = None;
    let verdict = decide(scope, condition, MAX_DEPTH, &mut part).or(part)?;
    (!is_environment_test(scope.body, condition)).then(|| report(scope, verdict))
}

/// The condition of a loop, which may be plainly true on purpose.
pub(super) fn check_loop(scope: &LintScope<'_>, condition: ExprId) -> Option<Report> {
    let is_compound = matches!(scope.body[scope.bare(condition)], Expr::And(..) | Expr::Or(..));
    is_compound.then(|| check(scope, condition))?
}

/// `part` receives an `&&` or `||` that is settled, even if the whole is not.
fn decide(
    scope: &LintScope<'_>,
    id: ExprId,
    depth: u32,
    part: &mut Option<KnownTruth>,
) -> Option<KnownTruth> {
    let (id, depth) = (scope.bare(id), depth.checked_sub(1)?);
    match scope.body[id] {
        Expr::And(left, right) | Expr::Or(left, right) => {
            let decisive = matches!(scope.body[id], Expr::Or(..));
            let verdict = match [left, right].map(|side| decide(scope, side, depth, part)) {
                [Some(side), _] | [_, Some(side)] if side.truth == decisive => side,
                [Some(_), Some(last)] => last,
                _ => return None,
            };
            Some(*part.insert(KnownTruth { of: id, ..verdict }))
        }
        Expr::Call(Call { name, receiver: Some(operand), .. }) if name == name!("!") => {
            let verdict = decide(scope, operand, depth, part)?;
            Some(KnownTruth { of: id, truth: !verdict.truth, ..verdict })
        }
        _ => {
            let ty = plain_type(scope, id)?;
            let truth = ty.falsy() == Type::BOT;
            (truth || ty.truthy() == Type::BOT).then_some(KnownTruth { of: id, truth, cause: id })
        }
    }
}

fn report(scope: &LintScope<'_>, KnownTruth { of, truth, cause }: KnownTruth) -> Report {
    let reason = match (&scope.body[cause], plain_type(scope, cause)) {
        (Expr::Assign { .. }, _) => ": `=` assigns, and `==` compares".to_owned(),
        (Expr::Variable(_), _) => format!(": `{}` is set only once", scope.source(cause)),
        (_, Some(ty)) if ty.falsy() == Type::BOT && ty != Type::TRUE => {
            ty.class().map(|class| format!(": every {class} counts as true")).unwrap_or_default()
        }
        _ => String::new(),
    };
    Report::new(RULE, scope.body.span(of), format!("this condition is always {truth}{reason}"))
}
