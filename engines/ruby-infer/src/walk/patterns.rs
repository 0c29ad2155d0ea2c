//! `case ... in`.

use rigor_ruby_index::{Callable, Owner};
use rigor_ruby_syntax::{Expr, ExprId, In, Name, Pattern, name};
use rigor_ruby_types::{Bound, Data, Type};

use super::collections::item;
use super::exits::Exit;
use super::narrow::{Fork, Split};
use super::state::Inference;
use crate::finding::Problem;
use crate::raised::Raised;

impl Inference<'_> {
    pub(super) fn case_in(
        &mut self,
        subject: ExprId,
        clauses: &[In],
        otherwise: Option<ExprId>,
    ) -> Type {
        let mut remaining = self.eval(subject);
        let (mut ends, given) = (Exit::none(), remaining);
        let (mut contested, mut may_match, was_live) = (false, false, self.env.live);
        for (position, clause) in clauses.iter().enumerate() {
            let fork = self.fork_on_clause(subject, &mut remaining, clause);
            // With no `else`, what the last clause does not take raises.
            let is_last_way = otherwise.is_none() && position + 1 == clauses.len();
            may_match |= fork.then.live;
            contested |= fork.then.live && fork.otherwise.live && !is_last_way;
            self.branching(contested, |this| this.arm(fork.then, Some(clause.body), &mut ends));
            self.env = fork.otherwise;
        }
        if otherwise.is_none()
            && was_live
            && !may_match
            && given.known() == given
            && !given.is_nil()
        {
            self.report(Raised::NO_MATCH, self.body.span(subject), given, || {
                Problem::NoMatch(given)
            });
        }
        if otherwise.is_some() {
            let unmatched = std::mem::take(&mut self.env);
            self.branching(contested, |this| this.arm(unmatched, otherwise, &mut ends));
        }
        self.resume(ends)
    }

    pub(super) fn fork_on_clause(
        &mut self,
        subject: ExprId,
        remaining: &mut Type,
        clause: &In,
    ) -> Fork {
        let (before, unbound) = (*remaining, self.env.clone());
        let split = self.pattern(clause.pattern, before);
        let mut fork = self.fork_on_split(
            subject,
            remaining,
            Split { pass: split.pass.loosen(), fail: split.fail.loosen() },
        );
        // A failed match may have bound some of its variables.
        fork.otherwise.update_locals(|local, ty| {
            if unbound.local(local) == Type::NIL {
                ty.join(Type::NIL).excuse_nil()
            } else {
                ty.join(unbound.local(local))
            }
        });
        let Some((guard, wanted)) = clause.guard else { return fork };
        *remaining = before;
        self.env = fork.then;
        let tested = self.branching(true, |this| this.fork(guard));
        let (then, refused) =
            if wanted { (tested.then, tested.otherwise) } else { (tested.otherwise, tested.then) };
        fork.otherwise.merge(refused);
        Fork { value: Type::BOOL, then, otherwise: fork.otherwise }
    }

    /// Binds the pattern's variables, and divides `subject` by whether it matches.
    fn pattern(&mut self, id: ExprId, subject: Type) -> Split {
        let body = self.body;
        let Expr::Pattern(pattern) = &body[id] else {
            let value = self.peek(id);
            return self.by_case_equality(subject, value);
        };
        let split = match &**pattern {
            Pattern::Bind(local) => {
                self.set_local(*local, subject.loosen().or_dynamic());
                Split { pass: subject, fail: Type::BOT }
            }
            Pattern::Capture { pattern, target } => {
                let split = self.pattern(*pattern, subject);
                self.pattern(*target, split.pass);
                split
            }
            Pattern::Either(left, right) => {
                let first = self.pattern(*left, subject);
                let second = self.pattern(*right, first.fail);
                Split { pass: first.pass.join(second.pass), fail: second.fail }
            }
            Pattern::Array { class, before, rest, after } => {
                let (before, after) = (&body[*before], &body[*after]);
                let count = before.len() + after.len();
                let candidates = self
                    .deconstructible(*class, subject, name!("deconstruct"))
                    .filter(|member| match member.data() {
                        Data::Tuple { items, .. } => {
                            items.len() == count || rest.is_some() && items.len() > count
                        }
                        _ => true,
                    });
                let positions = (0..).zip(before).chain((-(after.len() as i64)..).zip(after));
                let parts: Vec<_> = positions
                    .map(|(at, &part)| (part, candidates.map(|member| element(member, at))))
                    .collect();
                rest.flatten()
                    .inspect(|&rest| _ = self.pattern(rest, Type::array(elements(candidates))));
                self.by_parts(subject, candidates, &parts)
            }
            Pattern::Find { class, left, middle, right } => {
                let candidates = self.deconstructible(*class, subject, name!("deconstruct"));
                for &rest in left.iter().chain(right) {
                    self.pattern(rest, Type::array(elements(candidates)));
                }
                let parts: Vec<_> =
                    body[*middle].iter().map(|&part| (part, elements(candidates))).collect();
                Split { fail: subject, ..self.by_parts(subject, candidates, &parts) }
            }
            Pattern::Hash { class, entries, rest } => {
                let candidates = self
                    .deconstructible(*class, subject, name!("deconstruct_keys"))
                    .filter(|member| match member.data() {
                        Data::Shape { entries: held, .. } => entries
                            .iter()
                            .all(|(key, _)| held.iter().any(|held| held.0 == Type::symbol(*key))),
                        _ => true,
                    });
                let parts: Vec<_> = entries
                    .iter()
                    .map(|&(key, part)| (part, candidates.map(|member| self.field(member, key))))
                    .collect();
                rest.inspect(|&rest| {
                    _ = self.pattern(rest, Type::hash(Type::SYMBOL, Type::DYNAMIC))
                });
                self.by_parts(subject, candidates, &parts)
            }
        };
        self.record(id, split.pass.or_dynamic());
        split
    }

    fn by_parts(&mut self, subject: Type, candidates: Type, parts: &[(ExprId, Type)]) -> Split {
        let mut possible = true;
        for &(part, ty) in parts {
            possible &= self.pattern(part, ty.excuse_nil().or_dynamic()).pass != Type::BOT;
        }
        Split { pass: if possible { candidates } else { Type::BOT }, fail: subject }
    }

    /// The members of `subject` that are of `class` and can be taken apart by `method`.
    fn deconstructible(&mut self, class: Option<ExprId>, subject: Type, method: Name) -> Type {
        let subject = match class {
            Some(class) => self.pattern(class, subject).pass,
            None => subject,
        };
        subject.filter(|member| {
            Owner::of(member).is_none_or(|owner| {
                !self.index.dispatch(owner, member.bound() == Bound::Exact, method).is_missing()
            })
        })
    }

    fn field(&mut self, member: Type, key: Name) -> Type {
        match member.data() {
            Data::Shape { entries, .. } => entries
                .iter()
                .find(|entry| entry.0 == Type::symbol(key))
                .map_or(Type::BOT, |entry| entry.1),
            Data::Instance { class, .. } if *class == name!("Hash") => member.argument(1),
            Data::Instance { class, bound, .. } => {
                let owner = Owner::instance(*class);
                let [reader, keys] = [key, name!("deconstruct_keys")]
                    .map(|name| self.index.dispatch(owner, *bound == Bound::Exact, name));
                let is_record = matches!(&*reader.methods, [only] if only.callable == Callable::Reader(key))
                    && keys
                        .methods
                        .iter()
                        .all(|method| matches!(method.callable, Callable::Builtin(_)));
                if is_record { self.instance_variable_of(owner, key) } else { Type::DYNAMIC }
            }
            _ => unknown_part(member),
        }
    }
}

/// The element at a position, which counts from the end if it is negative.
fn element(member: Type, position: i64) -> Type {
    match member.data() {
        Data::Tuple { items, .. } => item(items, position).unwrap_or(Type::BOT),
        _ => elements(member),
    }
}

fn elements(ty: Type) -> Type {
    ty.map(|member| {
        if member.class() == Some(name!("Array")) {
            member.argument(0)
        } else {
            unknown_part(member)
        }
    })
}

fn unknown_part(member: Type) -> Type {
    if member == Type::UNSEEN { member } else { Type::DYNAMIC }
}
