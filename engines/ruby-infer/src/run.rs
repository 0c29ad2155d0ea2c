//! What inferring one body gives.

use std::iter::Sum;
use std::sync::Arc;

use rigor_ruby_index::{BodyRef, Owner, Question};
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Body, Expr, ExprId, Name, Span};
use rigor_ruby_types::Type;
use smallvec::SmallVec;

use crate::finding::Finding;
use crate::keys::KeyId;

/// What inferring a body gave. The runs of one body share the lists that are equal.
#[derive(Default)]
pub(crate) struct Run {
    pub reads: Arc<[KeyId]>,
    pub writes: Arc<[(KeyId, Type)]>,
    pub asked: Arc<[Question]>,
    /// The other bodies whose code it has looked into.
    pub callees: Arc<[BodyRef]>,
    pub findings: Box<[Finding]>,
    pub calls: Arc<[CallEdge]>,
}

/// A list of the items, which is the `similar` one if that has just these.
pub(crate) fn shared<T: Copy + PartialEq>(items: &[T], similar: Option<&Arc<[T]>>) -> Arc<[T]> {
    match similar {
        Some(similar) if **similar == *items => similar.clone(),
        _ if items.is_empty() => Arc::default(),
        _ => items.into(),
    }
}

/// The types inside a body.
pub struct Typed {
    /// By [`ExprId`].
    pub exprs: Vec<Type>,
    /// The types that the parameters start with.
    pub params: Vec<Type>,
    pub returns: Type,
    pub calls: Vec<CallEdge>,
}

/// One place that a call may go to. A call on a union, or of an overridden method, has several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallEdge {
    /// The call, or what implies one: `super`, `&:name`, `+=`.
    pub expr: ExprId,
    /// The method's own name. For a call of `new` there is an edge to `initialize` too.
    pub name: Name,
    /// It is reached, and the code around it does not expect it to fail.
    pub is_relied_on: bool,
    // The target, in parts. Whole, it would make each edge half as large again.
    kind: TargetKind,
    class: Option<Name>,
    side: Side,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum TargetKind {
    Method,
    Missing,
    Doubted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallTarget {
    /// The method that this owner defines.
    Method(Owner),
    /// A receiver with these methods, which lacks the name.
    Missing(Owner),
    /// A receiver with these methods, which may answer in a way that we cannot read.
    Doubted(Owner),
    /// A receiver of which nothing is known.
    Unknown,
}

impl CallEdge {
    pub(crate) fn new(expr: ExprId, name: Name, target: CallTarget, is_relied_on: bool) -> Self {
        let (kind, owner) = match target {
            CallTarget::Method(owner) => (TargetKind::Method, Some(owner)),
            CallTarget::Missing(owner) => (TargetKind::Missing, Some(owner)),
            CallTarget::Doubted(owner) => (TargetKind::Doubted, Some(owner)),
            CallTarget::Unknown => (TargetKind::Doubted, None),
        };
        let (class, side) = (owner.map(|it| it.class), owner.map_or(Side::Instance, |it| it.side));
        Self { expr, name, is_relied_on, kind, class, side }
    }

    #[inline]
    pub fn target(&self) -> CallTarget {
        let Some(class) = self.class else { return CallTarget::Unknown };
        let owner = Owner { class, side: self.side };
        match self.kind {
            TargetKind::Method => CallTarget::Method(owner),
            TargetKind::Missing => CallTarget::Missing(owner),
            TargetKind::Doubted => CallTarget::Doubted(owner),
        }
    }

    /// Where the method's name is written, if it is.
    pub fn span(&self, body: &Body) -> Option<Span> {
        match body[self.expr] {
            Expr::Call(call)
                if call.name.as_str().trim_end_matches('=')
                    == self.name.as_str().trim_end_matches('=') =>
            {
                Some(call.name_span())
            }
            Expr::BlockPass(symbol) if body[symbol] == Expr::Symbol(self.name) => {
                let end = body.span(symbol).end;
                Some(Span { start: end.saturating_sub(self.name.as_str().len() as u32), end })
            }
            Expr::Symbol(_) => Some(body.span(self.expr)),
            _ => None,
        }
    }
}

/// How many calls are written, and for how many all the methods that they may reach are known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CallCount {
    pub judged: usize,
    pub all: usize,
}

impl CallCount {
    pub fn of(edges: &[CallEdge], body: &Body) -> Self {
        let all = written_calls(edges, body, |_| true).len();
        Self { judged: all - unjudged_calls(edges, body).len(), all }
    }
}

impl Sum for CallCount {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts
            .fold(Self::default(), |a, b| Self { judged: a.judged + b.judged, all: a.all + b.all })
    }
}

/// The calls whose receiver is unknown or in doubt, each once.
pub fn unjudged_calls(edges: &[CallEdge], body: &Body) -> SmallVec<[ExprId; 16]> {
    written_calls(edges, body, |it| matches!(it, CallTarget::Unknown | CallTarget::Doubted(_)))
}

fn written_calls(
    edges: &[CallEdge],
    body: &Body,
    is_wanted: fn(CallTarget) -> bool,
) -> SmallVec<[ExprId; 16]> {
    let wanted =
        edges.iter().filter(|it| is_wanted(it.target()) && matches!(body[it.expr], Expr::Call(_)));
    let mut calls: SmallVec<_> = wanted.map(|edge| edge.expr).collect();
    calls.sort_unstable();
    calls.dedup();
    calls
}
