//! Putting a call to the frameworks, and carrying out what they answer.

use rigor_ruby_index::{Dispatch, Method, Owner};
use rigor_ruby_syntax::{Call, Expr, ExprId, Name};
use rigor_ruby_types::{Bindings, Bound, Data, Type};

use super::given::{Arguments, Block};
use super::overloads::apply_signatures;
use super::plan::{CallSite, Plan};
use super::state::Inference;
use crate::finding::Objection;
use crate::hooks::{BlockRole, Message, Redirect, Verdict};
use crate::keys::{Key, Slot};

impl<'a> Inference<'a> {
    pub(super) fn message<'m>(
        &'m self,
        site: &CallSite,
        receiver: Type,
        arguments: &'m Arguments,
    ) -> Message<'m>
    where
        'a: 'm,
    {
        Message {
            name: site.name,
            receiver,
            is_on_self: site.receiver.is_none(),
            positional: &arguments.positional,
            has_splat: arguments.splat,
            keywords: arguments.keywords.as_ref().map(|keywords| keywords.hash),
            has_block: arguments.block != Block::None,
            body: self.body,
            written: &self.body[arguments.exprs],
            types: &self.types,
            expr: site.id,
            path: &self.file.path,
        }
    }

    pub(super) fn block_role(&self, call: &Call, receiver: Type) -> Option<BlockRole> {
        let (hooks, arguments) = (self.context.hooks?, &self.body[call.args]);
        let may_hold_lambda =
            |&id: &ExprId| matches!(self.body[id], Expr::Block { .. } | Expr::Hash { .. });
        if call.block.is_none() && !arguments.iter().any(may_hold_lambda) {
            return None;
        }
        let subject = arguments.first().and_then(|&first| match self.body[first] {
            Expr::Symbol(name) => Some(name),
            _ => None,
        });
        hooks.block_role(&self.index, receiver, call.name, subject)
    }

    /// Where the call goes in place of `member`, and what it finds there.
    pub(super) fn redirect(
        &self,
        site: &CallSite,
        member: Type,
        arguments: &Arguments,
        own: &Dispatch,
    ) -> Option<(Redirect, &'a Dispatch)> {
        let hooks = self.context.hooks?;
        let to = hooks.redirect(&self.index, &self.message(site, member, arguments), own)?;
        Some((
            to,
            self.index.dispatch(
                Owner::of(to.receiver)?,
                to.receiver.bound() == Bound::Exact,
                to.name,
            ),
        ))
    }

    pub(super) fn send_redirected(
        &mut self,
        site: &CallSite,
        to: Redirect,
        dispatch: &Dispatch,
        arguments: &Arguments,
        plan: &mut Plan,
    ) {
        let results = plan.result_count();
        let site = CallSite { receiver: site.receiver.filter(|_| to.result.is_none()), ..*site };
        plan.redirected_name = Some(to.name);
        self.send_to(&site, to.receiver, dispatch, arguments, plan);
        if let Some(result) = to.result {
            plan.results.truncate(results);
            plan.add_unknown(site.name, result);
        }
    }

    /// `None` if no framework has anything to say of the call.
    pub(super) fn invoke_by_framework(
        &mut self,
        site: &CallSite,
        receiver: Type,
        method: &Method,
        arguments: &Arguments,
        plan: &mut Plan,
    ) -> Option<Result<(), Objection>> {
        let hooks = self.context.hooks?;
        let typing =
            hooks.type_call(&self.index, &self.message(site, receiver, arguments), method)?;
        plan.keeps_arguments |= typing.keeps_arguments;
        plan.insists_on_nil |= typing.insists_on_nil;
        plan.block.keeps_self |= typing.keeps_self;
        if let Some(name) = typing.may_call {
            self.note_unknown_call(name, arguments);
            plan.run_user_code();
        }
        if let Some(yielded) = typing.yields {
            plan.block.add([yielded]);
        }
        match typing.verdict {
            Verdict::AsDefined => return None,
            Verdict::NilExcused => {
                let results = plan.result_count();
                let outcome = self.invoke_as_defined(site, receiver, method, arguments, plan);
                plan.map_results(results, Type::excuse_nil);
                return Some(outcome);
            }
            Verdict::Returns(result) => plan.add(result),
            Verdict::Unknown => plan.add_unknown(site.name, Type::DYNAMIC),
            Verdict::Signatures(signatures, bindings) => {
                return Some(apply_signatures(&self.index, signatures, &bindings, arguments, plan));
            }
            Verdict::Sends => return Some(self.forward(site, receiver, arguments, plan)),
        }
        Some(Ok(()))
    }

    /// A method that a macro has made. In `returns`, `instance` stands for one of the receiver's.
    pub(super) fn invoke_generated(
        &self,
        site: &CallSite,
        receiver: Type,
        returns: Type,
        plan: &mut Plan,
    ) {
        if returns == Type::DYNAMIC {
            return plan.add_unknown(site.name, returns);
        }
        plan.block.add_unknown(site.name);
        if !returns.has_variables() {
            return plan.add(returns);
        }
        plan.keeps_arguments = true;
        plan.add(match *receiver.data() {
            Data::Singleton { class, .. } if !self.index.is_module(class) => {
                // The instance may be one of a subclass.
                Bindings::for_receiver(Type::singleton(class, Bound::Below)).apply(returns)
            }
            _ => Type::DYNAMIC,
        });
    }

    /// A method whose body is a block, and whose value a [`BlockRole`] has stored.
    pub(super) fn invoke_stored(&mut self, method: &Method, plan: &mut Plan) {
        let stored = self.read(Key::Value(Slot::Instance(method.owner, method.name)));
        let writer = Name::existing(&format!("{}=", method.name));
        let is_attribute = writer
            .is_some_and(|it| !self.index.dispatch(method.owner, true, it).methods.is_empty());
        let others = if is_attribute { Type::UNSEEN.join(Type::EXCUSED_NIL) } else { Type::BOT };
        let value =
            if stored.without_nil() == Type::BOT { Type::DYNAMIC } else { stored.join(others) };
        plan.add_unknown(method.name, value);
    }
}
