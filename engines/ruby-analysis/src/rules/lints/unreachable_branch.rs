//! Branches that a literal condition shuts off.

use rigor_core::Explain;
use rigor_ruby_syntax::{Expr, ExprId};

use super::scope::LintScope;
use super::value::Value;
use crate::rules::report::Report;
use crate::rules::rule::{ERROR, INFO, Rule, SUPPRESSION, WARNING};

/// A branch never runs, because its condition is a literal.
///
/// # Fires when
///
/// - The condition of `if`, `unless` or `?:` is a literal, and the branch that it rules out has code.
///
/// ```ruby
/// if false
///   puts "migrating"
/// end
/// ```
///
/// # Does not fire when
///
/// - The literal is the condition of a loop.
/// - The branch only defines things, as is done to show them to a documentation tool.
///
/// ```ruby
/// while true
///   break if gets.nil?
/// end
/// ```
#[derive(Explain)]
#[explain(id = "flow.unreachable-branch", severity = "warning", since = "0.1.0", suppression = SUPPRESSION)]
struct UnreachableBranch;
pub(super) const RULE: Rule = Rule::new::<UnreachableBranch>([INFO, WARNING, ERROR]);

pub(super) fn check(
    scope: &LintScope<'_>,
    condition: ExprId,
    then: Option<ExprId>,
    otherwise: Option<ExprId>,
) -> Option<Report> {
    let truthy = Value::of(&scope.body[scope.bare(condition)])?.is_truthy();
    let dead = if truthy { otherwise } else { then }?;
    let message = format!("this branch never runs: its condition is always {truthy}");
    (!only_defines(scope, dead)).then(|| Report::new(RULE, scope.body.span(dead), message))
}

fn only_defines(scope: &LintScope<'_>, branch: ExprId) -> bool {
    let defines = |&id: &ExprId| match &scope.body[id] {
        Expr::Def { .. } | Expr::Class { .. } | Expr::Module { .. } | Expr::Alias { .. } => true,
        Expr::Assign { target, .. } => matches!(scope.body[*target], Expr::Constant { .. }),
        Expr::Call(call) => call.receiver.is_none() && call.name.as_str().starts_with("attr"),
        _ => false,
    };
    match scope.body[branch] {
        Expr::Sequence(statements) => scope.body[statements].iter().all(defines),
        _ => defines(&branch),
    }
}
