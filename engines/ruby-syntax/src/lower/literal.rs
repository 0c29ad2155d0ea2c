//! Numbers, text and collections.

use ruby_prism::{Integer, Node, NodeList};
use smallvec::SmallVec;

use super::{Lowering, span_of};
use crate::{CallForm, Expr, ExprId, HashEntry, Span, TextKind, name};

pub(super) fn integer(value: &Integer<'_>) -> Option<i64> {
    let (negative, digits) = value.to_u32_digits();
    let magnitude = digits
        .iter()
        .rev()
        .try_fold(0_i128, |high, &digit| high.checked_mul(1 << 32)?.checked_add(digit.into()))?;
    i64::try_from(if negative { -magnitude } else { magnitude }).ok()
}

pub(super) fn text(bytes: &[u8]) -> Box<str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into(), Box::from)
}

impl Lowering<'_> {
    pub(super) fn interpolated(&mut self, kind: TextKind, parts: &NodeList<'_>) -> Expr {
        Expr::Interpolated { kind, parts: self.list(parts) }
    }

    pub(super) fn command(&mut self, content: &[u8], span: Span) -> Expr {
        let part = self.leaf(span, Expr::String(text(content)));
        Expr::Interpolated { kind: TextKind::Command, parts: self.list_of([part]) }
    }

    pub(super) fn hash(&mut self, elements: &NodeList<'_>, braces: bool) -> Expr {
        let mut entries = SmallVec::with_capacity(elements.len());
        entries.extend(elements.iter().map(|element| self.hash_entry(&element)));
        Expr::Hash { entries: Box::new(entries), braces }
    }

    fn hash_entry(&mut self, element: &Node<'_>) -> HashEntry {
        if let Some(pair) = element.as_assoc_node() {
            let key = Some(self.expr(&pair.key()));
            let value = match pair.value().as_implicit_node() {
                Some(shorthand) => self.shorthand(&shorthand.value()),
                None => self.expr(&pair.value()),
            };
            return HashEntry { key, value };
        }
        let value = match element.as_assoc_splat_node() {
            Some(splat) => self.operand(splat.value(), name!("**"), span_of(splat.location())),
            None => self.expr(element),
        };
        HashEntry { key: None, value }
    }

    /// The value of `{ a: }`. It is a lone identifier, though prism does not flag it as one.
    fn shorthand(&mut self, node: &Node<'_>) -> ExprId {
        let value = self.expr(node);
        if let Expr::Call(call) = &mut self.arena.exprs[value.index()] {
            call.form = CallForm::Identifier;
        }
        value
    }
}
