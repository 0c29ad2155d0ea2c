//! What a framework may tell inference. Each answer is plain data, and rests only on the question
//! and on the [`Inquiry`], so that it holds for as long as those do.

use rigor_ruby_index::{Dispatch, Inquiry, Method, Owner};
use rigor_ruby_syntax::{Body, ExprId, Name};
use rigor_ruby_types::{Bindings, Signature, Type};

pub trait CallHooks: Sync {
    /// How a call's block, and any lambda among its arguments, is run. `subject` is its first
    /// argument, if that is a symbol.
    fn block_role(
        &self,
        index: &Inquiry<'_>,
        receiver: Type,
        name: Name,
        subject: Option<Name>,
    ) -> Option<BlockRole>;

    /// The call that the framework makes in this one's place. `own` is what the receiver has.
    fn redirect(
        &self,
        index: &Inquiry<'_>,
        message: &Message<'_>,
        own: &Dispatch,
    ) -> Option<Redirect>;

    /// What a call of `method` does, where its signature or its body cannot say.
    fn type_call(
        &self,
        index: &Inquiry<'_>,
        message: &Message<'_>,
        method: &Method,
    ) -> Option<Typing>;
}

/// A call, with the types of its parts.
pub struct Message<'a> {
    pub name: Name,
    /// One member of the receiver's type.
    pub receiver: Type,
    pub is_on_self: bool,
    /// Those before the first splat of unknown length.
    pub positional: &'a [Type],
    pub has_splat: bool,
    /// The keywords, as one hash.
    pub keywords: Option<Type>,
    pub has_block: bool,
    /// Where the arguments are written.
    pub body: &'a Body,
    pub written: &'a [ExprId],
}

/// A block that a framework keeps, and runs as a method.
#[derive(Clone, Copy)]
pub struct BlockRole {
    pub this: Type,
    /// The [`Callable::Stored`](rigor_ruby_index::Callable::Stored) method that gives its value.
    pub defines: Option<(Owner, Name)>,
}

/// Another receiver or another name for a call.
#[derive(Clone, Copy)]
pub struct Redirect {
    pub receiver: Type,
    pub name: Name,
    /// What the caller gets, if not what the method returns.
    pub result: Option<Type>,
}

#[derive(Default)]
pub struct Typing {
    pub verdict: Verdict,
    /// It may change its arguments, or hold on to them.
    pub keeps_arguments: bool,
    /// What it passes to its block.
    pub yields: Option<Type>,
    /// The name of some method that it may hand its arguments to.
    pub may_call: Option<Name>,
}

/// What decides a call's result, and whether it is accepted.
#[derive(Default)]
pub enum Verdict {
    /// The method itself.
    #[default]
    AsDefined,
    /// The same, but the code may count on there being no nil.
    NilExcused,
    Returns(Type),
    /// It runs code that we cannot read.
    Unknown,
    Signatures(&'static [Signature], Bindings),
    /// It is a call of the method that its first argument names.
    Sends,
}

impl From<Verdict> for Typing {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, ..Self::default() }
    }
}
