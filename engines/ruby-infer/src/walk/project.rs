//! Calls of the project's own methods.

use rigor_ruby_index::{BlockUse, BodyRef, Callable, Method, Owner, ProjectKind, Record};
use rigor_ruby_syntax::{Expr, ExprId, Name, name};
use rigor_ruby_types::{Bound, Data, Type};

use super::call::MAX_TARGETS;
use super::given::{Arguments, Block};
use super::plan::{CallSite, Plan};
use super::state::Inference;
use crate::finding::Objection;
use crate::keys::{Key, Slot};
use crate::run::CallTarget;

impl Inference<'_> {
    pub(super) fn invoke_body(
        &mut self,
        site: &CallSite,
        receiver: Type,
        callee: BodyRef,
        arguments: &Arguments,
        plan: &mut Plan,
    ) -> Result<(), Objection> {
        let context = self.index.context(callee);
        let interface = &context.interface;
        plan.run_user_code();
        self.plan_block(callee, interface.block_use, arguments, plan);
        let bound = arguments.bind(interface)?;
        if interface.needs_block && arguments.block == Block::None {
            return Err(Objection::NoBlock);
        }
        if self.index.is_gem(callee) {
            let returns = self.returns_of_gem(callee, &bound);
            plan.add_pending(returns.relative_to(receiver, Type::OF_BLOCK), Type::OF_BLOCK);
            return Ok(());
        }
        self.note_call(callee, interface, &bound);
        if self.depth == 0
            && plan.is_sole
            && !self.is_isolated
            && arguments.block == Block::None
            && let Some(returns) = self.through_recursion(callee, &bound)
        {
            plan.add(returns.widen().relative_to(receiver, Type::OF_BLOCK));
            return Ok(());
        }
        let recurses = self.recursing == Some(callee) && !self.is_isolated;
        self.recursed |= recurses;
        let is_wanted = plan.is_sole
            && (context.method != Some(name!("initialize")) || self.tests_arguments(callee));
        let special = if is_wanted && !self.is_isolated && !recurses {
            self.specialize(site, callee, &bound)
        } else {
            None
        };
        let mut general = || {
            let returns = self.context.facts.id(Key::Returns(callee));
            match arguments.block {
                _ if recurses => self.assumed,
                // How a block is read depends on whether the result holds its value.
                Block::Literal(_) => self.read_at(returns),
                _ => self.read_at(if site.is_unused { returns.presence() } else { returns }),
            }
        };
        let mut returns = match special {
            // That these arguments give nil is a finding about a possible nil, not about a certain one.
            Some(special) if special.is_nil() => match general() {
                general if general.is_nil() => special,
                general => general.join(Type::NIL),
            },
            Some(Type::BOT) | None => general(),
            Some(special) => special,
        };
        // A subclass or a singleton method that we have not seen may replace a mere default.
        let is_default = returns.without_nil() == Type::BOT && returns != Type::BOT;
        if is_default
            && (receiver.bound() != Bound::Exact || self.index.may_be_on_any_object(site.name))
        {
            returns = Type::DYNAMIC;
        } else if receiver.bound() != Bound::Exact {
            returns = returns.widen();
        }
        plan.add_pending(returns.relative_to(receiver, Type::OF_BLOCK), Type::OF_BLOCK);
        Ok(())
    }

    fn plan_block(
        &mut self,
        callee: BodyRef,
        usage: BlockUse,
        arguments: &Arguments,
        plan: &mut Plan,
    ) {
        match usage {
            _ if arguments.block == Block::None => {}
            BlockUse::Unknown => plan.block.add_unknown(name!("<unknown>")),
            BlockUse::Calls => plan.block.add_any_arguments(),
            BlockUse::Yields => {
                for yielded in self.read(Key::Yields(callee)).or_dynamic().members() {
                    match yielded.data() {
                        Data::Tuple { items, .. } => plan.block.add(items.iter().copied()),
                        _ => plan.block.add_any_arguments(),
                    }
                }
            }
        }
    }

    /// The elements of one of the project's own enumerables.
    pub(super) fn yielded_by_each(&mut self, receiver: Type) -> Type {
        let dispatch = Owner::of(receiver).map(|owner| {
            self.index.dispatch(owner, receiver.bound() == Bound::Exact, name!("each"))
        });
        match dispatch.filter(|dispatch| !dispatch.uncertain).map(|dispatch| &*dispatch.methods) {
            Some(&[Method { callable: Callable::Body(each), .. }])
                if self.index.context(each).interface.block_use == BlockUse::Yields =>
            {
                self.read(Key::Yields(each)).or_dynamic().map(|yielded| match yielded.data() {
                    Data::Tuple { items, .. } if items.len() == 1 => items[0],
                    _ => Type::DYNAMIC,
                })
            }
            _ => Type::DYNAMIC,
        }
    }

    pub(super) fn invoke_reader(
        &mut self,
        receiver: Type,
        variable: Name,
        arguments: &Arguments,
        plan: &mut Plan,
    ) -> Result<(), Objection> {
        arguments.check_count(false, (0, Some(0)))?;
        let ty = Owner::of(receiver)
            .map_or(Type::DYNAMIC, |owner| self.instance_variable_of(owner, variable));
        plan.add(ty);
        Ok(())
    }

    pub(super) fn invoke_writer(
        &mut self,
        owner: Owner,
        variable: Name,
        arguments: &Arguments,
        plan: &mut Plan,
    ) -> Result<(), Objection> {
        arguments.check_count(false, (1, Some(1)))?;
        let value = arguments.types().next().unwrap_or(Type::DYNAMIC);
        self.set_member(owner, variable, value);
        plan.run_user_code();
        plan.add(value);
        Ok(())
    }

    fn set_member(&mut self, owner: Owner, member: Name, value: Type) {
        self.write(
            Key::Value(Slot::Instance(owner, member)),
            value.absolute().widen().excuse_nil().loosen(),
        );
    }

    pub(super) fn invoke_record(
        &mut self,
        owner: Owner,
        record: &Record,
        arguments: &Arguments,
        plan: &mut Plan,
    ) -> Result<(), Objection> {
        let members = &record.members;
        plan.run_user_code();
        plan.add(Type::DYNAMIC);
        let by_name = arguments.positional.is_empty() && arguments.keywords.is_some();
        for (position, &member) in members.iter().enumerate() {
            let given = match arguments.types().nth(position) {
                _ if by_name => arguments.keyword(member),
                Some(hash) if position == 0 && hash.class() == Some(name!("Hash")) => {
                    // With `keyword_init`, this hash holds all the members.
                    self.flag(Key::MembersUnknown(owner.class));
                    None
                }
                given => given.or(arguments.splat.then_some(Type::DYNAMIC)),
            };
            self.set_member(owner, member, given.unwrap_or(Type::EXCUSED_NIL));
        }
        match (by_name, record.all_required) {
            (true, true) => {
                arguments.check_keywords(members.iter().map(|&member| (member, true)), false)
            }
            (true, false) => {
                let keywords = members.iter().map(|&member| (member, false));
                // Ruby 3.1 takes them as one hash, for the first member.
                arguments.check_keywords(keywords, self.index.world.version.numbers() < (3, 2))
            }
            (false, required) => arguments.check_count(
                false,
                (if required { members.len() } else { 0 }, Some(members.len())),
            ),
        }
    }

    fn note_superclass(&mut self, arguments: &Arguments) {
        let is_computed = |&id: &ExprId| !matches!(self.body[id], Expr::Constant { .. });
        let given = arguments
            .positional
            .first()
            .filter(|_| self.body[arguments.exprs].first().is_some_and(is_computed));
        for member in given.into_iter().flat_map(|it| it.members()) {
            if let Data::Singleton { class, .. } = *member.data() {
                self.flag(Key::Subclassed(class));
            }
        }
    }

    /// `Class#new`: makes an instance, and calls its `initialize`.
    pub(super) fn construct(
        &mut self,
        site: &CallSite,
        class: Type,
        arguments: &Arguments,
        plan: &mut Plan,
    ) -> Result<(), Objection> {
        let instance = class.instance_made();
        let Some(owner) = Owner::of(instance)
            .filter(|owner| !matches!(owner.class.as_str(), "Class" | "Module" | "Struct"))
        else {
            self.note_superclass(arguments);
            plan.add_unknown(site.name, Type::DYNAMIC);
            return Ok(());
        };
        self.flag(Key::Made(owner.class));
        let exact = instance.bound() == Bound::Exact;
        let dispatch = self.index.dispatch(owner, exact, name!("initialize"));
        let is_record = |method: &&Method| matches!(method.callable, Callable::Record(_));
        let has_body =
            dispatch.methods.iter().any(|method| matches!(method.callable, Callable::Body(_)));
        // `Data.new` turns its arguments into keywords on their way to `initialize`.
        let converts = has_body && self.index.is_a(owner, name!("Data")) == Some(true);
        let unknown = Arguments { splat: true, block: arguments.block, ..Arguments::default() };
        let (results, mut verdict) = (plan.result_count(), None);
        plan.is_sole &= dispatch.methods.len() == 1;
        for method in dispatch.methods.iter().take(MAX_TARGETS) {
            if has_body && is_record(&method) {
                self.flag(Key::MembersUnknown(method.owner.class));
                continue;
            }
            self.add_edge(site.id, method.name, CallTarget::Method(method.owner));
            let site = CallSite { name: name!("initialize"), is_unused: true, ..*site };
            let outcome = self.invoke(
                &site,
                instance,
                method,
                if converts { &unknown } else { arguments },
                plan,
            );
            // With no `initialize` in sight, a subclass or a native extension may well have one.
            let is_default = method.owner.is_universal()
                && (!exact
                    || (self.index.world.kind != ProjectKind::Scripts
                        || self.index.world.has_unknown_code)
                        && !self.index.is_own(owner.class));
            verdict = Some(if is_default {
                Ok(())
            } else {
                verdict
                    .map_or(outcome.clone(), |earlier: Result<(), Objection>| earlier.or(outcome))
            });
        }
        let lenient = dispatch.uncertain || dispatch.methods.len() > MAX_TARGETS;
        if lenient {
            plan.add_unknown(site.name, Type::DYNAMIC);
        }
        plan.keeps_arguments = true;
        plan.block.deferred |= !has_body;
        plan.replace_results(results, instance);
        verdict.filter(|_| !lenient).unwrap_or(Ok(()))
    }
}
