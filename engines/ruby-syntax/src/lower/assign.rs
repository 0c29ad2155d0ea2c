//! Variables, constants and the other places that can be assigned.

use ruby_prism::{ArgumentsNode, BlockArgumentNode, ConstantId, Node, NodeList};

use super::Lowering;
use super::scope::Access;
use crate::{
    AssignOp, Call, CallForm, ConstantScope, Expr, ExprId, ExprList, NodeKind, Span, Variable, name,
};

/// Something that can be read and assigned. Prism has up to six kinds of node for each.
pub(super) enum Assignable<'pr> {
    Local(ConstantId<'pr>, u32),
    Instance(ConstantId<'pr>),
    Class(ConstantId<'pr>),
    Global(ConstantId<'pr>),
    Constant(ConstantId<'pr>),
    Path { parent: Option<Node<'pr>>, name: Option<ConstantId<'pr>> },
    Attribute { receiver: Option<Node<'pr>>, reader: &'pr [u8], name_span: Span, safe: bool },
    Element(Element<'pr>),
}

/// `receiver[arguments, &block]`
pub(super) struct Element<'pr> {
    pub(super) receiver: Option<Node<'pr>>,
    pub(super) opening: Span,
    pub(super) arguments: Option<ArgumentsNode<'pr>>,
    pub(super) block: Option<BlockArgumentNode<'pr>>,
}

impl Lowering<'_> {
    /// `place = value`, or with an operator `place op= value`. The place is written at `span`.
    pub(super) fn assign(
        &mut self,
        (place, span): (Assignable<'_>, Span),
        op: Option<AssignOp>,
        value: &Node<'_>,
    ) -> Expr {
        let access = if op.is_some() { Access::Update } else { Access::Write };
        // Only a path is a node of its own.
        let node = matches!(place, Assignable::Path { .. }).then_some(NodeKind::ConstantPathNode);
        let target = self.add(span, node, |this| this.place(place, access, span));
        let value = self.expr(value);
        match op {
            Some(op) => Expr::OpAssign { target, op, value },
            None => Expr::Assign { target, value },
        }
    }

    /// The place in the form of a read.
    pub(super) fn place(&mut self, place: Assignable<'_>, access: Access, span: Span) -> Expr {
        match place {
            Assignable::Local(name, depth) => self.local(self.name(name), depth, access),
            Assignable::Instance(name) => Expr::Variable(Variable::Instance(self.name(name))),
            Assignable::Class(name) => Expr::Variable(Variable::Class(self.name(name))),
            Assignable::Global(name) => Expr::Variable(Variable::Global(self.name(name))),
            Assignable::Constant(name) => {
                Expr::Constant { scope: ConstantScope::Lexical, name: self.name(name) }
            }
            Assignable::Path { parent, name: Some(name) } if !name.as_slice().is_empty() => {
                let scope =
                    self.optional(parent).map_or(ConstantScope::Root, ConstantScope::Within);
                Expr::Constant { scope, name: self.name(name) }
            }
            Assignable::Path { parent: receiver, .. }
            | Assignable::Attribute { receiver, reader: [], .. } => self.unfinished(receiver, span),
            Assignable::Attribute { receiver, reader, name_span, safe } => Expr::Call(Call {
                receiver: self.optional(receiver),
                name: self.name_of(reader),
                name_span: name_span.into(),
                args: ExprList::default(),
                block: None,
                form: CallForm::Plain,
                safe,
            }),
            Assignable::Element(element) => self.element(element),
        }
    }

    pub(super) fn destructure(
        &mut self,
        before: &NodeList<'_>,
        rest: Option<Node<'_>>,
        after: &NodeList<'_>,
    ) -> Expr {
        Expr::Destructure {
            before: self.list(before),
            rest: rest.map(|rest| self.rest(&rest, Self::expr)),
            after: self.list(after),
        }
    }

    /// The target after a `*`. A bare star and a trailing comma have none.
    pub(super) fn rest(
        &mut self,
        node: &Node<'_>,
        lower: impl FnOnce(&mut Self, &Node<'_>) -> ExprId,
    ) -> Option<ExprId> {
        Some(lower(self, &node.as_splat_node()?.expression()?))
    }

    fn element(&mut self, element: Element<'_>) -> Expr {
        let receiver = self.optional(element.receiver);
        let block = element.block.map(|block| block.as_node());
        let (args, block) = self.arguments_and_block(element.arguments, block);
        Expr::Call(Call {
            receiver,
            name: name!("[]"),
            name_span: element.opening.into(),
            args,
            block,
            form: CallForm::Plain,
            safe: false,
        })
    }
}
