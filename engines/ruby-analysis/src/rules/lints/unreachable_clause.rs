//! Clauses of a `case` that no value gets to.

use rigor_core::Explain;
use rigor_ruby_index::Owner;
use rigor_ruby_syntax::{Expr, ExprId, In, Pattern, Span, When};
use rigor_ruby_types::Type;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::plain::plain_type;
use super::scope::LintScope;
use super::taken::{TakenClasses, matches_instances};
use super::value;
use super::value::Value;
use crate::rules::report::Report;
use crate::rules::rule::{INFO, Rule, SUPPRESSION, WARNING};

/// A `when` or `in` clause can never match.
///
/// # Fires when
///
/// - Earlier clauses take all that it would match: the same value, a superclass, or anything at all.
/// - The subject is never of the class or value that it asks for.
///
/// ```ruby
/// def describe(value)
///   case value
///   when Numeric then "a number"
///   when Integer then "a whole number"
///   end
/// end
/// ```
///
/// # Does not fire when
///
/// - Only today's callers keep the subject from matching.
/// - The earlier clause has a guard, or its class defines `===`.
///
/// ```ruby
/// def describe(value)
///   case value
///   when Integer then "a whole number"
///   when Numeric then "a number"
///   end
/// end
/// describe(1)
/// ```
#[derive(Explain)]
#[explain(id = "flow.unreachable-clause", severity = "info", since = "0.1.0", suppression = SUPPRESSION)]
struct UnreachableClause;
pub(super) const RULE: Rule = Rule::new::<UnreachableClause>([INFO, INFO, WARNING]);

pub(super) fn check_when(scope: &LintScope<'_>, subject: ExprId, clauses: &[When]) -> Vec<Report> {
    let mut sieve = Sieve::new(scope, subject);
    let judge = |clause: &When| {
        let tests = &scope.body[clause.tests];
        let report = sieve.judge(tests);
        sieve.take(tests);
        report
    };
    clauses.iter().filter_map(judge).collect()
}

pub(super) fn check_in(scope: &LintScope<'_>, subject: ExprId, clauses: &[In]) -> Vec<Report> {
    let mut sieve = Sieve::new(scope, subject);
    let judge = |clause: &In| {
        let tests = alternatives(scope, clause.pattern);
        let report = sieve.judge(&tests);
        if clause.guard.is_none() {
            sieve.take(&tests);
        }
        report
    };
    clauses.iter().filter_map(judge).collect()
}

/// What the clauses so far have left of the subject.
struct Sieve<'a> {
    scope: &'a LintScope<'a>,
    subject: Option<Type>,
    values: FxHashMap<Value<'a>, Span>,
    classes: TakenClasses,
    everything: Option<Span>,
}

impl<'a> Sieve<'a> {
    fn new(scope: &'a LintScope<'a>, subject: ExprId) -> Self {
        let subject = plain_type(scope, subject);
        let (values, classes) = Default::default();
        Self { scope, subject, values, classes, everything: None }
    }

    /// Reports a clause if none of its tests can pass.
    fn judge(&self, tests: &[ExprId]) -> Option<Report> {
        if !tests.iter().all(|&test| self.taken_at(test).is_some() || self.never_matches(test)) {
            return None;
        }
        let reason = match tests.iter().find_map(|&test| self.taken_at(test)) {
            Some(earlier) => format!("the one on line {} comes first", self.scope.line(earlier)),
            None => format!("the subject is {}", self.subject?),
        };
        let [first, last] = [*tests.first()?, *tests.last()?].map(|id| self.scope.body.span(id));
        let span = Span { start: first.start, end: last.end };
        Some(Report::new(RULE, span, format!("this clause never matches: {reason}")))
    }

    fn take(&mut self, tests: &[ExprId]) {
        let body = self.scope.body;
        for &test in tests {
            let span = body.span(test);
            if let Some(value) = Value::of(&body[test]) {
                self.values.entry(value).or_insert(span);
            } else if let Some(class) = self.scope.class_named(test) {
                self.classes.add(self.scope, class, span);
            } else if matches!(&body[test], Expr::Pattern(it) if matches!(**it, Pattern::Bind(_))) {
                self.everything.get_or_insert(span);
            }
        }
    }

    /// The earlier test that passes whenever this one would.
    fn taken_at(&self, test: ExprId) -> Option<Span> {
        let (scope, expr) = (self.scope, &self.scope.body[test]);
        let covering = |class| Some(self.classes.covering(scope, class)?.1);
        self.everything.or_else(|| match Value::of(expr) {
            // `1 === 1.0`, so a number matches more than its own class.
            Some(value @ (Value::Integer(_) | Value::Float(_))) => self.values.get(&value).copied(),
            Some(value) => {
                self.values.get(&value).copied().or_else(|| covering(value::class_of(expr)?))
            }
            None => covering(scope.class_named(test)?),
        })
    }

    fn never_matches(&self, test: ExprId) -> bool {
        let (scope, Some(subject)) = (self.scope, self.subject) else { return false };
        if let Some(class) = scope.class_named(test) {
            let is_other = |owner| scope.index().is_a(owner, class) == Some(false);
            return matches_instances(scope, class)
                && subject.members().all(|member| Owner::of(member).is_some_and(is_other));
        }
        let value = Value::of(&scope.body[test]).and_then(|_| plain_type(scope, test));
        value.is_some_and(|value| subject.members().all(|member| differ(member, value)))
    }
}

fn differ(member: Type, value: Type) -> bool {
    let is_number = |ty: Type| [Type::INTEGER, Type::FLOAT].contains(&ty.widen());
    if member.class() != value.class() {
        return !(is_number(member) && is_number(value));
    }
    member.is_literal() && member.with_frozen(false) != value
}

/// The patterns that `a | b => c` tries.
fn alternatives(scope: &LintScope<'_>, pattern: ExprId) -> SmallVec<[ExprId; 4]> {
    let (mut found, mut pending) = (SmallVec::new(), vec![pattern]);
    while let Some(id) = pending.pop() {
        match &scope.body[id] {
            Expr::Pattern(pattern) => match **pattern {
                Pattern::Either(left, right) => pending.extend([right, left]),
                Pattern::Capture { pattern, .. } => pending.push(pattern),
                _ => found.push(id),
            },
            _ => found.push(id),
        }
    }
    found
}
