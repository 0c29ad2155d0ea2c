//! Branches, loops and jumps.

use rigor_ruby_index::is_environment_test;
use rigor_ruby_syntax::{Expr, ExprId, Jump, LocalRange, When};
use rigor_ruby_types::Type;

use super::env::Env;
use super::exits::{Exit, Frame};
use super::state::Inference;

/// Passes over a loop after which whatever still changes is unknown.
const PATIENT_PASSES: usize = 3;
/// Nested loops multiply their passes. Past this many steps for each expression of the body, a
/// loop is read once, knowing nothing of the locals.
const STEPS_PER_EXPR: usize = 64;

pub(super) const NO_LOCALS: LocalRange = LocalRange { start: 0, end: 0 };

impl Inference<'_> {
    /// Goes on from where the paths of `exit` meet the current one, which has `value`.
    pub(super) fn rejoin(&mut self, value: Type, exit: Exit) -> Type {
        let value = if self.env.live { value } else { Type::BOT };
        self.env.merge(exit.env);
        value.join(exit.value)
    }

    /// Goes on from where the paths of `exit` meet.
    pub(super) fn resume(&mut self, exit: Exit) -> Type {
        self.env = exit.env;
        exit.value
    }

    /// Runs code that some runs skip, if `sometimes`, and keeps track of what is certain after it.
    pub(super) fn branching<T>(&mut self, sometimes: bool, run: impl FnOnce(&mut Self) -> T) -> T {
        let (certain, exits) = (self.certain, self.exits);
        self.certain &= !sometimes;
        let result = run(self);
        self.certain = certain && exits == self.exits;
        result
    }

    /// Runs code that may or may not run.
    pub(super) fn maybe<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let skipped = self.env.clone();
        let result = self.branching(true, run);
        self.env.merge(skipped);
        result
    }

    /// The current path ends here.
    pub(super) fn halt(&mut self) {
        self.exits += usize::from(self.env.live);
        self.env.live = false;
    }

    /// Runs one branch from `env`, and adds its end to `ends`.
    pub(super) fn arm(&mut self, env: Env, body: Option<ExprId>, ends: &mut Exit) {
        self.env = env;
        let value = body.map_or(Type::NIL, |body| self.peek(body));
        ends.add(value, std::mem::take(&mut self.env));
    }

    pub(super) fn conditional(
        &mut self,
        id: ExprId,
        condition: ExprId,
        then: Option<ExprId>,
        otherwise: Option<ExprId>,
    ) -> Type {
        let is_unused = self.unused == Some(id);
        self.note_test(condition, id);
        let fork = self.fork(condition);
        let mut ends = Exit::none();
        let contested = fork.then.live && fork.otherwise.live;
        for (env, body) in [(fork.then, then), (fork.otherwise, otherwise)] {
            body.filter(|_| is_unused).inspect(|&body| self.mark_unused(body));
            self.branching(contested, |this| this.arm(env, body, &mut ends));
        }
        // An `elsif` with no `else` usually names the last case that can occur.
        let ends_in_elsif = otherwise.is_some_and(|rest| {
            matches!(self.body[rest], Expr::If { otherwise: None, then: Some(_), .. })
        });
        let is_explicit = then.is_some_and(|then| self.type_of(then).contains(Type::NIL));
        let value = self.resume(ends);
        if ends_in_elsif && !is_explicit && value != Type::NIL { value.excuse_nil() } else { value }
    }

    /// `a && b` or `a || b`, for its value.
    pub(super) fn logical(&mut self, id: ExprId) -> Type {
        let fork = self.fork(id);
        self.env = fork.then;
        self.env.merge(fork.otherwise);
        fork.value
    }

    pub(super) fn case(
        &mut self,
        subject: Option<ExprId>,
        clauses: &[When],
        otherwise: Option<ExprId>,
    ) -> Type {
        let mut remaining = subject.map(|subject| self.peek(subject));
        let mut ends = Exit::none();
        let environment_test = subject.filter(|&subject| is_environment_test(self.body, subject));
        let outer_test = self.env.environment_test;
        self.env.environment_test =
            outer_test.or(environment_test.map(|environment_test| (environment_test, true)));
        let mut contested = false;
        for clause in clauses {
            let mut matched = Exit::none();
            for &test in &self.body[clause.tests] {
                let fork = self.branching(contested, |this| match (subject, &mut remaining) {
                    (Some(subject), Some(remaining)) => this.fork_on_case(subject, remaining, test),
                    _ => this.fork(test),
                });
                contested |= fork.then.live && fork.otherwise.live;
                matched.add(Type::NIL, fork.then);
                self.env = fork.otherwise;
            }
            let unmatched = std::mem::take(&mut self.env);
            self.branching(contested, |this| this.arm(matched.env, Some(clause.body), &mut ends));
            self.env = unmatched;
        }
        let unmatched = std::mem::take(&mut self.env);
        if otherwise.is_some() {
            self.branching(contested, |this| this.arm(unmatched, otherwise, &mut ends));
        } else {
            // Symbols and classes come in fixed sets, which a `case` usually lists. Numbers and text do not.
            let is_unbounded = remaining.is_some_and(|rest| {
                rest.known().without_nil().members().any(|member| {
                    member == Type::INTEGER || member == Type::STRING || member == Type::FLOAT
                })
            });
            let value = if is_unbounded || clauses.len() == 1 || !ends.is_reached() {
                Type::NIL
            } else {
                Type::EXCUSED_NIL
            };
            self.leave_unmatched(value, unmatched, &mut ends);
        }
        let value = self.resume(ends);
        if environment_test.is_some() {
            self.env.environment_test = outer_test;
        }
        value
    }

    /// A `case` that sets variables in each clause usually lists all that can occur.
    fn leave_unmatched(&mut self, value: Type, mut unmatched: Env, ends: &mut Exit) {
        if ends.env.live {
            unmatched.update_locals(
                |local, ty| if ends.env.local(local) == ty { ty } else { ty.excuse_nil() },
            );
        }
        ends.add(value, unmatched);
    }

    /// Runs `pass` until the locals at its start hold all that they do at its end, and leaves them so.
    pub(super) fn repeat<T>(
        &mut self,
        inner: LocalRange,
        mut pass: impl FnMut(&mut Self) -> T,
    ) -> T {
        self.env.forget_refinements();
        if self.steps > STEPS_PER_EXPR * self.body.len() {
            self.env.update_locals(|_, _| Type::DYNAMIC);
        }
        let (findings, calls, mut passes) = (self.findings.len(), self.calls.len(), 0);
        let (tests, assignments) = (self.tests.len(), self.assignments.len());
        loop {
            let mut start = self.env.clone();
            let result = self.branching(true, &mut pass);
            passes += 1;
            let again = self.env.live && start.absorb(&self.env, inner, passes >= PATIENT_PASSES);
            if again && passes >= 2 * PATIENT_PASSES {
                start.update_locals(|_, _| Type::DYNAMIC);
            }
            self.env = start;
            if !again {
                return result;
            }
            self.findings.truncate(findings);
            self.calls.truncate(calls);
            self.tests.truncate(tests);
            self.assignments.truncate(assignments);
        }
    }

    /// Runs the body of a loop or block. The current path afterwards is where the next iteration
    /// starts; the result is the iteration's value, and the paths that `break`.
    pub(super) fn iterate(
        &mut self,
        lambda: bool,
        run: impl FnOnce(&mut Self) -> Type,
    ) -> (Type, Exit) {
        self.frames.push(Frame { lambda, breaks: Exit::none(), nexts: Exit::none() });
        let value = run(self);
        let frame = self.frames.pop().expect("each frame is popped by the call that pushed it");
        (self.rejoin(value, frame.nexts), frame.breaks)
    }

    pub(super) fn while_loop(
        &mut self,
        condition: ExprId,
        body: ExprId,
        until: bool,
        body_first: bool,
    ) -> Type {
        let before = self.env.clone();
        let mut exit = self.repeat(NO_LOCALS, |this| {
            let mut done = Env::default();
            let mut test = |this: &mut Self| {
                let fork = this.fork(condition);
                (this.env, done) =
                    if until { (fork.otherwise, fork.then) } else { (fork.then, fork.otherwise) };
            };
            if !body_first {
                test(this);
            }
            this.mark_unused(body);
            let (_, mut exit) = this.iterate(false, |this| this.peek(body));
            if body_first {
                test(this);
            }
            exit.add(Type::EXCUSED_NIL, done);
            exit
        });
        exit.excuse_replaced_nils(&before);
        self.resume(exit)
    }

    pub(super) fn for_loop(&mut self, target: ExprId, collection: ExprId, body: ExprId) -> Type {
        let items = self.eval(collection).loosen_parts();
        let element = items.map(|member| match member.class().map(|class| class.as_str()) {
            Some("Array" | "Range" | "Set") => member.argument(0).excuse_nil().or_dynamic(),
            Some("NilClass") => Type::BOT,
            _ => Type::DYNAMIC,
        });
        let breaks = self.repeat(NO_LOCALS, |this| {
            this.assign(target, element.or_dynamic());
            this.iterate(false, |this| this.peek(body)).1
        });
        self.rejoin(items.loosen(), breaks)
    }

    pub(super) fn jump(&mut self, kind: Jump, value: Option<ExprId>) -> Type {
        let value = value.map_or(Type::NIL, |value| self.eval(value));
        let lambda = self.frames.iter().rposition(|frame| frame.lambda);
        let innermost = self.frames.len().checked_sub(1);
        match (kind, innermost, lambda) {
            (Jump::Return, _, None) if self.env.live => self.returns = self.returns.join(value),
            (Jump::Return, _, Some(at)) | (Jump::Next, Some(at), _) => {
                self.frames[at].nexts.add(value, self.env.clone())
            }
            (Jump::Redo, Some(at), _) => self.frames[at].nexts.add(Type::BOT, self.env.clone()),
            (Jump::Break, Some(at), _) if lambda == Some(at) => {
                self.frames[at].nexts.add(value, self.env.clone())
            }
            (Jump::Break, Some(at), _) => self.frames[at].breaks.add(value, self.env.clone()),
            _ => {}
        }
        self.halt();
        Type::BOT
    }

    /// Whether callers probably know when this method returns nil. With a block, that depends on
    /// the block; and if we cannot tell what else it returns, we cannot tell when, short of a search.
    pub(super) fn excuses_nil(&self, returns: Type) -> bool {
        let calls = |names: &[&str]| {
            self.body.exprs().any(
                |(_, expr)| matches!(expr, Expr::Call(call) if names.contains(&call.name.as_str())),
            )
        };
        calls(&["block_given?"]) || returns.is_dynamic() && !calls(&["find", "detect"])
    }

    /// Whether the body only raises because subclasses are meant to replace it.
    pub(super) fn is_abstract(&self) -> bool {
        self.body.exprs().any(|(_, expr)| match expr {
            Expr::Constant { name, .. } => ["NotImplemented", "Abstract", "NoMethod"]
                .iter()
                .any(|word| name.as_str().contains(word)),
            Expr::String(text) => {
                let text = text.to_ascii_lowercase();
                ["implement", "subclass", "abstract", "overrid", "redefine"]
                    .iter()
                    .any(|word| text.contains(word))
            }
            _ => false,
        })
    }
}
