//! Blocks and lambdas.

use rigor_ruby_index::{Owner, arity};
use rigor_ruby_syntax::{
    Expr, ExprId, LocalId, LocalRange, ParamKind, Params, Span, Variable, name,
};
use rigor_ruby_types::{Bound, Data, Type};

use super::block_plan::{BlockPlan, This};
use super::conventions::Conventions;
use super::exits::Exit;
use super::given::{Arguments, Block};
use super::parameters::unknown_argument;
use super::plan::CallSite;
use super::state::Inference;
use crate::raised::Raised;

pub(super) struct BlockRun {
    pub(super) value: Type,
    pub(super) breaks: Option<Box<Exit>>,
    /// It changed, or handed on, an object that it was given.
    pub(super) touched_parameters: bool,
}

impl Inference<'_> {
    pub(super) fn run_block(
        &mut self,
        site: &CallSite,
        block: Block,
        plan: &BlockPlan,
    ) -> BlockRun {
        let value = match block {
            Block::Literal(_) if plan.done => Type::DYNAMIC,
            Block::Literal(id) => {
                let expected = self.expected;
                if expects_failure(site.name.as_str()) {
                    self.expected = Raised::ALL;
                }
                // An iterator's block takes the element. `select { column }` is some query language.
                let this = self.this;
                let takes_nothing =
                    matches!(&self.body[id], Expr::Block { params, .. } if params.list.is_empty());
                if plan.guessed
                    && takes_nothing
                    && !matches!(
                        site.name.as_str(),
                        "times" | "synchronize" | "transaction" | "chdir" | "fetch"
                    )
                {
                    self.this = this.join(Type::DYNAMIC);
                }
                let run = self.literal_block(id, plan, plan.is_method);
                self.this = this;
                self.expected = expected;
                return run;
            }
            Block::Symbol(id, name) => {
                let end = self.body.span(id).end;
                let span = Span { start: end.saturating_sub(name.as_str().len() as u32), end };
                let site = CallSite::implied(id, name, span, Some(id));
                // `inject(&:+)` passes an argument too, and an enumerator's pair may be two.
                let splat = plan.yields.iter().any(|arguments| {
                    arguments.as_ref().is_none_or(|arguments| {
                        arguments.len() > 1
                            || arguments.iter().any(|ty| matches!(ty.data(), Data::Tuple { .. }))
                    })
                });
                let arguments = Arguments { splat, ..Arguments::default() };
                self.maybe(|this| this.send(&site, plan.argument(0, false), &arguments))
            }
            Block::Value(ty) => ty.without_nil().map(|member| match member.data() {
                Data::Proc { returns, .. } => *returns,
                _ => Type::DYNAMIC,
            }),
            Block::None => Type::DYNAMIC,
        };
        let touched_parameters =
            matches!(block, Block::Symbol(_, name) if Conventions::of(name).mutates);
        BlockRun { value: value.or_dynamic(), breaks: None, touched_parameters }
    }

    /// A block that is kept as a value: `-> { }`, `lambda { }` or `proc { }`.
    pub(super) fn closure(&mut self, id: ExprId, lambda: bool) -> Type {
        let Expr::Block { params, .. } = &self.body[id] else { return Type::DYNAMIC };
        let mut plan = BlockPlan { value_is_used: true, ..BlockPlan::default() };
        plan.add_any_arguments();
        plan.deferred = true;
        // One that a class body keeps is usually for `instance_exec`.
        if let Some(this) = self.closure_self {
            plan.run_as_method(this);
        } else if self.method().is_none() && self.variables_owner() != Some(Owner::main())
            || !self.is_only_called(id)
        {
            plan.this = Some(This::Unknown);
        }
        let returns = self.literal_block(id, &plan, lambda).value.absolute().loosen().or_dynamic();
        Type::new(Data::Proc { returns, arity: arity(params).filter(|_| lambda) })
    }

    /// Whether a closure is assigned to a local that is never more than called.
    fn is_only_called(&self, closure: ExprId) -> bool {
        let body = self.body;
        let holds = |value: ExprId| {
            value == closure
                || matches!(&body[value], Expr::Call(call) if call.block == Some(closure))
        };
        let mut later = body.exprs().skip(closure.index());
        let assigned = later.by_ref().take(3).find_map(|(_, expr)| match *expr {
            Expr::Assign { target, value } if holds(value) => Some(&body[target]),
            _ => None,
        });
        let Some(variable @ Expr::Variable(Variable::Local(local))) = assigned else {
            return false;
        };
        let calls = later.filter(|(_, expr)| {
            matches!(expr, Expr::Call(call) if matches!(call.name.as_str(), "call" | "[]") && call.receiver.is_some_and(|receiver| body[receiver] == *variable))
        });
        calls.count() as u32 == body.locals[local.index()].reads
    }

    fn literal_block(&mut self, id: ExprId, plan: &BlockPlan, lambda: bool) -> BlockRun {
        let Expr::Block { params, body, .. } = &self.body[id] else {
            return BlockRun { value: Type::DYNAMIC, breaks: None, touched_parameters: false };
        };
        let locals = params.locals;
        let (this, touched) = (self.this, self.touched.len());
        let (closure_self, option_self) =
            (self.closure_self.take(), std::mem::take(&mut self.option_self.0));
        self.this = match plan.this {
            _ if let Some(class) = self.class_of_block(id) => class,
            None => this,
            Some(This::Rebound(rebound)) => rebound,
            Some(This::Unknown) => this.join(Type::DYNAMIC),
        };
        let pass = |this: &mut Self| {
            (locals.start..locals.end)
                .for_each(|local| this.env.set_local(LocalId(local), Type::NIL));
            this.iterate(lambda, |this| {
                this.bind_block_parameters(params, plan);
                if plan.value_is_used { this.keep(*body) } else { this.peek(*body) }
            })
        };
        let (value, breaks) = if plan.deferred {
            self.run_later(id, locals, pass)
        } else {
            let (before, assigned) = (self.env.clone(), self.assigned.len());
            let (value, mut breaks) = self.repeat(locals, pass);
            // A block that never ends may raise for the method to rescue, as in a transaction.
            if value == Type::BOT && !breaks.is_reached() {
                for position in assigned..self.assigned.len() {
                    let (local, ty) = self.assigned[position];
                    self.env.set_local(local, self.env.local(local).excuse_nil().join(ty));
                }
            }
            breaks.excuse_replaced_nils(&before);
            (value, breaks)
        };
        (self.this, self.closure_self, self.option_self.0) = (this, closure_self, option_self);
        if plan.endless && breaks.value != Type::BOT {
            self.env.live = false;
        }
        self.record(id, Type::instance(name!("Proc"), Bound::Exact));
        let is_parameter = |local: &LocalId| {
            (locals.start..locals.end).contains(&local.0) && self.is_bound_by(params, *local)
        };
        let breaks = breaks.is_reached().then(|| Box::new(breaks));
        BlockRun {
            value,
            breaks,
            touched_parameters: self.touched[touched..].iter().any(is_parameter),
        }
    }

    /// The `self` of a block that is the body of a class with no name, or of a module's hosts.
    fn class_of_block(&self, id: ExprId) -> Option<Type> {
        let at = self.class_blocks.binary_search_by_key(&id, |it| it.block).ok()?;
        let owner = self.index.target(self.at.file, self.class_blocks[at].this)?;
        match owner.ty(Bound::Exact) {
            class if owner.is_anonymous() => Some(class),
            _ if self.index.hosts(owner).is_some() && owner.is_hosts() => {
                Some(owner.ty(Bound::Below))
            }
            class if owner.is_hosts() => Some(class.join(Type::DYNAMIC)),
            _ => None,
        }
    }

    fn is_bound_by(&self, params: &Params, local: LocalId) -> bool {
        params.list.iter().any(|param| {
            param.local == local
                || param.destructure.is_some_and(|parts| {
                    self.body
                        .subtree(parts)
                        .any(|part| self.body[part] == Expr::Variable(Variable::Local(local)))
                })
        })
    }

    /// Reads a block that may run at any time from now on, any number of times.
    fn run_later(
        &mut self,
        id: ExprId,
        inner: LocalRange,
        pass: impl FnOnce(&mut Self) -> (Type, Exit),
    ) -> (Type, Exit) {
        let is_outer = |local: LocalId| !(inner.start..inner.end).contains(&local.0);
        let mut outside = self.env.clone();
        for part in self.body.subtree(id) {
            if let Expr::Variable(Variable::Local(local)) = self.body[part]
                && is_outer(local)
            {
                let now = outside.local(local).loosen();
                outside.set_local(local, now);
                let may_change = self.body.locals[local.index()].writes > 1 || now == Type::NIL;
                self.env.set_local(
                    local,
                    if may_change { now.excuse_nil().join(Type::DYNAMIC) } else { now },
                );
            }
        }
        self.env.forget_refinements();
        let (assigned, exits) = (self.assigned.len(), self.exits);
        let (value, mut breaks) = self.branching(true, pass);
        (self.env, self.exits) = (outside, exits);
        for position in assigned..self.assigned.len() {
            let (local, ty) = self.assigned[position];
            if is_outer(local)
                && self.body.locals[local.index()].writes > 1
                && !self.volatile.contains(&local)
            {
                self.env.set_local(local, self.env.local(local).join(ty));
                self.volatile.push(local);
            }
        }
        breaks.start_from(&self.env);
        (value, breaks)
    }

    fn bind_block_parameters(&mut self, params: &Params, plan: &BlockPlan) {
        let positional = params.list.iter().filter(|param| {
            matches!(param.kind, ParamKind::Required | ParamKind::Optional | ParamKind::Rest)
        });
        let spreads = positional.count() > 1;
        let mut leading = true;
        for (position, param) in params.list.iter().enumerate() {
            leading &= param.kind == ParamKind::Required;
            let ty = if leading {
                plan.argument(position, spreads)
            } else {
                unknown_argument(param.kind)
            };
            if let Some(default) = param.default {
                self.maybe(|this| this.eval(default));
            }
            self.env.set_local(param.local, ty);
            if let Some(parts) = param.destructure {
                self.assign(parts, ty);
            }
        }
    }
}

/// Whether a method of this name, by the custom of test libraries, is given a block that should raise.
fn expects_failure(method: &str) -> bool {
    method.contains("raise")
        || method.starts_with("assert")
        || method.starts_with("refute")
        || matches!(method, "expect" | "suppress" | "_" | "should")
}
