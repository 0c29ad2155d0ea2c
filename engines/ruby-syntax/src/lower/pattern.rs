//! Pattern matching.

use ruby_prism::{ArrayPatternNode, CaseMatchNode, FindPatternNode, HashPatternNode, InNode, Node};
use smallvec::smallvec;

use super::scope::Access;
use super::{Lowering, span_of};
use crate::node::Typed;
use crate::{Expr, ExprId, In, NodeKind, Pattern, Span};

impl From<Pattern> for Expr {
    fn from(pattern: Pattern) -> Self {
        Self::Pattern(Box::new(pattern))
    }
}

impl Lowering<'_> {
    pub(super) fn case_match(&mut self, node: &CaseMatchNode<'_>) -> Expr {
        let subject = self
            .optional(node.predicate())
            .unwrap_or_else(|| self.leaf(span_of(node.case_keyword_loc()), Expr::Missing));
        let clauses = node.conditions().iter().filter_map(|clause| clause.as_in_node());
        let clauses = clauses.map(|clause| self.in_clause(&clause)).collect();
        Expr::Match {
            subject,
            clauses: Box::new(clauses),
            otherwise: self.else_clause(node.else_clause()),
        }
    }

    /// `subject => pattern` or `subject in pattern`, given the value of each outcome.
    pub(super) fn match_one(
        &mut self,
        subject: &Node<'_>,
        pattern: &Node<'_>,
        matched: Expr,
        unmatched: Option<Expr>,
    ) -> Expr {
        let end = Span::empty_at(span_of(pattern.location()).end);
        let subject = self.expr(subject);
        let clause =
            In { pattern: self.pattern(pattern), guard: None, body: self.leaf(end, matched) };
        let otherwise = unmatched.map(|value| self.leaf(end, value));
        Expr::Match { subject, clauses: Box::new(smallvec![clause]), otherwise }
    }

    /// Lowers a node where a name binds, and parentheses only group.
    pub(super) fn pattern(&mut self, node: &Node<'_>) -> ExprId {
        let span = span_of(node.location());
        match Typed::of(node) {
            Typed::LocalVariableTargetNode(target) => self.add(span, NodeKind::of(node), |this| {
                let name = this.name(target.name());
                Pattern::Bind(this.arena.scopes.mention(name, target.depth(), Access::Write)).into()
            }),
            Typed::ImplicitNode(shorthand) => self.pattern(&shorthand.value()),
            Typed::ParenthesesNode(group) => {
                let mut body = group.body();
                while let Some(nested) = body.as_ref().and_then(Node::as_parentheses_node) {
                    body = nested.body();
                }
                match body {
                    Some(body) => self.pattern(&body),
                    None => self.leaf(span, Expr::Missing),
                }
            }
            _ => self.expr(node),
        }
    }

    pub(super) fn array_pattern(&mut self, node: &ArrayPatternNode<'_>) -> Pattern {
        Pattern::Array {
            class: self.optional(node.constant()),
            before: self.list_by(&node.requireds(), Self::pattern),
            rest: node.rest().map(|rest| self.rest(&rest, Self::pattern)),
            after: self.list_by(&node.posts(), Self::pattern),
        }
    }

    pub(super) fn find_pattern(&mut self, node: &FindPatternNode<'_>) -> Pattern {
        Pattern::Find {
            class: self.optional(node.constant()),
            left: self.rest(&node.left().as_node(), Self::pattern),
            middle: self.list_by(&node.requireds(), Self::pattern),
            right: self.rest(&node.right().as_node(), Self::pattern),
        }
    }

    pub(super) fn hash_pattern(&mut self, node: &HashPatternNode<'_>) -> Pattern {
        let class = self.optional(node.constant());
        let entries = node.elements().iter().filter_map(|element| {
            let pair = element.as_assoc_node()?;
            let key = self.name_of(pair.key().as_symbol_node()?.unescaped());
            Some((key, self.pattern(&pair.value())))
        });
        let entries = entries.collect();
        let rest = node.rest().and_then(|rest| rest.as_assoc_splat_node()?.value());
        Pattern::Hash { class, entries, rest: rest.map(|rest| self.pattern(&rest)) }
    }

    fn in_clause(&mut self, node: &InNode<'_>) -> In {
        // Prism writes a guard as a modifier, with the pattern as its only statement.
        let written = node.pattern();
        let (guarded, guard) = match Typed::of(&written) {
            Typed::IfNode(n) => (n.statements(), Some((n.predicate(), true))),
            Typed::UnlessNode(n) => (n.statements(), Some((n.predicate(), false))),
            _ => (None, None),
        };
        let pattern = guarded.and_then(|statements| statements.body().first()).unwrap_or(written);
        In {
            pattern: self.pattern(&pattern),
            guard: guard.map(|(condition, truth)| (self.expr(&condition), truth)),
            body: self.statements(node.statements(), span_of(node.location())),
        }
    }
}
