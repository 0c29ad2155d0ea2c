//! The tables of the body that is being lowered.

use super::scope::Scopes;
use crate::tree::Footprint;
use crate::{Body, Expr, ExprId, NodeKind, Params, Span};

/// A body under construction.
#[derive(Default)]
pub(super) struct Arena {
    pub(super) exprs: Vec<Expr>,
    footprints: Vec<Footprint>,
    pub(super) lists: Vec<ExprId>,
    pub(super) scopes: Scopes,
}

impl Arena {
    pub(super) fn push(
        &mut self,
        first: u32,
        expr: Expr,
        span: Span,
        node: Option<NodeKind>,
    ) -> ExprId {
        self.exprs.push(expr);
        self.footprints.push(Footprint::new(span, node, first));
        ExprId::at(self.exprs.len() as u32 - 1)
    }

    pub(super) fn finish(&mut self, params: Params, root: ExprId) -> Body {
        Body {
            locals: take_exact(self.scopes.finish(&params)),
            params,
            root,
            exprs: take_exact(&mut self.exprs),
            footprints: take_exact(&mut self.footprints),
            lists: take_exact(&mut self.lists),
        }
    }
}

/// Moves the items into an allocation of their size, and leaves the buffer for reuse.
fn take_exact<T>(buffer: &mut Vec<T>) -> Box<[T]> {
    let mut exact = Vec::with_capacity(buffer.len());
    exact.append(buffer);
    exact.into()
}
