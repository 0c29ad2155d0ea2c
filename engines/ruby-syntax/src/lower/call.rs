//! Calls, their arguments and their blocks.

use ruby_prism::{
    ArgumentsNode, CallNode, ConstantList, Location, Node, PostExecutionNode, SuperNode,
};
use smallvec::smallvec;

use super::scope::Access;
use super::{Lowering, span_of};
use crate::{
    Call, CallForm, Expr, ExprId, ExprList, HashEntry, LocalRange, Name, NodeKind, Params, Span,
    name,
};

/// The parts that blocks and lambdas share.
pub(super) struct Closure<'pr> {
    pub(super) locals: ConstantList<'pr>,
    pub(super) opening: Location<'pr>,
    pub(super) params: Option<Node<'pr>>,
    pub(super) body: Option<Node<'pr>>,
    pub(super) lambda: bool,
}

impl Lowering<'_> {
    pub(super) fn call(&mut self, node: &CallNode<'_>, span: Span) -> Expr {
        if node.name().as_slice().is_empty() {
            return self.unfinished(node.receiver(), span);
        }
        // The message of `a[i]` is all of `[i]`, and `a.()` has none.
        let name_span = match (node.message_loc(), node.opening_loc()) {
            (Some(message), Some(opening)) if message.start() == opening.start() => {
                span_of(opening)
            }
            (message, opening) => message.or(opening).map_or(span, span_of),
        };
        let form = if node.is_attribute_write() {
            CallForm::Assignment
        } else if node.is_variable_call() {
            CallForm::Identifier
        } else {
            CallForm::Plain
        };
        let receiver = self.optional(node.receiver());
        let (args, block) = self.arguments_and_block(node.arguments(), node.block());
        let (name, safe) = (self.name(node.name()), node.is_safe_navigation());
        Expr::Call(Call { receiver, name, name_span: name_span.into(), args, block, form, safe })
    }

    pub(super) fn super_call(&mut self, node: &SuperNode<'_>) -> Expr {
        let (args, block) = self.arguments_and_block(node.arguments(), node.block());
        Expr::Super { args: Some(args), block }
    }

    pub(super) fn arguments_and_block(
        &mut self,
        arguments: Option<ArgumentsNode<'_>>,
        block: Option<Node<'_>>,
    ) -> (ExprList, Option<ExprId>) {
        let (args, forwarding) = self.arguments(arguments);
        let block = self.optional(block).or_else(|| {
            let span = forwarding?;
            Some(self.add(span, None, |this| Expr::BlockPass(this.forwarded(name!("&"), span))))
        });
        (args, block)
    }

    /// The arguments, and the place of a `...` among them, which here stands for `*, **`.
    pub(super) fn arguments(
        &mut self,
        arguments: Option<ArgumentsNode<'_>>,
    ) -> (ExprList, Option<Span>) {
        let mut forwarding = None;
        let Some(arguments) = arguments else {
            return (ExprList::default(), None);
        };
        let args = self.list_with(|this| {
            for node in &arguments.arguments() {
                let span = span_of(node.location());
                let argument = match node.as_keyword_hash_node() {
                    Some(keywords) => this.add(span, Some(NodeKind::KeywordHashNode), |this| {
                        this.hash(&keywords.elements(), false)
                    }),
                    None => this.expr(&node),
                };
                this.open_items.push(argument);
                if matches!(node, Node::ForwardingArgumentsNode { .. }) {
                    forwarding = Some(span);
                    let keywords = this.add(span, None, |this| {
                        let value = this.forwarded(name!("**"), span);
                        Expr::Hash {
                            entries: Box::new(smallvec![HashEntry { key: None, value }]),
                            braces: false,
                        }
                    });
                    this.open_items.push(keywords);
                }
            }
        });
        (args, forwarding)
    }

    /// What follows `*`, `**` or `&`; if nothing does, the anonymous parameter of that name.
    pub(super) fn operand(&mut self, node: Option<Node<'_>>, sigil: Name, span: Span) -> ExprId {
        self.optional(node).unwrap_or_else(|| self.forwarded(sigil, span))
    }

    pub(super) fn forwarded(&mut self, sigil: Name, span: Span) -> ExprId {
        self.add(span, None, |this| this.local(sigil, 0, Access::Read))
    }

    pub(super) fn closure(&mut self, closure: Closure<'_>, span: Span) -> Expr {
        self.open_scope(&closure.locals);
        let mut params = Box::new(self.block_params(closure.params, span_of(closure.opening)));
        let body = self.or_nil(closure.body, span);
        params.locals = self.arena.scopes.close();
        Expr::Block { params, body, lambda: closure.lambda }
    }

    /// `END { ... }` is `at_exit { ... }`, except that its variables are those around it.
    pub(super) fn at_exit(&mut self, node: &PostExecutionNode<'_>, span: Span) -> Expr {
        let block = self.add(Span { start: node.opening_loc().start(), ..span }, None, |this| {
            let start = this.arena.scopes.next_local();
            let body = this.statements(node.statements(), span);
            let locals = LocalRange { start, end: this.arena.scopes.next_local() };
            Expr::Block {
                params: Box::new(Params { locals, ..Params::default() }),
                body,
                lambda: false,
            }
        });
        Expr::Call(Call {
            receiver: None,
            name: name!("at_exit"),
            name_span: span_of(node.keyword_loc()).into(),
            args: ExprList::default(),
            block: Some(block),
            form: CallForm::Plain,
            safe: false,
        })
    }
}
