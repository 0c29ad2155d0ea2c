//! What inferring one body gives.

use rigor_ruby_index::{BodyRef, Owner, Question};
use rigor_ruby_syntax::{ExprId, Name};
use rigor_ruby_types::Type;

use crate::finding::Finding;
use crate::keys::KeyId;

/// What inferring a body gave.
#[derive(Default)]
pub(crate) struct Run {
    pub reads: Box<[KeyId]>,
    pub writes: Box<[(KeyId, Type)]>,
    pub asked: Box<[Question]>,
    /// The other bodies whose code it has looked into.
    pub callees: Box<[BodyRef]>,
    pub findings: Box<[Finding]>,
    pub calls: Box<[CallEdge]>,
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
    pub target: CallTarget,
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
