//! `scope`.

use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Body, Expr, ExprId};

use super::MacroCall;
use crate::outline::arity;
use crate::outline::expansion::ANY_ARGUMENTS;
use crate::types::Type;

#[rustfmt::skip]
const QUERIES: &[&str] = &[
    "all", "and", "distinct", "eager_load", "except", "excluding", "from", "group", "having",
    "in_order_of", "includes", "joins", "left_joins", "left_outer_joins", "limit", "lock", "merge",
    "missing", "associated", "none", "not", "offset", "or", "order", "preload", "readonly",
    "references", "reorder", "reverse_order", "rewhere", "select", "unscope", "unscoped", "where",
];

pub(super) fn expand(call: &mut MacroCall<'_, '_, '_>) -> bool {
    let ("scope", &[_, value]) = (call.name, call.site.args) else { return false };
    let body = call.site.place.body;
    let (block, is_lambda) = match &body[value] {
        Expr::Call(maker) => (maker.block.unwrap_or(value), maker.name.as_str() == "lambda"),
        _ => (value, true),
    };
    let (arity, is_query) = match &body[block] {
        Expr::Block { params, body: result, .. } => {
            (arity(params).filter(|_| is_lambda), is_own_query(body, *result))
        }
        _ => (None, false),
    };
    for name in call.subjects() {
        match (arity.unwrap_or(ANY_ARGUMENTS), is_query && call.site.call.block.is_none()) {
            (arity, true) => call.scope(&name, arity),
            (arity, false) => call.method(Side::Singleton, &name, arity, Type::DYNAMIC),
        }
    }
    true
}

/// Whether the value is a query of the model itself. A scope may return anything, and for nil all.
fn is_own_query(body: &Body, value: ExprId) -> bool {
    match &body[value] {
        Expr::Nil => true,
        Expr::Sequence(list) => body[*list].last().is_none_or(|&last| is_own_query(body, last)),
        Expr::If { then, otherwise, .. } => {
            [then, otherwise].into_iter().flatten().all(|&branch| is_own_query(body, branch))
        }
        Expr::Call(call) => {
            call.block.is_none()
                && QUERIES.contains(&call.name.as_str())
                && call.receiver.is_none_or(|receiver| starts_at_self(body, receiver))
        }
        _ => false,
    }
}

fn starts_at_self(body: &Body, mut value: ExprId) -> bool {
    loop {
        match &body[value] {
            Expr::Call(call) if call.block.is_some() => return false,
            Expr::Call(call) => match call.receiver {
                Some(receiver) => value = receiver,
                None => return true,
            },
            other => return *other == Expr::SelfRef,
        }
    }
}
