//! `scope`.

use rigor_ruby_index::Literal;
use rigor_ruby_signatures::Side;
use rigor_ruby_types::Type;

use super::relation::relation;
use crate::expander::{ANY_ARGUMENTS, MacroCall};

#[rustfmt::skip]
const QUERIES: &[&str] = &[
    "all", "and", "distinct", "eager_load", "except", "excluding", "from", "group", "having",
    "in_order_of", "includes", "joins", "left_joins", "left_outer_joins", "limit", "lock", "merge",
    "missing", "associated", "none", "not", "offset", "or", "order", "preload", "readonly",
    "references", "reorder", "reverse_order", "rewhere", "select", "unscope", "unscoped", "where",
];

pub(super) fn expand(call: &mut MacroCall<'_, '_>) -> bool {
    let (arity, is_query) = match &*call.written.arguments {
        [_, Literal::Closure { arity, result }] => {
            (*arity, is_own_query(result) && !call.written.has_block)
        }
        [_, _] => (None, false),
        _ => return false,
    };
    let returns = if is_query { relation(Type::OF_INSTANCE) } else { Type::DYNAMIC };
    for name in call.subjects() {
        call.method(Side::Singleton, &name, arity.unwrap_or(ANY_ARGUMENTS), returns);
    }
    true
}

/// Whether the value is a query of the model itself. A scope may return anything, and for nil all.
fn is_own_query(value: &Literal) -> bool {
    match value {
        Literal::Nil => true,
        Literal::Either(branches) => branches.iter().all(is_own_query),
        Literal::Call { name, .. } => QUERIES.contains(&name.as_str()) && starts_at_self(value),
        _ => false,
    }
}

fn starts_at_self(value: &Literal) -> bool {
    matches!(value, Literal::Call { receiver, has_block: false, .. } if receiver.as_deref().is_none_or(starts_at_self))
}
