//! Inferring one body, by walking its tree with types in place of values.
//!
//! All that a body learns of others comes through [`Inference::read`], and all that it tells them
//! goes through [`Inference::write`].

mod arguments;
mod assign;
mod blocks;
mod builtin;
mod call;
mod collections;
mod control;
mod conventions;
mod declared;
mod effects;
mod env;
mod expr;
mod fold;
mod intrinsics;
mod mutation;
mod narrow;
mod overloads;
mod patterns;
mod plan;
mod project;
mod queries;
mod rails;
mod records;
mod rescue;
mod specialize;
mod variables;

use std::sync::Arc;

use rigor_ruby_syntax::{Body, ExprId, LocalId, Name, Span, name};
use smallvec::SmallVec;

pub(crate) use rescue::Raised;

use crate::file::RubyFile;
use crate::index::{BodyRef, Index, Inquiry, Owner, Question};
use crate::memo::Memo;
use crate::rules::{Finding, Problem};
use crate::solve::{Facts, Key, KeyId};
use crate::types::{Bound, Type};
use control::Frame;
use env::Env;

/// What all bodies share.
pub(crate) struct Context<'a> {
    index: &'a Index,
    files: &'a [Arc<RubyFile>],
    facts: Facts,
    specialized: Memo<specialize::Specialization, specialize::Specialized>,
    applied: Memo<builtin::Application, builtin::Applied>,
}

/// What inferring a body gave.
#[derive(Default)]
pub(crate) struct Run {
    pub(crate) reads: Box<[KeyId]>,
    pub(crate) writes: Box<[(KeyId, Type)]>,
    pub(crate) asked: Box<[Question]>,
    /// The other bodies whose code it has looked into.
    pub(crate) callees: Box<[BodyRef]>,
    pub(crate) findings: Box<[Finding]>,
}

/// The types inside a body.
pub(crate) struct Typed {
    /// By [`ExprId`].
    pub(crate) exprs: Vec<Type>,
    /// The types that the parameters start with.
    pub(crate) params: Vec<Type>,
    pub(crate) returns: Type,
}

impl<'a> Context<'a> {
    pub(crate) fn new(index: &'a Index, files: &'a [Arc<RubyFile>], facts: &Facts) -> Self {
        Self { index, files, facts: facts.clone(), specialized: Memo::new(), applied: Memo::new() }
    }

    /// Takes the facts of the next round.
    pub(crate) fn move_on_to(&mut self, facts: &Facts) {
        self.facts = facts.clone();
    }

    pub(crate) fn run(&self, body: BodyRef) -> Run {
        let mut inference = Inference::new(self, body, 0);
        inference.skims = true;
        let returns = inference.infer_recursive();
        if inference.method().is_some() {
            inference.write(Key::Returns(body), returns);
        }
        Run {
            reads: inference.reads.as_slice().into(),
            writes: inference.writes.as_slice().into(),
            asked: inference.index.questions(),
            callees: inference.callees.as_slice().into(),
            findings: inference.findings.into(),
        }
    }

    pub(crate) fn typed(&self, body: BodyRef) -> Typed {
        let mut inference = Inference::new(self, body, 0);
        let returns = inference.infer_recursive();
        Typed { exprs: inference.types, params: inference.params.into_vec(), returns }
    }

    fn body(&self, body: BodyRef) -> &'a Body {
        &self.file(body).syntax.bodies[body.body.index()]
    }

    fn file(&self, body: BodyRef) -> &'a RubyFile {
        self.index.file(self.files, body.file)
    }
}

/// How far back [`Inference::read`] and [`Inference::write`] look for the same key. Repeats
/// further apart only take room.
const RECENT: usize = 64;

/// Each branch copies the locals, so a body with more than this is not inferred.
pub(crate) const MAX_LOCALS: usize = 10_000;

const RECURSION_ATTEMPTS: usize = 3;

struct Inference<'a> {
    context: &'a Context<'a>,
    index: Inquiry<'a>,
    at: BodyRef,
    body: &'a Body,
    /// How many callers deep this is; only the outermost contributes facts.
    depth: u8,
    /// Nobody will look at `types`, so those that bear on nothing else need not be precise.
    skims: bool,
    /// The latest expression whose value is thrown away, if it skims.
    unused: Option<ExprId>,
    this: Type,
    env: Env,
    types: Vec<Type>,
    params: SmallVec<[Type; 4]>,
    returns: Type,
    /// What the method is taken to return when it calls itself, and whether it has.
    assumed: Type,
    recursed: bool,
    /// The loops and blocks around the current expression.
    frames: Vec<Frame>,
    /// Every type given to a local so far, for handlers that may start from any of them.
    assigned: SmallVec<[(LocalId, Type); 16]>,
    /// Locals whose values were changed or handed on.
    touched: SmallVec<[LocalId; 32]>,
    /// Locals that a block may assign at any time.
    volatile: Vec<LocalId>,
    /// Locals that hold the outcome of a test of the Ruby version or platform.
    probed: Vec<LocalId>,
    /// Calls that return their receiver.
    identities: SmallVec<[ExprId; 8]>,
    /// Whether every run of the body gets as far as the current expression.
    certain: bool,
    /// How many ways out of the body have been passed.
    exits: usize,
    /// What the code around the current expression expects to be raised.
    expected: Raised,
    /// How many delegations deep the current call is.
    forwards: u8,
    steps: usize,
    reads: SmallVec<[KeyId; 32]>,
    writes: SmallVec<[(KeyId, Type); 32]>,
    callees: SmallVec<[BodyRef; 8]>,
    findings: Vec<Finding>,
}

impl<'a> Inference<'a> {
    fn new(context: &'a Context<'a>, at: BodyRef, depth: u8) -> Self {
        let (index, body) = (context.index, context.body(at));
        let surroundings = index.context(at);
        let this = index.this(at).map_or(Type::DYNAMIC, |owner| match surroundings.method {
            Some(_) if owner != Owner::main() => owner.ty(Bound::Receiver),
            _ => owner.ty(Bound::Exact),
        });
        // What a hook or macro defines belongs to classes that we cannot name.
        let is_made_up = Owner::of(this).is_some_and(|owner| {
            owner.class.as_str().ends_with('>') && !owner.class.as_str().starts_with('#')
        });
        Self {
            context,
            index: Inquiry::new(index),
            at,
            body,
            depth,
            skims: false,
            unused: None,
            this: if is_made_up { this.join(Type::DYNAMIC) } else { this },
            env: Env::new(body.locals.len()),
            types: vec![Type::DYNAMIC; body.len()],
            params: SmallVec::new(),
            returns: Type::BOT,
            assumed: Type::DYNAMIC,
            recursed: false,
            frames: Vec::new(),
            assigned: SmallVec::new(),
            touched: SmallVec::new(),
            volatile: Vec::new(),
            probed: Vec::new(),
            identities: SmallVec::new(),
            certain: true,
            exits: 0,
            expected: if surroundings.guarded { Raised::ALL } else { Raised::NONE },
            forwards: 0,
            steps: 0,
            reads: SmallVec::new(),
            writes: SmallVec::new(),
            callees: SmallVec::new(),
            findings: Vec::new(),
        }
    }

    /// A method that calls itself is first assumed never to return, then to return what that gave,
    /// until the assumption holds.
    fn infer_recursive(&mut self) -> Type {
        self.assumed = Type::BOT;
        for attempt in 1.. {
            let returns = self.infer_body(None);
            if !self.recursed || self.assumed == Type::DYNAMIC {
                return returns;
            }
            let wider = self.assumed.join(returns.widen());
            if wider == self.assumed && wider != Type::BOT {
                return returns;
            }
            let is_hopeful = attempt < RECURSION_ATTEMPTS && !wider.is_dynamic();
            let assumed = if is_hopeful { wider.or_dynamic() } else { Type::DYNAMIC };
            let fresh = Self { assumed, skims: self.skims, ..Self::new(self.context, self.at, 0) };
            let failed = std::mem::replace(self, fresh);
            // The assumption rests on all that the attempts so far have looked at.
            (self.index, self.reads, self.callees) = (failed.index, failed.reads, failed.callees);
        }
        unreachable!("the last assumption always holds")
    }

    /// `arguments` has one entry for each parameter; without it, they are what all callers pass.
    fn infer_body(&mut self, arguments: Option<&[Option<Type>]>) -> Type {
        self.bind_parameters(arguments);
        if self.body.locals.len() > MAX_LOCALS {
            return Type::DYNAMIC;
        }
        let value = self.peek(self.body.root);
        self.escape_by_return(self.body.root);
        let returns = self.returns.join(if self.env.live { value } else { Type::BOT });
        match returns {
            Type::BOT if self.is_abstract() => Type::DYNAMIC,
            _ if returns != Type::NIL
                && returns.contains(Type::NIL)
                && self.excuses_nil(returns) =>
            {
                returns.quiet()
            }
            _ => returns,
        }
    }

    fn method(&self) -> Option<Name> {
        self.index.context(self.at).method
    }

    fn is_initializer(&self) -> bool {
        self.method() == Some(name!("initialize"))
    }

    fn read(&mut self, key: Key) -> Type {
        self.read_at(self.context.facts.id(key))
    }

    fn read_at(&mut self, id: KeyId) -> Type {
        self.depend_on(id);
        self.context.facts.at(id)
    }

    fn depend_on(&mut self, id: KeyId) {
        if !self.reads[self.reads.len().saturating_sub(RECENT)..].contains(&id) {
            self.reads.push(id);
        }
    }

    fn write(&mut self, key: Key, ty: Type) {
        if self.depth > 0 {
            return;
        }
        let key = self.context.facts.id(key);
        match self.writes.iter_mut().rev().take(RECENT).find(|earlier| earlier.0 == key) {
            Some(earlier) => earlier.1 = earlier.1.join(ty),
            None => self.writes.push((key, ty)),
        }
    }

    /// Whether a fact that is only ever true or absent holds.
    fn is_flagged(&mut self, key: Key) -> bool {
        self.read(key) != Type::BOT
    }

    /// Writes the value that every fact starts with, so that a flag once set changes nothing.
    fn flag(&mut self, key: Key) {
        self.write(key, Type::DYNAMIC);
    }

    /// Whether code that raises `raised` here would be a bug.
    fn would_report(&self, raised: Raised) -> bool {
        self.env.live && self.env.probe.is_none() && !self.expected.covers(raised)
    }

    /// `basis` is the type that the finding rests on.
    fn report(
        &mut self,
        raised: Raised,
        span: Span,
        basis: Type,
        problem: impl FnOnce() -> Problem,
    ) {
        if self.would_report(raised) {
            self.findings.push(Finding {
                body: self.at,
                span,
                certain: self.certain,
                unseen: basis.contains(Type::UNSEEN),
                sheltered: self.expected.covers(Raised::SHELTERED),
                caller: None,
                problem: problem(),
            });
        }
    }
}
