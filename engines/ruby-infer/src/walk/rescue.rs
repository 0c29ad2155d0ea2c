//! `rescue`, `retry` and `ensure`.

use std::ops::BitOr;

use rigor_ruby_syntax::{Begin, Expr, ExprId, Jump, LocalId, Rescue, Variable, name};
use rigor_ruby_types::{Bound, Data, Type};

use super::control::NO_LOCALS;
use super::env::Env;
use super::exits::Exit;
use super::mutation::sources;
use super::state::Inference;
use crate::raised::Raised;

impl Inference<'_> {
    pub(super) fn begin(&mut self, begin: &Begin) -> Type {
        let (start, assigned) = (self.env.clone(), self.assigned.len());
        let retries = begin.rescues.iter().flat_map(|rescue| self.body.subtree(rescue.body));
        let value = if retries
            .into_iter()
            .any(|id| matches!(self.body[id], Expr::Jump { kind: Jump::Retry, .. }))
        {
            let ends = self.repeat(NO_LOCALS, |this| {
                let (start, assigned) = (this.env.clone(), this.assigned.len());
                let ends = this.attempt(begin);
                this.env = this.anywhere_since(start, assigned);
                ends
            });
            self.resume(ends)
        } else {
            let ends = self.attempt(begin);
            self.resume(ends)
        };
        if let Some(ensure) = begin.ensure {
            self.ensure(ensure, start, assigned);
        }
        value
    }

    fn attempt(&mut self, begin: &Begin) -> Exit {
        let (start, assigned, expected) = (self.env.clone(), self.assigned.len(), self.expected);
        self.expected = expected | self.expectations(begin);
        let mut value = self.peek(begin.body);
        self.expected = expected;
        let failed = self.anywhere_since(start, assigned);
        if let Some(otherwise) = begin.otherwise {
            value = self.peek(otherwise);
        }
        let mut ends = Exit::none();
        ends.add(value, std::mem::take(&mut self.env));
        // A handler for such an error tries what other versions of the code accept.
        self.expected = expected | self.expectations(begin).without(Raised::CATCH_ALL);
        for rescue in &begin.rescues {
            self.env = failed.clone();
            self.branching(true, |this| {
                this.catch(rescue);
                let env = std::mem::take(&mut this.env);
                this.arm(env, Some(rescue.body), &mut ends);
            });
        }
        self.expected = expected;
        ends
    }

    fn expectations(&self, begin: &Begin) -> Raised {
        let body = self.body;
        let is_lone = !matches!(body[begin.body], Expr::Sequence(list) if body[list].len() > 1);
        let last_of = |id| sources(body, id).first().map_or(&body[id], |&it| &body[it]);
        // A handler that raises again expects nothing, and one that only gives a value expects anything.
        let handlers = begin.rescues.iter().filter(|it| !matches!(last_of(it.body), Expr::Call(call) if call.name == name!("raise") && body[call.args].is_empty()));
        let caught = handlers.flat_map(|rescue| {
            let is_fallback = is_lone
                && matches!(
                    body[rescue.body],
                    Expr::Nil | Expr::Bool(_) | Expr::Integer(_) | Expr::String(_)
                );
            let catch_all = if is_fallback { Raised::ALL } else { Raised::CATCH_ALL };
            let classes = body[rescue.classes].iter().map(|&class| match body[class] {
                Expr::Constant { name, .. } => Raised::by_rescuing(name.as_str()),
                _ => Raised::CATCH_ALL,
            });
            classes.chain(body[rescue.classes].is_empty().then_some(catch_all))
        });
        caught
            .filter(|&raised| is_lone || raised != Raised::CATCH_ALL)
            .fold(Raised::NONE, BitOr::bitor)
    }

    /// The state at some unknown point between `start` and now.
    fn anywhere_since(&self, mut start: Env, assigned: usize) -> Env {
        for &(local, ty) in &self.assigned[assigned..] {
            start.set_local(local, start.local(local).join(ty).excuse_nil());
        }
        start.forget_refinements();
        start
    }

    fn catch(&mut self, rescue: &Rescue) {
        let classes = &self.body[rescue.classes];
        let named = Type::union(classes.iter().map(|&class| match self.peek(class).data() {
            Data::Singleton { class, .. } => Type::instance(*class, Bound::Below),
            _ => Type::DYNAMIC,
        }));
        let caught = if classes.is_empty() {
            Type::instance(name!("StandardError"), Bound::Below)
        } else {
            named
        };
        if let Some(target) = rescue.target {
            self.assign(target, caught);
        }
    }

    /// Whether the only assignment to a local is that of a call's result.
    fn is_set_by_call(&self, local: LocalId) -> bool {
        let body = self.body;
        let sets_it = |&id: &ExprId| matches!(body[id], Expr::Assign { target, value } if body[target] == Expr::Variable(Variable::Local(local)) && matches!(body[value], Expr::Call(call) if !body[call.args].is_empty()));
        body.locals[local.index()].writes == 1 && self.assignments.iter().any(sets_it)
    }

    fn ensure(&mut self, ensure: ExprId, start: Env, assigned: usize) {
        let first = self
            .assigned
            .get(assigned)
            .map(|it| it.0)
            .filter(|&it| start.local(it) == Type::NIL && self.is_set_by_call(it));
        let mut anywhere = self.anywhere_since(start, assigned);
        // The call that gives the first local its value may be the very one that raises.
        if let Some(local) = first {
            anywhere.set_local(local, anywhere.local(local).without_nil().join(Type::NIL));
        }
        let mut normal = std::mem::replace(&mut self.env, anywhere);
        let assigned = self.assigned.len();
        self.branching(true, |this| this.peek(ensure));
        for &(local, _) in &self.assigned[assigned..] {
            normal.set_local(local, self.env.local(local));
        }
        normal.forget_refinements();
        normal.live &= self.env.live;
        self.env = normal;
    }
}
