//! Recognising a drawing: a block that draws routes, such as that of `routes.draw`.

use rigor_ruby_syntax::{Body, Call, Expr, ExprId, SourceFile};

use crate::syntax::calls;
use crate::value::Value;
use crate::{Place, RouteSet};

/// One such block, kept until its turn comes.
#[derive(Clone)]
pub(crate) struct Drawing {
    pub(crate) turn: Turn,
    pub(crate) set: RouteSet,
    pub(crate) block: Value,
    pub(crate) place: Place,
    pub(crate) is_conditional: bool,
}

/// Rails reads the blocks in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Turn {
    Prepend,
    Draw,
    Append,
}

/// Whether the file has a `routes.draw`, `routes.prepend` or `routes.append` block.
pub fn draws_routes(source: &SourceFile) -> bool {
    source.bodies.iter().any(has_drawing)
}

pub(crate) fn has_drawing(body: &Body) -> bool {
    calls(body).any(|call| as_drawing(body, call).is_some())
}

/// The turn of a call like `owner.routes.draw { }`, and its owner.
pub(crate) fn as_drawing(body: &Body, call: &Call) -> Option<(Turn, Option<ExprId>)> {
    let receiver = call.block.and(call.receiver)?;
    let turn = match call.name.as_str() {
        "prepend" => Turn::Prepend,
        "draw" => Turn::Draw,
        "append" => Turn::Append,
        // Spree's and Solidus's way to append.
        "add_routes" => return Some((Turn::Append, Some(receiver))),
        _ => return None,
    };
    match body[receiver] {
        Expr::Call(routes) if routes.name.as_str() == "routes" => Some((turn, routes.receiver)),
        _ => None,
    }
}
