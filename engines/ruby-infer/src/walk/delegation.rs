//! Methods that hand their calls on to another object.

use rigor_ruby_index::Owner;
use rigor_ruby_syntax::Name;
use rigor_ruby_types::{Bound, Type};

use super::given::{Arguments, Block};
use super::plan::{CallSite, Plan};
use super::state::Inference;
use crate::raised::Raised;

/// How many of them in a row are followed.
const MAX_FORWARDS: u8 = 2;

impl Inference<'_> {
    /// A method that `Forwardable` has made.
    pub(super) fn delegate(
        &mut self,
        site: &CallSite,
        receiver: Type,
        variable: Name,
        name: Name,
        arguments: &Arguments,
        plan: &mut Plan,
    ) {
        let target = Owner::of(receiver)
            .map_or(Type::DYNAMIC, |owner| self.instance_variable_of(owner, variable))
            .without_nil();
        let site = CallSite { name, receiver: None, ..*site };
        plan.run_user_code();
        plan.is_sole = false;
        match Owner::of(target) {
            Some(owner) if self.index.builtin(owner.class).is_some() => {
                let dispatch = self.index.dispatch(owner, target.bound() == Bound::Exact, name);
                if dispatch.is_missing() && self.forwards == 0 {
                    self.report_named(site.span, target, name);
                }
                let results = plan.result_count();
                self.send_to(&site, target, dispatch, arguments, plan);
                plan.returns_receiver = false;
                plan.map_results(results, Type::loosen);
            }
            _ => {
                self.note_unknown_call(name, arguments);
                plan.add_unknown(name, Type::DYNAMIC);
            }
        }
    }

    /// A method that `delegate` has made. What goes wrong behind it is not the caller's doing.
    pub(super) fn forward_to(
        &mut self,
        site: &CallSite,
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
        let implied = |name| CallSite::implied(site.id, name, site.span, None);
        let target = match to.as_str().starts_with('@') {
            true => self.instance_variable_of(owner, to),
            false => self.send(&implied(to), receiver, &Arguments::default()),
        };
        let result = self.send(&implied(method), target.without_nil().or_dynamic(), arguments);
        self.forwards -= 1;
        (self.env, self.expected, self.certain, self.exits) = (env, expected, certain, exits);
        let absent = if target.without_nil() == target { Type::BOT } else { Type::EXCUSED_NIL };
        plan.add_unknown(
            site.name,
            result.or_dynamic().absolute().widen().excuse_nil().loosen().join(absent),
        );
    }
}
