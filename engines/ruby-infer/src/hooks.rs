//! What a framework may tell inference. Each answer is plain data, and rests only on the question
//! and on the [`Inquiry`], so that it holds for as long as those do.

use rigor_ruby_index::{Dispatch, Inquiry, Method, Owner};
use rigor_ruby_syntax::{Body, Expr, ExprId, HashEntry, Name};
use rigor_ruby_types::{Bindings, Signature, Type};

use crate::review::Review;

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

    /// Whether a call of this name needs a [`review`](Self::review) even if it has no keywords.
    fn reviews(&self, name: Name) -> bool;

    /// Checks a call's arguments, and adds what the framework does with them. It is asked once
    /// for each call, with the whole type of the receiver.
    fn review(&self, index: &Inquiry<'_>, message: &Message<'_>, review: &mut Review);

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
    /// By [`ExprId`], for the receiver and the arguments.
    pub types: &'a [Type],
    pub expr: ExprId,
    /// That of the file.
    pub path: &'a str,
}

impl Message<'_> {
    pub fn type_of(&self, expr: ExprId) -> Type {
        self.types[expr.index()]
    }

    /// The arguments before any keywords, as they are written.
    pub fn positionals(&self) -> &[ExprId] {
        match self.written.split_last() {
            Some((&last, before))
                if matches!(self.body[last], Expr::Hash { braces: false, .. }) =>
            {
                before
            }
            _ => self.written,
        }
    }

    /// The entries of a hash that is written out.
    pub fn entries(&self, hash: ExprId) -> &[HashEntry] {
        match &self.body[hash] {
            Expr::Hash { entries, .. } => entries,
            _ => &[],
        }
    }

    /// The entries of its last argument, if that is a hash.
    pub fn options(&self) -> &[HashEntry] {
        self.written.last().map_or(&[], |&last| self.entries(last))
    }

    pub fn option(&self, key: &str) -> Option<ExprId> {
        let is_wanted = |it: &&HashEntry| {
            it.key.and_then(|it| self.symbol(it)).is_some_and(|it| it.as_str() == key)
        };
        self.options().iter().find(is_wanted).map(|entry| entry.value)
    }

    pub fn symbol(&self, expr: ExprId) -> Option<Name> {
        match self.body[expr] {
            Expr::Symbol(name) => Some(name),
            _ => None,
        }
    }

    /// The symbols that an expression is, or lists.
    pub fn symbols(&self, expr: ExprId) -> Vec<(ExprId, Name)> {
        match self.body[expr] {
            Expr::Array(items) => {
                self.body[items].iter().flat_map(|&item| self.symbols(item)).collect()
            }
            _ => Vec::from_iter(self.symbol(expr).map(|name| (expr, name))),
        }
    }
}

/// A block that a framework keeps, and runs as a method.
#[derive(Clone, Copy)]
pub struct BlockRole {
    /// `Dynamic` if it is not known.
    pub this: Type,
    /// The keywords whose lambdas are run too, and on what.
    pub options: (&'static [&'static str], Type),
    /// The [`Callable::Stored`](rigor_ruby_index::Callable::Stored) method that gives its value.
    pub defines: Option<(Owner, Name)>,
}

impl BlockRole {
    pub fn on(this: Type) -> Self {
        Self { this, options: (&[], Type::DYNAMIC), defines: None }
    }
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
    /// Its nil is to be expected even if the receiver is only partly known.
    pub insists_on_nil: bool,
    /// It runs its block with the caller's `self`.
    pub keeps_self: bool,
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
