//! Methods of Ruby's own whose meaning no signature can state.

use rigor_ruby_index::{Callable, Method, Owner};
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Call, Expr, LocalId, Variable, name};
use rigor_ruby_types::{Bound, Data, Type, builtin_signatures};
use smallvec::SmallVec;

use super::given::{Arguments, Block};
use super::narrow::by_nil;
use super::plan::{CallSite, Plan};
use super::state::Inference;
use super::{collections, fold};
use crate::finding::{Finding, Objection, Problem};
use crate::keys::Key;

type Outcome = Result<(), Objection>;

impl Inference<'_> {
    /// `None` if the method's signature says all that we know.
    pub(super) fn intrinsic(
        &mut self,
        site: &CallSite,
        receiver: Type,
        method: &Method,
        arguments: &Arguments,
        plan: &mut Plan,
    ) -> Option<Outcome> {
        let name = method.name.as_str();
        let with_hash: Option<SmallVec<[Type; 4]>> =
            arguments.keywords.as_ref().map(|_| arguments.types().collect());
        let given = with_hash.as_deref().unwrap_or(&arguments.positional);
        if !arguments.splat
            && let Err(objection) = self.check_use(site, receiver, method, given, arguments.block)
        {
            return Some(Err(objection));
        }
        if arguments.block == Block::None
            && !arguments.splat
            && let Some(outcome) = fold::scalar(receiver, name, given)
                .or_else(|| collections::call(receiver, name, given))
                .or_else(|| self.reflection(receiver, name, given).map(Ok))
        {
            plan.returns_receiver |= matches!(name, "freeze" | "itself" | "+@");
            if let (Ok(frozen), "freeze", Some(&Expr::Variable(Variable::Local(local)))) =
                (&outcome, name, site.receiver.map(|expr| &self.body[expr]))
                && self.env.local(local) == receiver
            {
                self.set_local(local, *frozen);
            }
            let derived = given.iter().any(|ty| ty.contains(Type::UNSEEN));
            return Some(
                outcome.map(|ty| plan.add(if derived { ty.join(Type::UNSEEN) } else { ty })),
            );
        }
        if collections::construct(receiver, name, arguments, plan).is_some() {
            return Some(Ok(()));
        }
        let owner = method.owner;
        match (owner.class.as_str(), name) {
            (_, "new") if owner.side == Side::Singleton => {
                self.builtin_new(site, receiver, method, arguments, plan)
            }
            ("Class", "new") => Some(self.construct(site, receiver, arguments, plan)),
            ("Kernel", "raise" | "fail") => Some(self.raise(site, arguments, plan)),
            ("Kernel" | "BasicObject", "send" | "__send__" | "public_send") => {
                Some(self.forward(site, receiver, arguments, plan))
            }
            ("Kernel", "lambda" | "proc") => {
                let Block::Literal(block) = arguments.block else { return None };
                plan.add(self.closure(block, name == "lambda"));
                plan.block.done = true;
                Some(Ok(()))
            }
            ("Kernel", "loop") if matches!(arguments.block, Block::Literal(_)) => {
                plan.block.endless = true;
                None
            }
            // These are meant for a library's methods: Kernel's `test` takes no block, and its `select` takes lists.
            ("Kernel", "test") if arguments.block != Block::None => {
                plan.add_unknown(site.name, Type::DYNAMIC);
                Some(Ok(()))
            }
            ("Kernel", "select")
                if given.first().is_some_and(|it| {
                    !it.known().without_nil().members().any(|it| it.class() == Some(name!("Array")))
                }) && receiver.bound() != Bound::Exact =>
            {
                plan.add_unknown(site.name, Type::DYNAMIC);
                Some(Ok(()))
            }
            ("Kernel", "binding" | "eval") => {
                self.volatile.extend((0..self.body.locals.len() as u32).map(LocalId));
                None
            }
            ("Kernel", "extend" | "define_singleton_method" | "singleton_class") => {
                site.receiver.inspect(|&object| self.customize_evaluated(object, receiver));
                let result = if name == "extend" && receiver.class().is_none() {
                    receiver
                } else {
                    Type::DYNAMIC
                };
                plan.add_unknown(site.name, result);
                plan.block.rebind(Type::DYNAMIC);
                Some(Ok(()))
            }
            (
                "Kernel" | "Module",
                "method" | "public_method" | "instance_method" | "enum_for" | "to_enum",
            ) => {
                plan.run_user_code();
                let named = arguments.positional.first().and_then(|ty| ty.as_name());
                named.inspect(|&name| {
                    self.note_unknown_call(name, &Arguments { splat: true, ..Arguments::default() })
                });
                None
            }
            ("Kernel", "clone") if !arguments.is_empty() => {
                plan.add(receiver.absolute().with_frozen(false));
                Some(Ok(()))
            }
            ("BasicObject", "instance_eval" | "instance_exec") => {
                plan.run_user_code();
                let defines = match arguments.block {
                    Block::Literal(block) => {
                        self.body.subtree(block).any(|id| matches!(self.body[id], Expr::Def { .. }))
                    }
                    other => other == Block::None,
                };
                site.receiver
                    .filter(|_| defines)
                    .inspect(|&object| self.customize_evaluated(object, receiver));
                None
            }
            ("Module", "define_method") => {
                plan.add(Type::SYMBOL);
                plan.block.add_any_arguments();
                plan.block.rebind(match *receiver.data() {
                    Data::Singleton { class, bound: Bound::Exact } => {
                        Type::instance(class, Bound::Below)
                    }
                    _ => Type::DYNAMIC,
                });
                (plan.block.deferred, plan.block.is_method) = (true, true);
                Some(Ok(()))
            }
            ("Module", "refine") | ("Data", "define") => {
                plan.add_unknown(site.name, Type::DYNAMIC);
                Some(Ok(()))
            }
            ("Struct", "[]=") | ("Data", "with") => {
                for link in self.index.chain(Owner::of(receiver)?).iter() {
                    self.flag(Key::MembersUnknown(link.class));
                }
                let initializers = self.index.dispatch(
                    Owner::of(receiver)?,
                    receiver.bound() == Bound::Exact,
                    name!("initialize"),
                );
                match &*initializers.methods {
                    [Method { callable: Callable::Record(record), .. }] if name == "with" => {
                        arguments
                            .check_keywords(
                                record.members.iter().map(|&member| (member, false)),
                                false,
                            )
                            .err()
                            .map(Err)
                    }
                    _ => None,
                }
            }
            ("Proc", "call" | "[]" | "yield" | "===") => {
                let Data::Proc { returns, arity } = *receiver.data() else { return None };
                plan.add_unknown(site.name, returns);
                Some(arity.map_or(Ok(()), |arity| arguments.check_arity(arity)))
            }
            _ => None,
        }
    }

    /// The `new` of a class that has its own, such as `Array` or `Thread`.
    fn builtin_new(
        &mut self,
        site: &CallSite,
        class: Type,
        method: &Method,
        arguments: &Arguments,
        plan: &mut Plan,
    ) -> Option<Outcome> {
        let Callable::Builtin(builtin) = method.callable else { return None };
        let signatures = &*builtin_signatures(builtin).list;
        let is_plain = matches!(signatures, [only] if only.returns == Type::OF_INSTANCE && only.params.rest.is_some());
        let is_subclass =
            Owner::of(class).is_some_and(|owner| self.index.builtin(owner.class).is_none());
        let makes_class = matches!(method.owner.class.as_str(), "Struct" | "Class" | "Module");
        (is_plain || makes_class || is_subclass && builtin.is_core())
            .then(|| self.construct(site, class, arguments, plan))
    }

    fn reflection(&self, receiver: Type, name: &str, given: &[Type]) -> Option<Type> {
        Some(match (name, given) {
            ("nil?", []) => by_nil(receiver).verdict(),
            ("!", []) if !receiver.may_be_anything() => Type::bool(receiver.truthy() == Type::BOT),
            ("is_a?" | "kind_of?", &[class]) if matches!(class.data(), Data::Singleton { .. }) => {
                self.by_instance_test(receiver, class).verdict()
            }
            ("freeze", []) => receiver.with_frozen(true),
            ("dup" | "+@", [])
                if receiver
                    .class()
                    .is_some_and(|class| name == "dup" || class == name!("String")) =>
            {
                receiver.absolute().with_frozen(false)
            }
            ("dup" | "clone", []) if receiver.class().is_none() => Type::DYNAMIC,
            ("frozen?", []) if receiver.is_frozen() => Type::TRUE,
            ("class", []) => match (receiver.class(), receiver.bound()) {
                // The class of a module's instance is its host, which may be anything.
                (Some(class), _)
                    if self.index.is_module(class)
                        || Owner::instance(class).is_universal()
                        || class == name!("main") =>
                {
                    Type::DYNAMIC
                }
                (Some(class), Bound::Exact) => Type::singleton(class, Bound::Exact),
                (Some(class), _) => Type::singleton(class, Bound::Below),
                (None, _) => return None,
            },
            ("allocate", []) if receiver.class().is_none() => receiver.instance_made(),
            ("last_match", []) if receiver.class().is_none() => {
                Type::instance(name!("MatchData"), Bound::Exact).join(Type::EXCUSED_NIL)
            }
            ("last_match", [_]) if receiver.class().is_none() => {
                Type::STRING.join(Type::EXCUSED_NIL)
            }
            ("rand", &[limit]) if receiver.class().is_some() => Type::integer_range(
                Some(0),
                Some(limit.as_integer().filter(|&limit| limit > 0)? - 1),
            ),
            _ => return None,
        })
    }

    fn raise(&mut self, site: &CallSite, arguments: &Arguments, plan: &mut Plan) -> Outcome {
        plan.add(Type::BOT);
        plan.keeps_arguments = true;
        let Some(&raised) = arguments.positional.first() else { return Ok(()) };
        let answers = |member: Type, name| {
            Owner::of(member)
                .map(|owner| self.index.dispatch(owner, member.bound() == Bound::Exact, name))
        };
        let is_unfit = |member: Type| {
            member == Type::UNSEEN
                || [name!("exception"), name!("to_str")]
                    .into_iter()
                    .all(|name| answers(member, name).is_some_and(|dispatch| dispatch.is_missing()))
        };
        if raised.known().without_nil() != Type::BOT && raised.members().all(is_unfit) {
            return Err(Objection::NotAnException(raised));
        }
        if matches!(raised.data(), Data::Singleton { .. })
            && answers(raised, name!("exception")).is_some_and(|dispatch| {
                dispatch
                    .methods
                    .iter()
                    .all(|method| matches!(method.callable, Callable::Builtin(_)))
            })
        {
            // `raise Failed, "why"` makes the exception with that message, or with the other keywords.
            let mut passed = Arguments { splat: arguments.splat, ..Arguments::default() };
            passed.positional.extend(arguments.positional.get(1).copied());
            passed.splat |= arguments.keywords.is_some();
            self.send(&CallSite { name: name!("new"), receiver: None, ..*site }, raised, &passed);
        }
        Ok(())
    }

    /// `send(:name, ...)` is a call of `name` that may be private.
    pub(super) fn forward(
        &mut self,
        site: &CallSite,
        receiver: Type,
        arguments: &Arguments,
        plan: &mut Plan,
    ) -> Outcome {
        let named = arguments.positional.first().and_then(|ty| ty.as_name());
        let Some((name, owner)) = named.zip(Owner::of(receiver)) else {
            plan.add_unknown(site.name, Type::DYNAMIC);
            return Ok(());
        };
        let mut rest = arguments.clone();
        rest.positional.remove(0);
        let dispatch = self.index.dispatch(owner, receiver.bound() == Bound::Exact, name);
        if dispatch.is_missing() && plan.is_sole && !receiver.is_nil() {
            let basis = site.receiver.map_or(self.this, |expr| self.type_of(expr));
            if !basis.is_dynamic() {
                self.report_named(
                    site.span,
                    receiver.join(basis.filter(|it| it == Type::UNSEEN)),
                    name,
                );
            }
        }
        plan.run_user_code();
        plan.is_sole = false;
        self.send_to(&CallSite { name, receiver: None, ..*site }, receiver, dispatch, &rest, plan);
        Ok(())
    }

    /// `dump_type(x)` and `assert_type("T", x)`, bare or after `Rigor.`.
    pub(super) fn annotation(&mut self, call: &Call) -> Option<Type> {
        let body = self.body;
        let (expected, value) = match (call.name.as_str(), &body[call.args]) {
            ("dump_type", &[value]) => (None, value),
            ("assert_type", &[text, value]) => match &body[text] {
                Expr::String(text) => (Some(text.clone()), value),
                _ => return None,
            },
            _ => return None,
        };
        match call.receiver.map(|receiver| &body[receiver]) {
            // A test library's own `assert_type` is none of our business.
            None if expected.is_none() || !self.index.project_defines(call.name) => {}
            Some(Expr::Constant { name, .. }) if *name == name!("Rigor") => {}
            _ => return None,
        }
        let actual = self.peek(value);
        if self.depth == 0 {
            self.findings.push(Finding::plain(
                self.at,
                call.name_span(),
                Problem::Annotation { expected, actual },
            ));
        }
        Some(actual)
    }
}
