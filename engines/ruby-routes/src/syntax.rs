//! What can be told from a tree without following it.

use rigor_ruby_syntax::{Body, Call, ConstantScope, Expr, ExprId, Name};

#[rustfmt::skip]
const MUTATORS: &[&str] = &[
    "<<", "[]=", "append", "clear", "concat", "delete", "delete_if", "insert", "pop", "prepend",
    "push", "replace", "shift", "store", "unshift", "update",
];

/// Whether a method changes its receiver.
pub(crate) fn mutates(method: Name) -> bool {
    MUTATORS.contains(&method.as_str())
        || (method.as_str().len() > 1 && method.as_str().ends_with('!'))
}

/// `A::B`, without a leading `::`.
pub(crate) fn constant_path(body: &Body, id: ExprId) -> Option<String> {
    match body[id] {
        Expr::Constant { scope: ConstantScope::Within(scope), name } => {
            Some(format!("{}::{name}", constant_path(body, scope)?))
        }
        Expr::Constant { name, .. } => Some(name.to_string()),
        _ => None,
    }
}

/// Every call in a body.
pub(crate) fn calls(body: &Body) -> impl Iterator<Item = &Call> {
    body.exprs().filter_map(|(_, expr)| match expr {
        Expr::Call(call) => Some(call),
        _ => None,
    })
}
