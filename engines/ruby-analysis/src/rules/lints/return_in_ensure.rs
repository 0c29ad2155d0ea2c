//! `return` on the way out.

use rigor_core::Explain;
use rigor_ruby_syntax::{Expr, ExprId, Jump, Variable};

use super::scope::LintScope;
use crate::rules::report::Report;
use crate::rules::rule::{ERROR, INFO, Rule, SUPPRESSION, WARNING};

/// `return` in an `ensure` clause silently drops the exception that is being raised.
///
/// # Fires when
///
/// - An `ensure` clause, or a block inside it, has a `return`.
///
/// ```ruby
/// def save(file, text)
///   file.write(text)
/// ensure
///   return file.close
/// end
/// ```
///
/// # Does not fire when
///
/// - The `return` only leaves a lambda or a method that the clause defines.
/// - It stands under a test of `$!`, the exception that is being raised.
///
/// ```ruby
/// def save(file, text)
///   file.write(text)
/// ensure
///   close = -> { return file.close }
///   close.call
/// end
/// ```
#[derive(Explain)]
#[explain(id = "flow.return-in-ensure", severity = "warning", since = "0.1.0", suppression = SUPPRESSION)]
struct ReturnInEnsure;
pub(super) const RULE: Rule = Rule::new::<ReturnInEnsure>([INFO, WARNING, ERROR]);

pub(super) fn check(scope: &LintScope<'_>, ensure: ExprId) -> Vec<Report> {
    let (body, mut reports, mut pending) = (scope.body, Vec::new(), vec![ensure]);
    while let Some(id) = pending.pop() {
        // What stands apart from the clause, or is checked as a clause of its own.
        let skipped = match &body[id] {
            Expr::Block { lambda: true, .. } => continue,
            Expr::If { condition, .. } if reads_exception(scope, *condition) => continue,
            Expr::Call(call) if makes_method_or_lambda(call.name.as_str()) => call.block,
            Expr::Begin(begin) => begin.ensure,
            Expr::Jump { kind: Jump::Return, .. } => {
                let message = "`return` in `ensure` drops any exception that is being raised";
                reports.push(Report::new(RULE, body.span(id), message.to_owned()));
                None
            }
            _ => None,
        };
        pending.extend(body.children(id).filter(|&child| Some(child) != skipped));
    }
    reports
}

fn reads_exception(scope: &LintScope<'_>, condition: ExprId) -> bool {
    scope.body.subtree(condition).any(|id| {
        matches!(scope.body[id], Expr::Variable(Variable::Global(name))
            if matches!(name.as_str(), "$!" | "$ERROR_INFO"))
    })
}

fn makes_method_or_lambda(method: &str) -> bool {
    matches!(method, "lambda" | "define_method" | "define_singleton_method")
}
