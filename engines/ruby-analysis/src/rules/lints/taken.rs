//! The classes that earlier clauses of a `rescue` or a `case` have taken.

use rigor_ruby_index::Owner;
use rigor_ruby_syntax::{Name, Span, name};
use rustc_hash::FxHashMap;

use super::scope::LintScope;

/// Each class, with where it was first named.
#[derive(Default)]
pub(super) struct TakenClasses(FxHashMap<Owner, Span>);

impl TakenClasses {
    pub(super) fn add(&mut self, scope: &LintScope<'_>, class: Name, span: Span) {
        if matches_instances(scope, class) {
            self.0.entry(Owner::instance(class)).or_insert(span);
        }
    }

    /// The taken class that every instance of `class` belongs to.
    pub(super) fn covering(&self, scope: &LintScope<'_>, class: Name) -> Option<(Name, Span)> {
        if self.0.is_empty() || !matches_instances(scope, class) {
            return None;
        }
        let ancestors = scope.index().chain(Owner::instance(class));
        let taken = ancestors.iter().filter_map(|owner| Some((owner.class, *self.0.get(owner)?)));
        taken.min_by_key(|&(_, span)| span)
    }
}

/// Whether `class === value` is the usual test for an instance.
pub(super) fn matches_instances(scope: &LintScope<'_>, class: Name) -> bool {
    scope.is_builtin(Owner::singleton(class), name!("==="))
}
