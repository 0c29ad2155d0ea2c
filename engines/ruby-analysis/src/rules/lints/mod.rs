//! Rules about code that runs, but not as its author seems to think.
//!
//! They read the tree, and ask for inference only in the few bodies where the tree leaves a doubt.

mod constant_condition;
mod dead_assignment;
mod duplicate_key;
mod ivar_mismatch;
mod plain;
mod return_in_ensure;
mod scope;
mod shadowed_rescue;
mod taken;
mod unreachable_branch;
mod unreachable_clause;
mod value;

use rigor_ruby_index::FileId;
use rigor_ruby_syntax::{Expr, ExprId, NodeKind};
use scope::LintScope;

use super::report::Report;
use super::rule::Rule;
use crate::model::Model;

pub(super) const RULES: &[Rule] = &[
    unreachable_branch::RULE,
    constant_condition::RULE,
    unreachable_clause::RULE,
    dead_assignment::RULE,
    duplicate_key::RULE,
    return_in_ensure::RULE,
    shadowed_rescue::RULE,
    ivar_mismatch::RULE,
];

pub(crate) fn check(model: &Model, file: FileId) -> Vec<Report> {
    let (mut reports, mut writes) = (Vec::new(), ivar_mismatch::Writes::default());
    for (body, _) in model.files.bodies(file) {
        let scope = LintScope::new(model, body);
        for (id, _) in scope.body.exprs() {
            check_expr(&scope, id, &mut reports);
        }
        reports.extend(dead_assignment::check(&scope));
        writes.collect(&scope);
    }
    reports.extend(writes.check());
    reports
}

fn check_expr(scope: &LintScope<'_>, id: ExprId, reports: &mut Vec<Report>) {
    match &scope.body[id] {
        &Expr::If { condition, then, otherwise } => {
            reports.extend(unreachable_branch::check(scope, condition, then, otherwise));
            reports.extend(constant_condition::check(scope, condition));
        }
        Expr::While { condition, .. } => {
            reports.extend(constant_condition::check_loop(scope, *condition));
        }
        Expr::Case { subject: Some(subject), clauses, .. } => {
            reports.extend(unreachable_clause::check_when(scope, *subject, clauses));
        }
        Expr::Match { subject, clauses, .. }
            if scope.body.node(id) == Some(NodeKind::CaseMatchNode) =>
        {
            reports.extend(unreachable_clause::check_in(scope, *subject, clauses));
        }
        Expr::Hash { entries, .. } if entries.len() > 1 => {
            reports.extend(duplicate_key::check(scope, entries));
        }
        Expr::Begin(begin) => {
            if begin.rescues.len() > 1 {
                reports.extend(shadowed_rescue::check(scope, &begin.rescues));
            }
            if let Some(ensure) = begin.ensure {
                reports.extend(return_in_ensure::check(scope, ensure));
            }
        }
        _ => {}
    }
}
