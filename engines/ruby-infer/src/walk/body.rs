//! Inferring a whole body.

use rigor_ruby_index::BodyRef;
use rigor_ruby_types::Type;

use super::context::Context;
use super::state::Inference;
use crate::keys::Key;
use crate::run::{Run, Typed, shared};

/// Each branch copies the locals, so a body with more than this is not inferred.
pub const MAX_LOCALS: usize = 10_000;

const RECURSION_ATTEMPTS: usize = 3;

impl Context<'_> {
    /// The run shares what it can with a `similar` one.
    pub(crate) fn run(&self, body: BodyRef, similar: Option<&Run>) -> Run {
        let mut inference = Inference::new(self, body, 0);
        inference.facts_only = true;
        let returns = inference.infer_recursive();
        if inference.method().is_some() {
            inference.write(Key::Returns(body), returns);
        }
        let asked =
            inference.index.with_questions(|asked| shared(asked, similar.map(|it| &it.asked)));
        let callees = if self.keeps_history { &inference.callees[..] } else { &[] };
        Run {
            reads: shared(&inference.reads, similar.map(|it| &it.reads)),
            writes: shared(&inference.writes, similar.map(|it| &it.writes)),
            asked,
            callees: shared(callees, similar.map(|it| &it.callees)),
            findings: inference.findings.into(),
            calls: shared(&inference.calls, similar.map(|it| &it.calls)),
        }
    }

    pub fn typed(&self, body: BodyRef) -> Typed {
        let mut inference = Inference::new(self, body, 0);
        let returns = inference.infer_recursive();
        inference.into_typed(returns)
    }

    /// The types that hold whoever calls the body, and whatever the project's other methods return.
    pub fn typed_in_isolation(&self, body: BodyRef) -> Typed {
        let mut inference = Inference { is_isolated: true, ..Inference::new(self, body, 0) };
        let returns = inference.infer_body(None);
        inference.into_typed(returns)
    }
}

impl Inference<'_> {
    pub(super) fn into_typed(self, returns: Type) -> Typed {
        Typed { exprs: self.types, params: self.params.into_vec(), returns, calls: self.calls }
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
            let fresh = Self {
                assumed,
                facts_only: self.facts_only,
                ..Self::new(self.context, self.at, 0)
            };
            let failed = std::mem::replace(self, fresh);
            // The assumption rests on all that the attempts so far have looked at.
            (self.index, self.reads, self.callees) = (failed.index, failed.reads, failed.callees);
        }
        unreachable!("the last assumption always holds")
    }

    /// `arguments` has one entry for each parameter; without it, they are what all callers pass.
    pub(super) fn infer_body(&mut self, arguments: Option<&[Option<Type>]>) -> Type {
        if self.template.is_some() {
            // A local that a template assigns may have been passed to it too.
            self.env.update_locals(|_, _| Type::DYNAMIC);
        }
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
                returns.excuse_nil()
            }
            _ => returns,
        }
    }
}
