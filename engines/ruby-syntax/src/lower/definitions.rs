//! The definitions that start a new set of local variables.

use ruby_prism::{ConstantList, DefNode, Node};

use super::scope::Access;
use super::{Lowering, span_of};
use crate::{BodyId, Expr, Name, Params, Span, Variable};

impl Lowering<'_> {
    pub(super) fn open_scope(&mut self, locals: &ConstantList<'_>) {
        self.arena.scopes.open();
        for local in locals {
            let name = self.name(local);
            self.arena.scopes.declare(name, name);
        }
    }

    pub(super) fn local(&mut self, name: Name, depth: u32, access: Access) -> Expr {
        Expr::Variable(Variable::Local(self.arena.scopes.mention(name, depth, access)))
    }

    pub(super) fn def(&mut self, node: &DefNode<'_>) -> Expr {
        let receiver = self.optional(node.receiver());
        let body = self.method_body(node);
        let name_start = node.name_loc().start();
        Expr::Def { receiver, name: self.name(node.name()), name_start, body }
    }

    pub(super) fn method_body(&mut self, node: &DefNode<'_>) -> BodyId {
        self.body(&node.locals(), |this| {
            let params = this.params(node.parameters());
            (params, this.or_nil(node.body(), span_of(node.location())))
        })
    }

    pub(super) fn class_body(
        &mut self,
        locals: &ConstantList<'_>,
        body: Option<Node<'_>>,
        span: Span,
    ) -> BodyId {
        self.body(locals, |this| (Params::default(), this.or_nil(body, span)))
    }
}
