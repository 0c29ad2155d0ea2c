//! `scope`.

use rigor_ruby_index::{Builder, Inquiry, Literal};
use rigor_ruby_infer::BlockRole;
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::Type;
use rustc_hash::FxHashSet;

use super::relation::{base, relation};
use crate::expander::{ANY_ARGUMENTS, expand_each};
use crate::rails::{classes_below, instances_of};

#[rustfmt::skip]
const QUERIES: &[&str] = &[
    "all", "and", "distinct", "eager_load", "except", "excluding", "from", "group", "having",
    "in_order_of", "includes", "joins", "left_joins", "left_outer_joins", "limit", "lock", "merge",
    "missing", "associated", "none", "not", "offset", "or", "order", "preload", "readonly",
    "references", "reorder", "reverse_order", "rewhere", "select", "unscope", "unscoped", "where",
];

pub(super) fn expand(builder: &mut Builder<'_>) {
    let calls = builder
        .macros()
        .iter()
        .map(|used| &used.written.call)
        .filter(|it| it.name == name!("scope"));
    let scopes: FxHashSet<_> = calls.filter_map(|call| call.arguments.first()?.name()).collect();
    expand_each(builder, &["scope"], |call| {
        let (arity, is_query) = match &*call.written.arguments {
            [_, Literal::Closure { arity, result }] => (*arity, is_own_query(result, &scopes)),
            [_, _] => (None, false),
            _ => return false,
        };
        let other = if is_query { Type::BOT } else { Type::DYNAMIC };
        for name in call.subjects() {
            call.method(
                Side::Singleton,
                &name,
                arity.unwrap_or(ANY_ARGUMENTS),
                relation(Type::OF_INSTANCE).join(other),
            );
        }
        true
    });
}

/// A scope's body runs on a relation, and an association's default on the record.
pub(super) fn role(index: &Inquiry<'_>, receiver: Type, name: Name) -> Option<BlockRole> {
    let models = || classes_below(index, receiver, base());
    match name.as_str() {
        "scope" | "default_scope" => Some(BlockRole::on(relation(instances_of(&models()?)))),
        "belongs_to" => Some(BlockRole {
            options: (&["default"], instances_of(&models()?)),
            ..BlockRole::on(Type::DYNAMIC)
        }),
        _ => None,
    }
}

/// Whether the value is a query of the model itself. A scope may return anything, and Rails
/// turns nil into `all`.
fn is_own_query(value: &Literal, scopes: &FxHashSet<Name>) -> bool {
    match value {
        Literal::Nil => true,
        Literal::Either(branches) => branches.iter().all(|it| is_own_query(it, scopes)),
        Literal::Call { name, .. } => {
            (QUERIES.contains(&name.as_str()) || scopes.contains(name)) && starts_at_self(value)
        }
        _ => false,
    }
}

fn starts_at_self(value: &Literal) -> bool {
    let Literal::Call { receiver, has_block: false, .. } = value else { return false };
    receiver.as_deref().is_none_or(starts_at_self)
}
