//! What a condition says about the values in it.

use rigor_ruby_index::{Callable, Owner, is_environment_test};
use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::{Call, Expr, ExprId, Name, Variable, name};
use rigor_ruby_types::{Bound, Data, Type};

use super::env::Env;
use super::state::Inference;

/// The two ways on from a condition.
pub(super) struct Fork {
    pub(super) value: Type,
    pub(super) then: Env,
    pub(super) otherwise: Env,
}

/// A type, divided by a test.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub(super) pass: Type,
    pub(super) fail: Type,
}

impl Split {
    /// For a test that says nothing.
    pub(super) fn undecided(ty: Type) -> Self {
        Self { pass: ty, fail: ty }
    }

    fn by(ty: Type, mut test: impl FnMut(Type) -> (Type, Type)) -> Self {
        ty.members().fold(Self::undecided(Type::BOT), |split, member| {
            let (pass, fail) = test(member);
            Self { pass: split.pass.join(pass), fail: split.fail.join(fail) }
        })
    }

    fn negated(self) -> Self {
        Self { pass: self.fail, fail: self.pass }
    }

    /// The value of the test itself.
    pub(super) fn verdict(self) -> Type {
        match (self.pass, self.fail) {
            (Type::BOT, _) => Type::FALSE,
            (_, Type::BOT) => Type::TRUE,
            _ => Type::BOOL,
        }
    }
}

impl Inference<'_> {
    /// Evaluates a condition. This takes the current environment: continue from one of the fork's.
    pub(super) fn fork(&mut self, id: ExprId) -> Fork {
        let mut fork = self.fork_plainly(id);
        if fork.then.environment_test.is_none()
            && !matches!(self.body[id], Expr::And(..) | Expr::Or(..) | Expr::Sequence(_))
            && (is_environment_test(self.body, id)
                || matches!(self.body[id], Expr::Variable(Variable::Local(local)) if self.environment_flags.contains(&local)))
        {
            let live = fork.then.live || fork.otherwise.live;
            (fork.then.environment_test, fork.otherwise.environment_test) =
                (Some((id, true)), Some((id, false)));
            (fork.then.live, fork.otherwise.live) = (live, live);
        }
        self.record(id, fork.value);
        fork
    }

    fn fork_plainly(&mut self, id: ExprId) -> Fork {
        let body = self.body;
        match &body[id] {
            Expr::And(left, right) => self.fork_both(id, *left, *right, true),
            Expr::Or(left, right) => self.fork_both(id, *left, *right, false),
            Expr::Sequence(list) if body[*list].len() == 1 => self.fork(body[*list][0]),
            Expr::Call(Call { name, receiver: Some(operand), .. }) if *name == name!("!") => {
                let Fork { value, then, otherwise } = self.fork(*operand);
                let value = Split { pass: value.falsy(), fail: value.truthy() }.verdict();
                Fork { value, then: otherwise, otherwise: then }
            }
            Expr::Match { subject, clauses, otherwise: Some(no) }
                if clauses.len() == 1
                    && body[clauses[0].body] == Expr::Bool(true)
                    && body[*no] == Expr::Bool(false) =>
            {
                self.note_test(*subject, id);
                let mut remaining = self.eval(*subject);
                self.fork_on_clause(*subject, &mut remaining, &clauses[0])
            }
            expr => {
                let value = self.peek(id);
                let mut fork = self.fork_here(value);
                self.narrow(&mut fork, id, Split { pass: value.truthy(), fail: value.falsy() });
                if let Expr::Call(call) = expr {
                    self.narrow_by_call(&mut fork, call);
                }
                fork
            }
        }
    }

    /// Two ways on from the current environment, not yet told apart.
    pub(super) fn fork_here(&mut self, value: Type) -> Fork {
        let otherwise = std::mem::take(&mut self.env);
        Fork { value, then: otherwise.clone(), otherwise }
    }

    fn fork_both(&mut self, id: ExprId, left: ExprId, right: ExprId, and: bool) -> Fork {
        self.note_test(left, id);
        let first = self.fork(left);
        let (onward, decided, kept) = match and {
            true => (first.then, first.otherwise, first.value.falsy()),
            false => (first.otherwise, first.then, first.value.truthy()),
        };
        let (reached, contested) = (onward.live, onward.live && decided.live);
        // `x && y` gives a nil that its author expects.
        let kept = if decided.live { kept.excuse_nil() } else { Type::BOT };
        self.env = onward;
        let mut second = self.branching(contested, |this| this.fork(right));
        let reached = reached && (second.then.live || second.otherwise.live);
        // `x = find or complain` does not expect to go on without `x`.
        if !and && second.value.is_dynamic() && matches!(self.body[right], Expr::Call(_)) {
            for env in [&mut second.then, &mut second.otherwise] {
                env.update_locals(|local, ty| {
                    if decided.live && !decided.local(local).contains(Type::NIL) {
                        ty.excuse_nil()
                    } else {
                        ty
                    }
                });
            }
        }
        if and { &mut second.otherwise } else { &mut second.then }.merge(decided);
        Fork { value: kept.join(if reached { second.value } else { Type::BOT }), ..second }
    }

    /// Gives the variable that `subject` reads, if any, its type on each side.
    pub(super) fn narrow(&mut self, fork: &mut Fork, subject: ExprId, split: Split) {
        for (env, ty) in [(&mut fork.then, split.pass), (&mut fork.otherwise, split.fail)] {
            env.live &= ty != Type::BOT;
            self.narrow_in(env, subject, ty.or_dynamic());
        }
    }

    pub(super) fn narrow_in(&self, env: &mut Env, subject: ExprId, ty: Type) {
        match self.body[subject] {
            Expr::Variable(Variable::Local(local)) => env.set_local(local, ty),
            Expr::Variable(
                Variable::Instance(name) | Variable::Class(name) | Variable::Global(name),
            ) => env.refine(name, ty),
            Expr::Assign { target, .. } | Expr::OpAssign { target, .. } => {
                self.narrow_in(env, target, ty)
            }
            Expr::Sequence(list) if self.body[list].len() == 1 => {
                self.narrow_in(env, self.body[list][0], ty)
            }
            _ => {}
        }
    }

    /// The type of an expression that has just been evaluated, with what has happened to it since.
    fn current(&self, env: &Env, id: ExprId) -> Type {
        match self.body[id] {
            Expr::Variable(Variable::Local(local)) if !self.volatile.contains(&local) => {
                env.local(local)
            }
            _ => self.type_of(id),
        }
    }

    fn narrow_by_call(&mut self, fork: &mut Fork, call: &Call) {
        let body = self.body;
        let Some(receiver) = call.receiver else { return };
        let subject = self.current(&fork.then, receiver);
        let argument = match body[call.args] {
            [only] => Some((only, self.current(&fork.then, only))),
            _ => None,
        };
        let (tested, split) = match (call.name.as_str(), argument) {
            _ if call.safe => return self.narrow_safe_call(fork, call, receiver),
            ("nil?", None) => (receiver, by_nil(subject)),
            ("is_a?" | "kind_of?", Some((_, class))) => {
                (receiver, self.by_instance_test(subject, class))
            }
            ("instance_of?", Some((_, class))) => {
                (receiver, Split { fail: subject, ..self.by_instance_test(subject, class) })
            }
            ("===", Some((tested, ty))) => (tested, self.by_case_equality(ty, subject)),
            ("==" | "eql?" | "equal?", Some((_, other))) if other.is_literal() => {
                (receiver, by_equality(subject, other))
            }
            ("==", Some((tested, ty))) if subject.is_literal() => {
                (tested, by_equality(ty, subject))
            }
            ("!=", Some((_, other))) if other.is_literal() => {
                (receiver, by_equality(subject, other).negated())
            }
            ("respond_to?", Some((_, name))) => match name.as_name() {
                Some(name) => (receiver, self.by_response(subject, name)),
                None => return,
            },
            ("<" | "<=" | ">" | ">=", Some((_, limit))) => match limit.as_integer() {
                Some(limit) => (receiver, by_comparison(subject, call.name.as_str(), limit)),
                None => return,
            },
            ("positive?", None) => (receiver, by_comparison(subject, ">", 0)),
            ("negative?", None) => (receiver, by_comparison(subject, "<", 0)),
            ("zero?", None) if subject.class() == Some(name!("Integer")) => {
                (receiver, by_equality(subject, Type::integer(0)))
            }
            ("empty?", None) if subject == Type::STRING => {
                (receiver, Split { pass: subject, fail: Type::NON_EMPTY_STRING })
            }
            ("present?" | "presence", None) | ("try" | "try!", _) => {
                (receiver, Split { pass: subject.truthy(), fail: subject })
            }
            ("blank?", None) => (receiver, Split { pass: subject, fail: subject.truthy() }),
            _ => return self.narrow_by_class_of(fork, call, receiver),
        };
        self.narrow(fork, tested, split);
    }

    /// `x&.y` is true only if `x` is not nil.
    fn narrow_safe_call(&mut self, fork: &mut Fork, call: &Call, receiver: ExprId) {
        let subject = self.current(&fork.then, receiver);
        let pass = match (call.name.as_str(), &self.body[call.args]) {
            ("is_a?" | "kind_of?", &[class]) => {
                self.by_instance_test(subject, self.type_of(class)).pass
            }
            _ => subject,
        };
        self.narrow(fork, receiver, Split { pass: pass.without_nil(), fail: subject });
        if let Expr::Call(inner @ Call { safe: true, receiver: Some(outer), .. }) =
            &self.body[receiver]
        {
            self.narrow_safe_call(fork, inner, *outer);
        }
    }

    /// A later link of `a&.b&.c` runs only if no earlier receiver was nil.
    pub(super) fn narrow_safe_chain(&self, env: &mut Env, mut link: ExprId) {
        while let Expr::Call(Call { safe: true, receiver: Some(receiver), .. }) = self.body[link] {
            let present = self.current(env, receiver).without_nil().or_dynamic();
            self.narrow_in(env, receiver, present);
            link = receiver;
        }
    }

    /// `x.class == String`, `x.class <= Base`: whatever it tests, `x` may be of a class we don't expect.
    fn narrow_by_class_of(&mut self, fork: &mut Fork, call: &Call, receiver: ExprId) {
        if let Expr::Call(Call { name, receiver: Some(object), .. }) = self.body[receiver]
            && name == name!("class")
            && let [class] = self.body[call.args]
        {
            let subject = self.current(&fork.then, object);
            let split =
                Split { fail: subject, ..self.by_instance_test(subject, self.type_of(class)) };
            match call.name.as_str() {
                "==" | "<=" | "<" | "equal?" => self.narrow(fork, object, split),
                "!=" => self.narrow(fork, object, split.negated()),
                _ => {}
            }
        }
    }

    /// One value of a `when`. `remaining` is what earlier clauses have left of the subject.
    pub(super) fn fork_on_case(
        &mut self,
        subject: ExprId,
        remaining: &mut Type,
        test: ExprId,
    ) -> Fork {
        let pattern = self.peek(test);
        let split = match (&self.body[test], pattern.data()) {
            (&Expr::Splat(list), _) => match self.type_of(list).data() {
                Data::Tuple { items, .. } => self.by_any(*remaining, items),
                _ => Split::undecided(*remaining),
            },
            _ => self.by_case_equality(*remaining, pattern),
        };
        self.fork_on_split(subject, remaining, split)
    }

    pub(super) fn fork_on_split(
        &mut self,
        subject: ExprId,
        remaining: &mut Type,
        split: Split,
    ) -> Fork {
        let mut fork = self.fork_here(split.verdict());
        self.narrow(&mut fork, subject, split);
        *remaining = split.fail;
        fork
    }

    fn by_any(&self, subject: Type, patterns: &[Type]) -> Split {
        patterns.iter().fold(Split { pass: Type::BOT, fail: subject }, |so_far, &pattern| {
            let split = self.by_case_equality(so_far.fail, pattern);
            Split { pass: so_far.pass.join(split.pass), fail: split.fail }
        })
    }

    /// `pattern === subject`.
    pub(super) fn by_case_equality(&self, subject: Type, pattern: Type) -> Split {
        match pattern.data() {
            _ if pattern.is_literal() => by_equality(subject, pattern),
            Data::Singleton { class, .. } => {
                let tests = self.index.dispatch(Owner::singleton(*class), true, name!("==="));
                match tests.methods.first() {
                    Some(test)
                        if matches!(test.callable, Callable::Builtin(_))
                            && test.owner.is_universal() =>
                    {
                        self.by_instance_test(subject, pattern)
                    }
                    _ => Split::undecided(subject),
                }
            }
            _ if pattern == Type::REGEXP || pattern.class() == Some(name!("Range")) => {
                Split { pass: subject.without_nil(), fail: subject }
            }
            // Anything that we cannot see may single out a class that we did not expect.
            _ => Split { pass: subject.without_nil().join(Type::DYNAMIC), fail: subject },
        }
    }

    /// `subject.is_a?(tested)`.
    pub(super) fn by_instance_test(&self, subject: Type, tested: Type) -> Split {
        let Data::Singleton { class, bound } = *tested.data() else {
            return Split { pass: Type::DYNAMIC, fail: subject };
        };
        let wanted = Type::instance(class, Bound::Below);
        let split = Split::by(subject, |member| {
            let Some(owner) = Owner::of(member) else { return (wanted, member) };
            // A class with a test of its own may claim to be of another class as well.
            let has_own_test = || {
                let tests = &self.index.dispatch(owner, true, name!("is_a?")).methods;
                tests
                    .iter()
                    .any(|it| matches!(it.callable, Callable::Body(_)) || !it.owner.is_universal())
            };
            if (self.context.index.world.has_libraries
                || self.index.project_defines(name!("is_a?")))
                && has_own_test()
            {
                return (member.join(Type::DYNAMIC), member);
            }
            match self.index.is_a(owner, class) {
                Some(true) => (member, Type::BOT),
                Some(false)
                    if member.bound() == Bound::Exact || !self.index.may_overlap(owner, class) =>
                {
                    (Type::BOT, member)
                }
                Some(false)
                    if self.index.is_a(Owner::instance(class), owner.class) == Some(true) =>
                {
                    (wanted, member)
                }
                _ => (wanted.join(Type::DYNAMIC), member),
            }
        });
        if bound == Bound::Exact { split } else { Split { fail: subject, ..split } }
    }

    /// `subject.respond_to?(name)`.
    fn by_response(&self, subject: Type, name: Name) -> Split {
        Split::by(subject, |member| {
            let Some(owner) = Owner::of(member) else { return (Type::DYNAMIC, member) };
            let dispatch = self.index.dispatch(owner, member.bound() == Bound::Exact, name);
            let sure = member.bound() == Bound::Exact
                && dispatch.methods.iter().any(|method| method.visibility == Visibility::Public);
            match (dispatch.is_missing(), sure) {
                (true, _) if member.is_nil() => (Type::BOT, member),
                // Some library or other Ruby may add it, or the author would not ask.
                (true, _) => (Type::DYNAMIC, member),
                (false, true) if subject != member => (member, Type::BOT),
                (false, _) => (member, member),
            }
        })
    }
}

pub(super) fn by_nil(subject: Type) -> Split {
    Split::by(subject, |member| match member {
        _ if member.is_nil() => (member, Type::BOT),
        _ if member.is_unknown() || member.may_be_anything() => (Type::EXCUSED_NIL, member),
        _ => (Type::BOT, member),
    })
}

/// `subject == literal`.
fn by_equality(subject: Type, literal: Type) -> Split {
    if literal.is_nil() {
        return by_nil(subject);
    }
    let is_number =
        |ty: Type| matches!(ty.class().map(|class| class.as_str()), Some("Integer" | "Float"));
    let literal = literal.with_frozen(false);
    Split::by(subject, |member| match member {
        _ if member.with_frozen(false) == literal => (member, Type::BOT),
        _ if is_number(member) && is_number(literal) && member.class() != literal.class() => {
            (member, member)
        }
        _ if member.is_literal() || member.is_nil() => (Type::BOT, member),
        _ if let (Data::IntegerRange { min, max }, Some(value)) =
            (member.data(), literal.as_integer()) =>
        {
            let inward = |end: &Option<i64>, step| {
                end.map(|end| if end == value { end.saturating_add(step) } else { end })
            };
            (literal, Type::integer_range(inward(min, 1), inward(max, -1)))
        }
        // A string may change, and any class may have an `==` of its own.
        _ if member.class() == literal.class() && !literal.is_perishable() => (literal, member),
        _ => (member, member),
    })
}

/// `subject < limit` and the like.
fn by_comparison(subject: Type, operator: &str, limit: i64) -> Split {
    // The least value on the upper side.
    let Some(pivot) =
        (if matches!(operator, "<" | ">=") { Some(limit) } else { limit.checked_add(1) })
            .filter(|&pivot| pivot > i64::MIN)
    else {
        return Split::undecided(subject);
    };
    let split = Split::by(subject, |member| {
        if member.class() != Some(name!("Integer")) {
            return (member, member);
        }
        let (min, max) = member.integer_bounds();
        let lower = Type::integer_range(min, Some(max.map_or(pivot - 1, |max| max.min(pivot - 1))));
        (lower, Type::integer_range(min.max(Some(pivot)), max))
    });
    if operator.starts_with('<') { split } else { split.negated() }
}
