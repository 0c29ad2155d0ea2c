//! Hashes that give a key twice.

use rigor_core::Explain;
use rigor_ruby_syntax::HashEntry;
use rustc_hash::FxHashMap;

use super::scope::LintScope;
use super::value::Value;
use crate::rules::report::Report;
use crate::rules::rule::{ERROR, INFO, Rule, SUPPRESSION, WARNING};

/// A hash has the same key twice, so the first value is lost.
///
/// # Fires when
///
/// - Two keys of a hash literal, or two keywords of a call, are the same literal.
///
/// ```ruby
/// LIMITS = { read: 10, write: 5, read: 20 }
/// ```
///
/// # Does not fire when
///
/// - The keys only look alike, as `:a` and `"a"` or `1` and `1.0` do.
/// - A key is computed, or comes from `**`.
///
/// ```ruby
/// LIMITS = { read: 10, "read" => 20 }
/// ```
#[derive(Explain)]
#[explain(id = "flow.duplicate-hash-key", severity = "warning", since = "0.1.0", suppression = SUPPRESSION)]
struct DuplicateHashKey;
pub(super) const RULE: Rule = Rule::new::<DuplicateHashKey>([INFO, WARNING, ERROR]);

pub(super) fn check(scope: &LintScope<'_>, entries: &[HashEntry]) -> Vec<Report> {
    let mut seen = FxHashMap::with_capacity_and_hasher(entries.len(), Default::default());
    let repeated = |entry: &HashEntry| {
        let (key, span) = entry.key.map(|key| (key, scope.body.span(key)))?;
        let earlier = seen.insert(Value::of(&scope.body[key])?, span)?;
        let message = format!(
            "the key `{}` is given again, so its value on line {} is lost",
            scope.source(key).trim_end_matches(':').lines().next()?,
            scope.line(earlier),
        );
        Some(Report::new(RULE, span, message))
    };
    entries.iter().filter_map(repeated).collect()
}
