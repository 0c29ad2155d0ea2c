//! `rescue` clauses in the wrong order.

use rigor_core::Explain;
use rigor_ruby_syntax::{Expr, Name, Rescue, Span, name};

use super::scope::LintScope;
use super::taken::TakenClasses;
use crate::rules::report::Report;
use crate::rules::rule::{ERROR, INFO, Rule, SUPPRESSION, WARNING};

/// A `rescue` clause names a class that an earlier clause already catches.
///
/// # Fires when
///
/// - An earlier clause names the same class or one of its ancestors. A bare `rescue` names `StandardError`.
///
/// ```ruby
/// begin
///   Integer(ARGV.first)
/// rescue StandardError
///   warn "failed"
/// rescue ArgumentError
///   warn "not a number"
/// end
/// ```
///
/// # Does not fire when
///
/// - Both classes are in one clause.
/// - A class has not been read, defines `===`, or is named through an alias.
///
/// ```ruby
/// begin
///   Integer(ARGV.first)
/// rescue ArgumentError
///   warn "not a number"
/// rescue StandardError
///   warn "failed"
/// end
/// ```
#[derive(Explain)]
#[explain(id = "flow.shadowed-rescue-clause", severity = "warning", since = "0.1.0", suppression = SUPPRESSION)]
struct ShadowedRescueClause;
pub(super) const RULE: Rule = Rule::new::<ShadowedRescueClause>([INFO, WARNING, ERROR]);

pub(super) fn check(scope: &LintScope<'_>, rescues: &[Rescue]) -> Vec<Report> {
    let (mut taken, mut reports) = (TakenClasses::default(), Vec::new());
    for rescue in rescues {
        let classes = classes(scope, rescue);
        reports.extend(classes.iter().filter_map(|&(class, span)| {
            let (ancestor, earlier) = taken.covering(scope, class)?;
            let line = scope.line(earlier);
            let message = format!("{class} never gets here: line {line} rescues {ancestor} first");
            Some(Report::new(RULE, span, message))
        }));
        for (class, span) in classes {
            taken.add(scope, class, span);
        }
    }
    reports
}

fn classes(scope: &LintScope<'_>, rescue: &Rescue) -> Vec<(Name, Span)> {
    let written = &scope.body[rescue.classes];
    if written.is_empty() {
        return vec![(name!("StandardError"), rescue.keyword)];
    }
    let resolve = |&id| {
        let Expr::Constant { name, .. } = scope.body[id] else { return None };
        let class = scope.class_named(id)?;
        // What an alias such as `Errno::EWOULDBLOCK` stands for depends on the platform.
        let is_own_name = class.as_str().rsplit("::").next() == Some(name.as_str());
        is_own_name.then(|| (class, scope.body.span(id)))
    };
    written.iter().filter_map(resolve).collect()
}
