//! Calls that Rails hands on, and those of its methods whose meaning no signature can state.

use rigor_ruby_signatures::{self as builtin, RailsPart, Visibility};
use rigor_ruby_syntax::{Call, Name, name};

use super::arguments::{Arguments, Block};
use super::plan::{Plan, Site};
use super::{Inference, Raised};
use crate::index::{Callable, Dispatch, Method, Owner};
use crate::rules::Objection;
use crate::signature::Bindings;
use crate::types::{Bound, Data, Type};

/// How many `delegate`s in a row are followed.
const MAX_FORWARDS: u8 = 2;

/// Where a call goes in place of its receiver.
pub(super) struct Detour<'a> {
    receiver: Type,
    pub(super) dispatch: &'a Dispatch,
    /// What the caller gets, if not what the method returns.
    result: Option<Type>,
}

impl<'a> Inference<'a> {
    /// A relation hands calls to its model, a mailer's class to an instance, and a job's to `perform`.
    pub(super) fn detour(&self, site: &Site, member: Type, own: &Dispatch) -> Option<Detour<'a>> {
        let to = |receiver: Type, name, result| {
            let dispatch =
                self.index.dispatch(Owner::of(receiver)?, receiver.bound() == Bound::Exact, name);
            Some(Detour { receiver, dispatch, result })
        };
        let public = own.methods.iter().find(|method| method.visibility == Visibility::Public);
        if let Some(records) = member.records() {
            let model = records.known().class().filter(|&class| self.index.is_model(class))?;
            let is_core = |method: &Method| matches!(method.callable, Callable::Builtin(it) if !it.is_rails());
            if !public.is_none_or(is_core) {
                return None;
            }
            let detour = to(Type::singleton(model, Bound::Below), site.name, None)?;
            // A scope replaces a method that relations have from Enumerable.
            let is_scope = |method: &Method| matches!(method.callable, Callable::Generated { .. });
            return (public.is_none() || detour.dispatch.methods.iter().any(is_scope))
                .then_some(detour);
        }
        let Data::Singleton { class, .. } = *member.data() else { return None };
        let is_below = |base| self.index.is_a(Owner::instance(class), base) == Some(true);
        let is_builtin = |method: &Method| matches!(method.callable, Callable::Builtin(_));
        match public {
            None if own.methods.is_empty()
                && !own.uncertain
                && is_below(name!("ActionMailer::Base")) =>
            {
                let catchers =
                    self.index.dispatch(Owner::singleton(class), true, name!("method_missing"));
                let delivery = Type::instance(name!("ActionMailer::MessageDelivery"), Bound::Below);
                to(member.instance_made(), site.name, Some(delivery))
                    .filter(|it| !it.dispatch.uncertain && catchers.methods.iter().all(is_builtin))
            }
            Some(method)
                if matches!(site.name.as_str(), "perform_later" | "perform_now")
                    && is_builtin(method)
                    && is_below(name!("ActiveJob::Base")) =>
            {
                to(member.instance_made(), name!("perform"), Some(Type::DYNAMIC))
            }
            _ => None,
        }
    }

    pub(super) fn send_by(
        &mut self,
        site: &Site,
        detour: &Detour,
        arguments: &Arguments,
        plan: &mut Plan,
    ) {
        let results = plan.result_count();
        let site = Site { receiver: site.receiver.filter(|_| detour.result.is_none()), ..*site };
        self.send_to(&site, detour.receiver, detour.dispatch, arguments, plan);
        if let Some(result) = detour.result {
            plan.results.truncate(results);
            plan.add_unknown(site.name, result);
        }
    }

    /// `None` if the method's signature says all that we know.
    pub(super) fn invoke_rails(
        &mut self,
        site: &Site,
        receiver: Type,
        method: builtin::Method,
        arguments: &Arguments,
        plan: &mut Plan,
    ) -> Option<Result<(), Objection>> {
        if !method.is_rails() {
            return lend_duration(site, receiver, arguments, plan).map(Ok);
        }
        match (method.name(), arguments.positional.first().and_then(|ty| ty.as_name())) {
            ("try" | "try!", _) if receiver.is_nil() => plan.add(receiver),
            ("try", Some(name)) if !self.surely_answers(receiver, name) => {
                self.note_unknown_call(name, arguments);
                plan.add_unknown(site.name, Type::DYNAMIC);
            }
            ("try" | "try!", Some(_)) => {
                return Some(self.forward(site, receiver, arguments, plan));
            }
            ("presence", None) if receiver.is_nil() => plan.add(receiver),
            _ => return self.invoke_query(site, receiver, method, arguments, plan),
        }
        Some(Ok(()))
    }

    /// Whether it is a reader such as `current_user`, whose nil a `before_action` may have ruled out.
    pub(super) fn may_be_filtered(&self, call: &Call) -> bool {
        let serves_requests = |this: Owner| {
            self.index.is_module(this.class)
                || self.index.is_a(this, name!("ActionController::Metal")) != Some(false)
        };
        self.index.world.rails.is_some_and(|rails| rails.part == RailsPart::Application)
            && call.receiver.is_none()
            && self.body[call.args].is_empty()
            && self.this.members().filter_map(Owner::of).any(serves_requests)
    }

    fn surely_answers(&self, receiver: Type, name: Name) -> bool {
        Owner::of(receiver).is_some_and(|owner| {
            let dispatch = self.index.dispatch(owner, receiver.bound() == Bound::Exact, name);
            let is_public = |method: &Method| method.visibility == Visibility::Public;
            !dispatch.below
                && !dispatch.methods.is_empty()
                && dispatch.methods.iter().all(is_public)
        })
    }

    pub(super) fn invoke_generated(
        &self,
        site: &Site,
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
        plan.add(self.records_of(receiver).map_or(Type::DYNAMIC, |records| {
            let mut bindings = Bindings::default();
            bindings.bind(name!("instance"), records);
            bindings.apply(returns)
        }));
    }

    /// A method that `delegate` has made. What goes wrong behind it is not the caller's doing.
    pub(super) fn forward_to(
        &mut self,
        site: &Site,
        receiver: Type,
        [to, method]: [Name; 2],
        arguments: &Arguments,
        plan: &mut Plan,
    ) {
        let owner = Owner::of(receiver)
            .filter(|_| self.forwards < MAX_FORWARDS && arguments.block == Block::None);
        let Some(owner) = owner else {
            self.note_unknown_call(method, arguments);
            return plan.add_unknown(site.name, Type::DYNAMIC);
        };
        let (env, expected) =
            (self.env.clone(), std::mem::replace(&mut self.expected, Raised::ALL));
        let (certain, exits) = (self.certain, self.exits);
        self.forwards += 1;
        let implied = |name| Site::implied(site.id, name, site.span, None);
        let target = match to.as_str().starts_with('@') {
            true => self.instance_variable_of(owner, to),
            false => self.send(&implied(to), receiver, &Arguments::default()),
        };
        let result = self.send(&implied(method), target.without_nil().or_dynamic(), arguments);
        self.forwards -= 1;
        (self.env, self.expected, self.certain, self.exits) = (env, expected, certain, exits);
        let absent = if target.without_nil() == target { Type::BOT } else { Type::QUIET_NIL };
        plan.add_unknown(
            site.name,
            result.or_dynamic().absolute().widen().quiet().loosen().join(absent),
        );
    }
}

pub(super) fn is_duration(ty: Type) -> bool {
    ty.class() == Some(name!("ActiveSupport::Duration"))
}

/// A duration passes for a number with Ruby's own methods, and then changes what they return.
fn lend_duration(
    site: &Site,
    receiver: Type,
    arguments: &Arguments,
    plan: &mut Plan,
) -> Option<()> {
    let durations = arguments.types().find(|ty| ty.members().any(is_duration))?;
    let class = receiver.class().map(|class| class.as_str());
    let is_shift = matches!(site.name.as_str(), "+" | "-") && is_duration(durations.known());
    match class {
        Some("Array" | "Hash" | "Set" | "String") => return None,
        Some("Time" | "DateTime") if is_shift => plan.add(receiver.absolute()),
        _ => plan.add_unknown(site.name, Type::DYNAMIC),
    }
    Some(())
}
