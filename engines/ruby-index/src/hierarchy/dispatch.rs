//! The answer to which methods a call may reach.

use std::sync::Arc;

use rigor_ruby_signatures as builtin;
use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::{Name, Span};
use rigor_ruby_types::Type;
use smallvec::SmallVec;

use crate::ids::{BodyRef, FileId, Owner};
use crate::outline::{Arity, Record};

/// One definition that a call may reach.
#[derive(Clone, Debug, PartialEq)]
pub struct Method {
    pub owner: Owner,
    /// The name that it was defined under, which an alias does not change.
    pub name: Name,
    pub visibility: Visibility,
    pub callable: Callable,
}

/// What a call of one name on one class may do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dispatch {
    /// The class's own or inherited definitions first, then those of its heirs.
    pub methods: SmallVec<[Method; 1]>,
    /// Something that we cannot read may answer in their place.
    pub uncertain: bool,
    /// Metaprogramming may have put another method in their place, so they say nothing of the call.
    pub replaced: bool,
    /// Something that we cannot read may answer if they do not.
    pub open: bool,
    /// Only heirs define it.
    pub below: bool,
}

impl Dispatch {
    /// Whether the call is certain to raise `NoMethodError`.
    pub fn is_missing(&self) -> bool {
        self.methods.is_empty() && !self.uncertain && !self.open
    }
}

/// Where a method's behaviour comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Callable {
    Body(BodyRef),
    Builtin(builtin::Method),
    Reader(Name),
    Writer(Name),
    Record(Arc<Record>),
    Delegate {
        variable: Name,
        method: Name,
    },
    Forward {
        to: Name,
        method: Name,
    },
    Generated {
        arity: Arity,
        returns: Type,
    },
    Stored,
    Block(Arity),
    Constructor,
    Opaque,
    /// Never the answer of a lookup: another name for an inherited method.
    Alias(Name),
    /// Never the answer of a lookup: it ends the search.
    Undefined,
}

/// A call that a framework will make because of something that is written, such as a route.
#[derive(Clone)]
pub struct ExpectedCall {
    pub file: FileId,
    pub span: Span,
    pub receiver: Type,
    pub name: Name,
    /// What to say if the receiver lacks the method.
    pub message: String,
}

/// A line that makes or calls a method without being a macro or a call of it, such as a route.
/// Its file must be watched, so that the span stays true.
#[derive(Clone, Copy)]
pub struct Landmark {
    pub file: FileId,
    pub span: Span,
    /// The method's owner for a definition, and otherwise the receiver's.
    pub owner: Owner,
    pub name: Name,
    pub is_definition: bool,
}
