//! Branches, loops, jumps and handlers.

use std::iter;

use ruby_prism::{
    ArgumentsNode, BeginNode, CaseNode, ElseNode, ForNode, IfNode, Node, RescueModifierNode,
    RescueNode, StatementsNode, UnlessNode,
};

use super::{Lowering, span_of};
use crate::{Begin, Expr, ExprId, ExprList, Jump, Rescue, Span, When};

impl Lowering<'_> {
    pub(super) fn if_branches(&mut self, node: &IfNode<'_>) -> Expr {
        Expr::If {
            condition: self.expr(&node.predicate()),
            then: self.branch(node.statements()),
            otherwise: node.subsequent().and_then(|next| match next.as_else_node() {
                None => Some(self.expr(&next)),
                clause => self.else_clause(clause),
            }),
        }
    }

    pub(super) fn unless_branches(&mut self, node: &UnlessNode<'_>) -> Expr {
        Expr::If {
            condition: self.expr(&node.predicate()),
            then: self.else_clause(node.else_clause()),
            otherwise: self.branch(node.statements()),
        }
    }

    pub(super) fn case(&mut self, node: &CaseNode<'_>) -> Expr {
        let subject = self.optional(node.predicate());
        let clauses = node.conditions().iter().filter_map(|clause| clause.as_when_node());
        let clauses = clauses.map(|clause| When {
            tests: self.list(&clause.conditions()),
            body: self.statements(clause.statements(), span_of(clause.location())),
        });
        let clauses = clauses.collect();
        Expr::Case {
            subject,
            clauses: Box::new(clauses),
            otherwise: self.else_clause(node.else_clause()),
        }
    }

    pub(super) fn else_clause(&mut self, clause: Option<ElseNode<'_>>) -> Option<ExprId> {
        clause.map(|node| self.statements(node.statements(), span_of(node.else_keyword_loc())))
    }

    pub(super) fn repeat(
        &mut self,
        condition: &Node<'_>,
        body: Option<StatementsNode<'_>>,
        span: Span,
        until: bool,
        body_first: bool,
    ) -> Expr {
        if body_first {
            let body = self.statements(body, span);
            Expr::While { body, condition: self.expr(condition), until, body_first }
        } else {
            let condition = self.expr(condition);
            Expr::While { condition, body: self.statements(body, span), until, body_first }
        }
    }

    pub(super) fn for_loop(&mut self, node: &ForNode<'_>, span: Span) -> Expr {
        Expr::For {
            collection: self.expr(&node.collection()),
            target: self.expr(&node.index()),
            body: self.statements(node.statements(), span),
        }
    }

    pub(super) fn jump(&mut self, kind: Jump, arguments: Option<ArgumentsNode<'_>>) -> Expr {
        let value = arguments.and_then(|arguments| {
            let values = arguments.arguments();
            let first = values.first()?;
            if values.len() == 1 && !matches!(first, Node::SplatNode { .. }) {
                return Some(self.expr(&first));
            }
            let span = span_of(arguments.location());
            Some(self.add(span, None, |this| Expr::Array(this.list(&values))))
        });
        Expr::Jump { kind, value }
    }

    pub(super) fn begin(&mut self, node: &BeginNode<'_>, span: Span) -> Expr {
        let (rescue, otherwise, ensure) =
            (node.rescue_clause(), node.else_clause(), node.ensure_clause());
        if rescue.is_none() && otherwise.is_none() && ensure.is_none() {
            return self.sequence(node.statements());
        }
        Expr::Begin(Box::new(Begin {
            body: self.statements(node.statements(), Span::empty_at(span.start)),
            rescues: iter::successors(rescue, RescueNode::subsequent)
                .map(|clause| self.rescue(&clause))
                .collect(),
            otherwise: self.else_clause(otherwise),
            ensure: ensure.map(|clause| {
                self.statements(clause.statements(), span_of(clause.ensure_keyword_loc()))
            }),
        }))
    }

    pub(super) fn rescue_modifier(&mut self, node: &RescueModifierNode<'_>) -> Expr {
        let body = self.expr(&node.expression());
        let rescue = Rescue {
            classes: ExprList::default(),
            target: None,
            body: self.expr(&node.rescue_expression()),
            keyword: span_of(node.keyword_loc()),
        };
        Expr::Begin(Box::new(Begin {
            body,
            rescues: [rescue].into(),
            otherwise: None,
            ensure: None,
        }))
    }

    /// A regular expression as a condition, which tests the last line read.
    pub(super) fn match_last_line(
        &mut self,
        span: Span,
        regexp: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let regexp = self.add(span, None, regexp);
        Expr::HiddenCondition(self.list_of([regexp]))
    }

    fn branch(&mut self, statements: Option<StatementsNode<'_>>) -> Option<ExprId> {
        self.optional(statements.map(|node| node.as_node()))
    }

    fn rescue(&mut self, node: &RescueNode<'_>) -> Rescue {
        let keyword = span_of(node.keyword_loc());
        Rescue {
            classes: self.list(&node.exceptions()),
            target: self.optional(node.reference()),
            body: self.statements(node.statements(), keyword),
            keyword,
        }
    }
}
