//! The state of one walk.
//!
//! All that a body learns of others comes through [`Inference::read`], and all that it tells them
//! goes through [`Inference::write`].

use rigor_ruby_index::{BodyRef, ClassBlock, Inquiry, Owner, RubyFile};
use rigor_ruby_syntax::{Body, ExprId, LocalId, Name, Span, name};
use rigor_ruby_types::{Bound, Type};
use smallvec::SmallVec;

use super::context::Context;
use super::env::Env;
use super::exits::Frame;
use crate::finding::{Finding, Problem};
use crate::keys::{Key, KeyId, Slot};
use crate::raised::Raised;
use crate::run::{CallEdge, CallTarget};

/// How far back [`Inference::read`] and [`Inference::write`] look for the same key. Repeats
/// further apart only take room.
const RECENT: usize = 64;

/// A test that has been passed, and the `if`, `case`, loop or operator that it belongs to.
#[derive(Clone, Copy)]
pub(super) struct Test {
    pub(super) condition: ExprId,
    pub(super) construct: ExprId,
}

pub(super) struct Inference<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) index: Inquiry<'a>,
    pub(super) at: BodyRef,
    pub(super) file: &'a RubyFile,
    pub(super) body: &'a Body,
    /// Those of its blocks that are run as class bodies.
    pub(super) class_blocks: &'a [ClassBlock],
    /// How many callers deep this is; only the outermost contributes facts.
    pub(super) depth: u8,
    /// Nobody will look at `types`, so those that bear on nothing else need not be precise.
    pub(super) facts_only: bool,
    /// It goes by its own code alone: of facts, it reads only the classes of constants.
    pub(super) is_isolated: bool,
    /// The latest expression whose value is thrown away, if it facts_only.
    pub(super) unused: Option<ExprId>,
    pub(super) this: Type,
    /// The `self` of a lambda among the arguments that are being evaluated, if a framework says.
    pub(super) closure_self: Option<Type>,
    /// The same for the lambdas that are given for some keywords.
    pub(super) option_self: (&'static [&'static str], Type),
    pub(super) is_test: bool,
    /// The path of the file, if the body is a template's.
    pub(super) template: Option<Name>,
    pub(super) env: Env,
    pub(super) types: Vec<Type>,
    pub(super) params: SmallVec<[Type; 4]>,
    pub(super) returns: Type,
    /// The method whose own result is being worked out, what a call of it is taken to return
    /// meanwhile, and whether there has been one.
    pub(super) recursing: Option<BodyRef>,
    pub(super) assumed: Type,
    pub(super) recursed: bool,
    /// The loops and blocks around the current expression.
    pub(super) frames: Vec<Frame>,
    /// Every type given to a local so far, for handlers that may start from any of them.
    pub(super) assigned: SmallVec<[(LocalId, Type); 16]>,
    /// The assignments and the tests so far, which tell whether a nil has been guarded against.
    pub(super) assignments: SmallVec<[ExprId; 16]>,
    pub(super) tests: SmallVec<[Test; 16]>,
    /// Locals whose values were changed or handed on.
    pub(super) touched: SmallVec<[LocalId; 32]>,
    /// Locals that a block may assign at any time.
    pub(super) volatile: Vec<LocalId>,
    /// Locals that hold the outcome of a test of the Ruby version or platform.
    pub(super) environment_flags: Vec<LocalId>,
    /// Calls that return their receiver.
    pub(super) identities: SmallVec<[ExprId; 8]>,
    /// Whether every run of the body gets as far as the current expression.
    pub(super) certain: bool,
    /// How many ways out of the body have been passed.
    pub(super) exits: usize,
    /// What the code around the current expression expects to be raised.
    pub(super) expected: Raised,
    /// How many delegations deep the current call is.
    pub(super) forwards: u8,
    pub(super) steps: usize,
    pub(super) reads: SmallVec<[KeyId; 32]>,
    pub(super) writes: SmallVec<[(KeyId, Type); 32]>,
    pub(super) callees: SmallVec<[BodyRef; 8]>,
    pub(super) findings: Vec<Finding>,
    pub(super) calls: Vec<CallEdge>,
}

impl<'a> Inference<'a> {
    pub(super) fn new(context: &'a Context<'a>, at: BodyRef, depth: u8) -> Self {
        let (index, file) = (context.index, context.files.get(at.file));
        let position = file.position(at.number);
        let (body, surroundings) = (&file.syntax[position], &file.outline.bodies[position.index()]);
        let this = index.this(at).map_or(Type::DYNAMIC, |owner| match surroundings.method {
            Some(_) if owner != Owner::main() => owner.ty(Bound::Receiver),
            _ => owner.ty(Bound::Exact),
        });
        let inquiry = context.inquiry();
        let template =
            (file.syntax.is_template && at.is_top_level()).then(|| Name::new(&file.path));
        // What a hook or macro defines belongs to classes that we cannot name.
        let is_made_up = Owner::of(this)
            .is_some_and(|it| it.is_made_up() && template.is_none() && inquiry.hosts(it).is_none());
        Self {
            context,
            index: inquiry,
            at,
            file,
            body,
            class_blocks: file.class_blocks(position),
            depth,
            facts_only: false,
            unused: None,
            this: if is_made_up { this.join(Type::DYNAMIC) } else { this },
            env: Env::new(body.locals.len()),
            types: vec![Type::DYNAMIC; body.len()],
            params: SmallVec::new(),
            returns: Type::BOT,
            recursing: (depth == 0).then_some(at),
            assumed: Type::DYNAMIC,
            recursed: false,
            frames: Vec::new(),
            assigned: SmallVec::new(),
            touched: SmallVec::new(),
            volatile: Vec::new(),
            environment_flags: Vec::new(),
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
            calls: Vec::with_capacity(if depth == 0 { body.len() / 2 } else { 0 }),
            assignments: SmallVec::new(),
            tests: SmallVec::new(),
            is_isolated: false,
            closure_self: None,
            option_self: (&[], Type::DYNAMIC),
            is_test: index.is_test(at.file),
            template,
        }
    }

    pub(super) fn method(&self) -> Option<Name> {
        self.index.context(self.at).method
    }

    pub(super) fn is_initializer(&self) -> bool {
        self.method() == Some(name!("initialize"))
    }

    pub(super) fn read(&mut self, key: Key) -> Type {
        self.read_at(self.context.facts.id(key))
    }

    pub(super) fn read_at(&mut self, id: KeyId) -> Type {
        if self.is_isolated {
            return Type::DYNAMIC;
        }
        self.depend_on(id);
        self.context.facts.at(id)
    }

    pub(super) fn depend_on(&mut self, id: KeyId) {
        if !self.reads[self.reads.len().saturating_sub(RECENT)..].contains(&id) {
            self.reads.push(id);
        }
    }

    pub(super) fn write(&mut self, key: Key, ty: Type) {
        if self.depth > 0 || self.is_test && !self.is_about_tests(key) {
            return;
        }
        let key = self.context.facts.id(key);
        match self.writes.iter_mut().rev().take(RECENT).find(|earlier| earlier.0 == key) {
            Some(earlier) => earlier.1 = earlier.1.join(ty),
            None => self.writes.push((key, ty)),
        }
    }

    /// A test changes no verdict on the code under test, so it tells that code nothing.
    fn is_about_tests(&self, key: Key) -> bool {
        match key {
            Key::Param(body, _) => self.index.is_test(body),
            Key::Value(Slot::Instance(owner, _)) | Key::Changes(Slot::Instance(owner, _)) => {
                self.index.is_of_tests(owner.class)
            }
            Key::Value(Slot::Shared(_)) | Key::Local(_) => false,
            Key::Made(class) | Key::Subclassed(class) => self.index.is_of_tests(class),
            _ => true,
        }
    }

    /// Whether a fact that is only ever true or absent holds.
    pub(super) fn is_flagged(&mut self, key: Key) -> bool {
        self.read(key) != Type::BOT
    }

    /// Writes the value that every fact starts with, so that a flag once set changes nothing.
    pub(super) fn flag(&mut self, key: Key) {
        self.write(key, Type::DYNAMIC);
    }

    pub(super) fn add_edge(&mut self, expr: ExprId, name: Name, target: CallTarget) {
        let is_relied_on = self.would_report(Raised::NO_METHOD | Raised::CATCH_ALL);
        let edge = CallEdge::new(expr, name, target, is_relied_on);
        if self.depth == 0 && self.calls.last() != Some(&edge) {
            self.calls.push(edge);
        }
    }

    /// Whether code that raises `raised` here would be a bug.
    pub(super) fn would_report(&self, raised: Raised) -> bool {
        self.env.live && self.env.environment_test.is_none() && !self.expected.covers(raised)
    }

    /// `basis` is the type that the finding rests on.
    pub(super) fn report(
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
                is_tried: self.expected.covers(Raised::CATCH_ALL),
                caller: None,
                problem: problem(),
            });
        }
    }
}
