//! Local variables that nothing reads.

use rigor_core::Explain;
use rigor_ruby_syntax::{Body, Expr, ExprId, Local, Variable};

use super::scope::LintScope;
use crate::rules::report::Report;
use crate::rules::rule::{ERROR, INFO, Rule, SUPPRESSION, WARNING};

/// A local variable is assigned and never read.
///
/// # Fires when
///
/// - Nothing reads the variable. Often its name is misspelt, or `self.` or `@` is missing.
///
/// ```ruby
/// def total(prices)
///   tax = prices.sum * 0.2
///   prices.sum
/// end
/// ```
///
/// # Does not fire when
///
/// - The name starts with `_`, or is one of several in a multiple assignment.
/// - The assignment is the method's value or an argument, so its value is not lost.
/// - `binding` or `eval` could see the variable, or it belongs to a file's top level.
///
/// ```ruby
/// def render(template)
///   title = "Home"
///   template.result(binding)
/// end
/// ```
#[derive(Explain)]
#[explain(id = "flow.dead-assignment", severity = "warning", since = "0.1.0", suppression = SUPPRESSION)]
struct DeadAssignment;
pub(super) const RULE: Rule = Rule::new::<DeadAssignment>([INFO, WARNING, ERROR]);

pub(super) fn check(scope: &LintScope<'_>) -> Vec<Report> {
    let body = scope.body;
    let is_unread = |local: &Local| local.reads == 0 && !local.name.as_str().starts_with('_');
    let mut assignments: Vec<_> = body
        .exprs()
        .filter_map(|(id, expr)| {
            let Expr::Assign { target, .. } = *expr else { return None };
            let Expr::Variable(Variable::Local(local)) = body[target] else { return None };
            is_unread(&body.locals[local.index()]).then_some((local, id, target))
        })
        .collect();
    if assignments.is_empty() || scope.exposes_locals() {
        return Vec::new();
    }
    let is_passed_on = passed_on(body);
    assignments.retain(|&(_, id, _)| !is_passed_on[id.index()]);
    if scope.at.is_top_level() {
        let in_block = block_locals(body);
        assignments.retain(|(local, ..)| in_block[local.index()]);
    }
    assignments.sort_unstable();
    assignments.dedup_by_key(|&mut (local, ..)| local);
    let report = |(_, _, target)| {
        let message = format!("`{}` is assigned but never read", scope.source(target));
        Report::new(RULE, body.span(target), message)
    };
    assignments.into_iter().map(report).collect()
}

/// For each expression, whether it is the body's value or an argument, which a name may be there to explain.
fn passed_on(body: &Body) -> Vec<bool> {
    let mut passed = vec![false; body.len()];
    passed[body.root.index()] = true;
    for id in body.subtree(body.root).rev() {
        let is_passed = passed[id.index()];
        let mut pass = |id: &ExprId| passed[id.index()] = true;
        match &body[id] {
            Expr::Call(call) => body[call.args].iter().for_each(pass),
            Expr::If { then, otherwise, .. } => {
                then.iter().chain(otherwise).filter(|_| is_passed).for_each(pass);
            }
            Expr::Super { args: Some(args), .. } | Expr::Yield(args) => {
                body[*args].iter().for_each(pass);
            }
            Expr::Jump { value, .. } => value.iter().for_each(pass),
            _ if !is_passed => {}
            Expr::Sequence(list) => body[*list].last().into_iter().for_each(pass),
            Expr::And(left, right) | Expr::Or(left, right) => {
                [left, right].into_iter().for_each(pass)
            }
            Expr::Case { clauses, otherwise, .. } => {
                clauses.iter().map(|clause| &clause.body).chain(otherwise).for_each(pass);
            }
            Expr::Match { clauses, otherwise, .. } => {
                clauses.iter().map(|clause| &clause.body).chain(otherwise).for_each(pass);
            }
            Expr::Begin(begin) => {
                pass(&begin.otherwise.unwrap_or(begin.body));
                begin.rescues.iter().map(|rescue| &rescue.body).for_each(pass);
            }
            _ => {}
        }
    }
    passed
}

/// For each local variable, whether a block declares it.
fn block_locals(body: &Body) -> Vec<bool> {
    let mut in_block = vec![false; body.locals.len()];
    for (_, expr) in body.exprs() {
        if let Expr::Block { params, .. } = expr {
            in_block[params.locals.indices()].fill(true);
        }
    }
    in_block
}
