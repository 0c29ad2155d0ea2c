//! Calls: finding the methods that each receiver may reach, and joining what they do.

use rigor_ruby_index::{Callable, Dispatch, Method, Owner, ProjectKind};
use rigor_ruby_signatures::{Side, Visibility};
use rigor_ruby_syntax::{Call, CallForm, Expr, ExprId, Span, name};
use rigor_ruby_types::{Bound, Data, Type};

use super::conventions::Conventions;
use super::given::{Arguments, Block};
use super::narrow::by_nil;
use super::plan::{CallSite, Plan};
use super::state::Inference;
use crate::finding::{MissingMethod, NilReceiver, Objection, Problem};
use crate::raised::Raised;
use crate::run::CallTarget;

/// A call that may reach more methods than this is treated as a call on the unknown.
pub(super) const MAX_TARGETS: usize = 16;

/// With more hosts than this, a module stands for itself.
const MAX_HOSTS: usize = 4;

/// How the members of a receiver fared.
#[derive(Default)]
pub(super) struct Tally {
    /// Some member has a method of this name that we know.
    found: bool,
    /// Some member may have one that we do not.
    open: bool,
    nil_lacks: bool,
    /// Where a framework has sent the call instead.
    redirected: Option<Type>,
}

impl Tally {
    pub(super) const FOUND: Self =
        Self { found: true, open: true, nil_lacks: false, redirected: None };
}

impl Inference<'_> {
    pub(super) fn receiver(&mut self, call: &Call) -> Type {
        let Some(receiver) = call.receiver else { return self.this };
        let expected = self.expected;
        if Conventions::of(call.name).expects_receiver_to_raise {
            self.expected = Raised::ALL;
        }
        let ty = self.peek(receiver);
        self.expected = expected;
        ty.or_dynamic()
    }

    pub(super) fn call(&mut self, id: ExprId, call: &Call) -> Type {
        if Conventions::of(call.name).may_be_annotation
            && let Some(ty) = self.annotation(call)
        {
            return ty;
        }
        if call.form == CallForm::Identifier
            && let Some(local) = self.template_local(call.name)
        {
            return local;
        }
        let is_unused = self.unused == Some(id);
        let site = CallSite { is_unused, ..CallSite::of(id, call) };
        let receiver = self.receiver(call);
        let (Some(expr), true) = (call.receiver, call.safe) else {
            return self.finish_call(&site, call, receiver);
        };
        let present = receiver.without_nil();
        // Who writes `&.` expects a nil, which the code after it has to expect too.
        let skipped = match by_nil(receiver).pass {
            Type::EXCUSED_NIL if !receiver.is_dynamic() => Type::NIL,
            other => other,
        };
        let value = self.maybe(|this| {
            let mut env = std::mem::take(&mut this.env);
            env.live &= present != Type::BOT;
            this.narrow_in(&mut env, expr, present.or_dynamic());
            this.narrow_safe_chain(&mut env, expr);
            this.env = env;
            this.finish_call(&site, call, present.or_dynamic())
        });
        if present == Type::BOT { skipped } else { value.join(skipped) }
    }

    fn finish_call(&mut self, site: &CallSite, call: &Call, receiver: Type) -> Type {
        let role = self.block_role(call, receiver);
        let outer = (self.closure_self, self.option_self);
        self.closure_self = role.map(|role| role.this).filter(|&this| this != Type::DYNAMIC);
        self.option_self = role.map_or((&[], Type::DYNAMIC), |role| role.options);
        let mut arguments = self.arguments(call.args, call.block);
        ((self.closure_self, self.option_self), arguments.role) = (outer, role);
        if receiver == Type::DYNAMIC && !call.safe {
            self.check_receiver_is_set(site);
        }
        self.review(site, receiver, &arguments);
        let result = self.send(site, receiver, &arguments);
        match self.body[call.args].last() {
            Some(&value) if call.form == CallForm::Assignment => self.type_of(value).loosen(),
            // An element read is excused, whoever defines it.
            _ if call.name == name!("[]") && result != Type::NIL => result.excuse_nil(),
            _ => result,
        }
    }

    pub(super) fn send(&mut self, site: &CallSite, receiver: Type, arguments: &Arguments) -> Type {
        let (mut plan, mut tally) = (Plan::default(), Tally::default());
        plan.block.is_absent = arguments.block == Block::None;
        plan.block.keeps_self = self.template.is_some();
        let receiver = self.with_hosts(receiver);
        let single = receiver.known().without_nil().is_single();
        for member in receiver.members() {
            let Some(owner) = Owner::of(member) else {
                if member != Type::UNSEEN || member == receiver {
                    self.add_edge(site.id, site.name, CallTarget::Unknown);
                }
                self.send_to_unknown(site, member, receiver, arguments, &mut plan);
                tally.open |= member != Type::UNSEEN || member == receiver;
                continue;
            };
            let dispatch = self.index.dispatch(owner, member.bound() == Bound::Exact, site.name);
            let redirect = self.redirect(site, member, arguments, dispatch);
            let dispatch = redirect.map_or(dispatch, |(_, dispatch)| dispatch);
            if let Some((to, _)) = redirect {
                tally.redirected = Some(to.receiver.join(tally.redirected.unwrap_or(Type::BOT)));
            }
            let is_hidden = || {
                !dispatch.open
                    && dispatch
                        .methods
                        .iter()
                        .all(|method| self.check_visibility(site, method).is_err())
            };
            if dispatch.is_missing() || member.is_nil() && is_hidden() {
                tally.nil_lacks |= member.is_nil();
                if !member.is_nil() || member == receiver {
                    self.add_edge(site.id, site.name, CallTarget::Missing(owner));
                }
                continue;
            }
            tally.found |= !dispatch.methods.is_empty();
            tally.open = true;
            plan.is_sole = single && dispatch.methods.len() == 1;
            if dispatch.methods.is_empty() || dispatch.uncertain {
                self.add_edge(site.id, site.name, CallTarget::Doubted(owner));
            }
            match redirect {
                Some((to, _)) => self.send_redirected(site, to, dispatch, arguments, &mut plan),
                None => self.send_to(site, member, dispatch, arguments, &mut plan),
            }
        }
        self.judge(site, receiver, arguments, &tally, &mut plan);
        let result = self.conclude(site, receiver, arguments, &mut plan);
        // The method that gives the nil may not be the one that runs.
        if receiver.contains(Type::DYNAMIC) && !plan.insists_on_nil {
            result.excuse_nil()
        } else {
            result
        }
    }

    fn send_to_unknown(
        &mut self,
        site: &CallSite,
        member: Type,
        receiver: Type,
        arguments: &Arguments,
        plan: &mut Plan,
    ) {
        let customary = Conventions::of(site.name).result;
        if member == Type::UNSEEN && member != receiver {
            plan.block.unseen = true;
            return plan.add(customary.unwrap_or(member));
        }
        self.note_unknown_call(site.name, arguments);
        plan.add_unknown(
            site.name,
            customary.unwrap_or(if member == Type::UNSEEN { member } else { Type::DYNAMIC }),
        );
        plan.accepted = true;
    }

    /// An instance of a module is one of its hosts, where those are few and all in sight.
    pub(super) fn with_hosts(&self, receiver: Type) -> Type {
        if self.index.world.kind != ProjectKind::Application {
            return receiver;
        }
        receiver.map(|member| {
            let module = Owner::of(member).filter(|_| member.bound() != Bound::Exact);
            match module
                .and_then(|module| self.index.hosts(module))
                .filter(|it| it.len() <= MAX_HOSTS)
            {
                Some(hosts) => Type::union(hosts.iter().map(|host| host.ty(Bound::Below))),
                None => member,
            }
        })
    }

    pub(super) fn send_to(
        &mut self,
        site: &CallSite,
        member: Type,
        dispatch: &Dispatch,
        arguments: &Arguments,
        plan: &mut Plan,
    ) {
        if !member.is_nil() {
            for method in dispatch.methods.iter().take(MAX_TARGETS) {
                self.add_edge(site.id, method.name, CallTarget::Method(method.owner));
            }
        }
        if dispatch.methods.len() > MAX_TARGETS || dispatch.methods.is_empty() {
            return self.send_to_unknown(site, Type::DYNAMIC, Type::DYNAMIC, arguments, plan);
        }
        if dispatch.replaced {
            self.note_unknown_call(site.name, arguments);
            plan.accepted = true;
            return plan.add_unknown(site.name, Type::DYNAMIC);
        }
        // A native extension may give the class itself what we see only in its heirs.
        plan.accepted |= dispatch.below
            && self.index.world.has_unknown_code
            && self.index.world.kind != ProjectKind::Application;
        // What one heir defines says little of the others, which may get theirs out of our sight.
        if dispatch.uncertain || dispatch.below && dispatch.open {
            plan.accepted = true;
            if !Conventions::of(site.name).is_never_overridden {
                plan.add_unknown(site.name, Type::DYNAMIC);
            }
        }
        for method in &dispatch.methods {
            let hidden = self.check_visibility(site, method);
            if hidden.is_err() && dispatch.open {
                // Ruby hands a call of a private method to `method_missing`.
                plan.add_unknown(site.name, Type::DYNAMIC);
                plan.accepted = true;
                continue;
            }
            let results = plan.result_count();
            match hidden.and(self.invoke(site, member, method, arguments, plan)) {
                // A nil that we do not believe in is no witness either way.
                _ if member == Type::EXCUSED_NIL => {}
                Ok(()) => plan.accepted = true,
                Err(_) if self.host_may_override(member, method) => {
                    plan.add_unknown(site.name, Type::DYNAMIC);
                    plan.accepted = true;
                }
                Err(objection) => drop(plan.objection.get_or_insert((objection, method.owner))),
            }
            if dispatch.methods.len() > 1 || dispatch.uncertain {
                plan.map_results(results, Type::excuse_nil);
            }
        }
    }

    /// Whether a module's host, or an unseen subclass, is meant to supply a method that Object has too.
    fn host_may_override(&self, member: Type, method: &Method) -> bool {
        member.bound() != Bound::Exact
            && Owner::of(member).is_some_and(|owner| {
                let is_mixin = owner.side == Side::Instance && self.index.is_module(owner.class);
                is_mixin && method.owner != owner && self.index.hosts(owner).is_none()
                    || method.owner.is_universal()
                        && (is_mixin
                            || self.index.world.kind == ProjectKind::Library
                            || self.index.world.has_unknown_code)
            })
    }

    fn check_visibility(&self, site: &CallSite, method: &Method) -> Result<(), Objection> {
        let is_self = |receiver: ExprId| matches!(self.body[receiver], Expr::SelfRef);
        let is_peer = |this: Type| {
            Owner::of(this).is_none_or(|this| {
                this.side == Side::Singleton && method.owner.side == Side::Singleton
                    || self.index.is_module(this.class)
                    || self.index.is_a(this, method.owner.class) != Some(false)
                    || self
                        .index
                        .heirs(this)
                        .iter()
                        .any(|&heir| self.index.is_a(heir, method.owner.class) != Some(false))
            })
        };
        match method.visibility {
            Visibility::Public => Ok(()),
            _ if site.receiver.is_none_or(is_self) => Ok(()),
            Visibility::Protected if self.this.members().any(is_peer) => Ok(()),
            visibility => Err(Objection::Hidden(visibility)),
        }
    }

    pub(super) fn invoke(
        &mut self,
        site: &CallSite,
        receiver: Type,
        method: &Method,
        arguments: &Arguments,
        plan: &mut Plan,
    ) -> Result<(), Objection> {
        if let Some(outcome) = self.invoke_declared(site, receiver, method, arguments, plan) {
            return outcome;
        }
        if let Some(outcome) = self.invoke_by_framework(site, receiver, method, arguments, plan) {
            return outcome;
        }
        self.invoke_as_defined(site, receiver, method, arguments, plan)
    }

    pub(super) fn invoke_as_defined(
        &mut self,
        site: &CallSite,
        receiver: Type,
        method: &Method,
        arguments: &Arguments,
        plan: &mut Plan,
    ) -> Result<(), Objection> {
        match &method.callable {
            Callable::Body(body) => self.invoke_body(site, receiver, *body, arguments, plan),
            Callable::Builtin(builtin) => {
                self.invoke_builtin(site, receiver, method, *builtin, arguments, plan)
            }
            Callable::Reader(variable) => self.invoke_reader(receiver, *variable, arguments, plan),
            Callable::Writer(variable) => {
                self.invoke_writer(method.owner, *variable, arguments, plan)
            }
            Callable::Record(record) => self.invoke_record(method.owner, record, arguments, plan),
            &Callable::Delegate { variable, method } => {
                self.delegate(site, receiver, variable, method, arguments, plan);
                Ok(())
            }
            &Callable::Forward { to, method } => {
                self.forward_to(site, receiver, [to, method], arguments, plan);
                Ok(())
            }
            &Callable::Generated { arity, returns } => {
                self.invoke_generated(site, receiver, returns, plan);
                arguments.check_arity(arity)
            }
            Callable::Stored => {
                self.invoke_stored(method, plan);
                Ok(())
            }
            &Callable::Block(arity) => {
                plan.add_unknown(site.name, Type::DYNAMIC);
                arguments.check_arity(arity)
            }
            Callable::Constructor => self.construct(site, receiver, arguments, plan),
            Callable::Opaque | Callable::Alias(_) | Callable::Undefined => {
                plan.add_unknown(site.name, Type::DYNAMIC);
                Ok(())
            }
        }
    }

    pub(super) fn judge(
        &mut self,
        site: &CallSite,
        receiver: Type,
        arguments: &Arguments,
        tally: &Tally,
        plan: &mut Plan,
    ) {
        let is_variable = |expr: ExprId| match self.body[expr] {
            Expr::Call(Call { name, receiver: Some(hash), .. }) if name == name!("[]") => {
                matches!(self.type_of(hash).data(), Data::Shape { .. })
            }
            ref other => matches!(other, Expr::Variable(_)),
        };
        let is_nil = receiver == Type::NIL
            || receiver == Type::EXCUSED_NIL && site.receiver.is_some_and(is_variable);
        let closed = !tally.open && (receiver.without_nil().known() != Type::BOT || is_nil);
        if let Some(expr) = site.receiver.filter(|_| closed && is_nil && self.depth > 0) {
            // It is nil for this caller, so for the method it is a possible nil.
            let nil = NilReceiver { name: site.name, receiver: expr, ty: Type::NIL };
            self.report(Raised::NO_METHOD, site.span, Type::BOT, || Problem::NilReceiver(nil));
        } else if closed || !tally.found && receiver.without_nil().known() != Type::BOT {
            let on_self = site.receiver.is_none();
            let missing = MissingMethod {
                name: site.name,
                receiver,
                searched: receiver.known().join(tally.redirected.unwrap_or(Type::BOT)),
                closed,
                on_self,
                is_identifier: site.is_identifier,
                is_named: false,
            };
            self.report_missing(site.span, missing);
        }
        if !tally.open {
            // Unreported or not, we know nothing of what such a call would do.
            plan.replace_results(0, Type::DYNAMIC);
            return plan.add_unknown(site.name, Type::DYNAMIC);
        }
        if let (true, Some(expr)) = (tally.nil_lacks, site.receiver) {
            if receiver.contains(Type::NIL) && (receiver == Type::NIL || !self.is_guarded(expr)) {
                let nil = NilReceiver { name: site.name, receiver: expr, ty: receiver };
                self.report(Raised::NO_METHOD, site.span, Type::BOT, || Problem::NilReceiver(nil));
            }
            self.survive_nil(expr);
        }
        if let Some((objection, owner)) = plan.objection.take().filter(|_| !plan.accepted) {
            let basis = if objection.depends_on_types() {
                receiver.join(arguments.basis())
            } else {
                receiver
            };
            let name = plan.redirected_name.unwrap_or(site.name);
            self.report(objection.raises(), site.span, basis, || Problem::Refused {
                objection,
                owner,
                name,
                receiver,
            });
            plan.add(Type::DYNAMIC);
        }
    }

    pub(super) fn report_missing(&mut self, span: Span, missing: MissingMethod) {
        self.report(Raised::NO_METHOD, span, missing.receiver, || Problem::MissingMethod(missing));
    }

    /// Code after a call that nil lacks runs only if the receiver was not nil.
    fn survive_nil(&mut self, receiver: ExprId) {
        if let Expr::Variable(variable) = self.body[receiver] {
            let present = self.variable(variable).without_nil().or_dynamic();
            let mut env = std::mem::take(&mut self.env);
            self.narrow_in(&mut env, receiver, present);
            self.env = env;
        }
    }
}
