//! Calls of Ruby's own methods.

use rigor_ruby_index::{Method, Owner};
use rigor_ruby_signatures as builtin;
use rigor_ruby_syntax::name;
use rigor_ruby_types::{Bindings, Bound, Signature, Type, builtin_signatures};
use smallvec::SmallVec;

use super::context::Applied;
use super::conventions::Conventions;
use super::given::{Arguments, Block};
use super::overloads::apply_signatures;
use super::plan::{CallSite, Plan};
use super::state::Inference;
use crate::finding::Objection;

impl Inference<'_> {
    pub(super) fn invoke_builtin(
        &mut self,
        site: &CallSite,
        receiver: Type,
        method: &Method,
        builtin: builtin::Method,
        arguments: &Arguments,
        plan: &mut Plan,
    ) -> Result<(), Objection> {
        if receiver.is_frozen() && builtin.mutates() {
            return Err(Objection::Frozen);
        }
        if let Some(outcome) = self.intrinsic(site, receiver, method, arguments, plan) {
            return outcome;
        }
        let overloads = builtin_signatures(builtin);
        let signatures = &*overloads.list;
        if signatures.is_empty() {
            plan.add_unknown(site.name, Type::DYNAMIC);
            let arity = builtin.arity();
            return arguments.check_arity((arity.required, arity.most));
        }
        // A framework's signature is for all its versions, and its table for the project's own.
        if builtin.is_of_framework() && arguments.keywords.is_none() {
            let arity = builtin.arity();
            arguments.check_arity((arity.required, arity.most))?;
        }
        let class = Owner::of(receiver).and_then(|owner| self.index.builtin(owner.class));
        let plain = arguments.plain().filter(|_| arguments.block == Block::None);
        // What the receiver does not bear on is shared by all receivers.
        let bindings = match overloads.is_generic || plain.is_none() {
            true => self.bindings_of(receiver, class, method.owner),
            false => Bindings::default(),
        };
        let conventions = Conventions::of(method.name);
        plan.keeps_arguments |= conventions.keeps_arguments;
        if arguments.block != Block::None {
            plan.keeps_arguments = true;
            plan.block.unpacked |=
                receiver.class().is_some_and(|class| class.as_str().starts_with("Enumerator"));
            plan.block.deferred |=
                conventions.defers_block || method.owner.class.as_str().starts_with("Enumerator::");
        }
        let results = plan.result_count();
        match plain {
            Some(given) => self.apply_plainly(builtin, signatures, bindings, given, plan)?,
            None => apply_signatures(&self.index, signatures, &bindings, arguments, plan)?,
        }
        if class.is_none() {
            // `merge` and the like give an instance of the subclass that they are called on.
            let may_be_subclass = |member: Type| {
                if member.class() == Some(method.owner.class) {
                    member.with_bound(Bound::Below)
                } else {
                    member
                }
            };
            plan.map_results(results, |ty| ty.map(may_be_subclass));
        }
        plan.returns_receiver |= overloads.may_return_self;
        Ok(())
    }

    /// What a receiver of this built-in `class`, if any, says of the variables in `owner`'s signatures.
    fn bindings_of(
        &mut self,
        receiver: Type,
        class: Option<builtin::Class>,
        owner: Owner,
    ) -> Bindings {
        let mut bindings = Bindings::of_receiver(receiver, class, self.index.builtin(owner.class));
        if class.is_none() && owner.class == name!("Enumerable") {
            bindings.bind(name!("Elem"), self.yielded_by_each(receiver));
        }
        bindings
    }

    /// [`apply_signatures`] for a call with nothing but positional arguments, as most are.
    fn apply_plainly(
        &self,
        builtin: builtin::Method,
        signatures: &[Signature],
        bindings: Bindings,
        given: &[Type],
        plan: &mut Plan,
    ) -> Result<(), Objection> {
        let call = (builtin, bindings.clone(), SmallVec::from_slice(given));
        let applied = self.context.applied.get_ref(call, || {
            let (index, mut plan) = (self.context.inquiry(), Plan::default());
            let arguments = Arguments { positional: given.into(), ..Arguments::default() };
            let outcome = apply_signatures(&index, signatures, &bindings, &arguments, &mut plan);
            let objection = outcome.err().map(Box::new);
            let asked = index.with_questions(|asked| asked.into());
            Applied { results: plan.results, objection, asked }
        });
        self.index.repeat(&applied.asked);
        plan.results.extend_from_slice(&applied.results);
        applied.objection.as_deref().cloned().map_or(Ok(()), Err)
    }
}
