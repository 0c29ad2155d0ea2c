//! The type of each kind of expression.

use rigor_ruby_syntax::{Expr, ExprId, ExprList, HashEntry, OpaqueClass, TextKind, Variable, name};
use rigor_ruby_types::{Bound, Data, MAX_ITEMS, Type};
use smallvec::SmallVec;

use super::state::Inference;
use crate::raised::Raised;

impl Inference<'_> {
    /// The type of an expression whose value goes somewhere that we do not follow.
    pub(super) fn eval(&mut self, id: ExprId) -> Type {
        let ty = self.peek(id);
        self.escape(id, ty);
        ty
    }

    /// The type of an expression whose value is only looked at.
    pub(super) fn peek(&mut self, id: ExprId) -> Type {
        self.steps += 1;
        let ty = self.compute(id);
        self.record(id, ty)
    }

    /// The type of an expression whose value is kept, and may still be changed under another name.
    pub(super) fn keep(&mut self, id: ExprId) -> Type {
        let ty = self.eval(id);
        self.as_kept(id, ty)
    }

    pub(super) fn record(&mut self, id: ExprId, ty: Type) -> Type {
        self.types[id.index()] = ty;
        ty
    }

    pub(super) fn type_of(&self, id: ExprId) -> Type {
        self.types[id.index()]
    }

    fn compute(&mut self, id: ExprId) -> Type {
        let body = self.body;
        match &body[id] {
            Expr::Nil => Type::NIL,
            Expr::Bool(value) => Type::bool(*value),
            Expr::Integer(value) => value.map_or(Type::INTEGER, Type::integer),
            Expr::Float(value) => Type::float(*value),
            Expr::Opaque(class) => opaque(*class),
            Expr::String(text) => Type::string(text, self.file.syntax.frozen_string_literal),
            Expr::Symbol(name) => Type::symbol(*name),
            Expr::Regexp(_) => Type::REGEXP,
            Expr::Interpolated { kind, parts } => self.interpolated(*kind, *parts),
            Expr::Array(items) => self.array(*items),
            Expr::Hash { entries, .. } => self.hash(entries),
            Expr::Range { start, end, .. } => {
                let ends =
                    Type::union([start, end].into_iter().flatten().map(|&end| self.peek(end)));
                Type::generic(
                    name!("Range"),
                    [ends.without_nil().widen().or_dynamic()],
                    Bound::Exact,
                )
            }
            Expr::Splat(value) => Type::array(self.peek(*value).splatted()),
            Expr::SelfRef => self.this,
            Expr::Variable(variable) => {
                if let Variable::Class(name) = *variable {
                    self.check_class_variable(id, name);
                }
                self.variable(*variable)
            }
            Expr::MatchGroup(_) => Type::STRING.join(Type::EXCUSED_NIL),
            Expr::Constant { scope, name } => self.constant(id, *scope, *name),
            Expr::Assign { target, value } => {
                self.assignments.push(id);
                self.assignment(*target, *value)
            }
            Expr::OpAssign { target, op, value } => {
                self.assignments.push(id);
                self.op_assignment(id, *target, *op, *value)
            }
            Expr::Call(call) => self.call(id, call),
            Expr::Super { args, block } => self.call_super(id, *args, *block),
            Expr::Yield(args) => self.call_yield(*args),
            Expr::Block { .. } => self.closure(id, true),
            Expr::BlockPass(value) => self.peek(*value),
            Expr::Sequence(list) => self.sequence(id, *list),
            Expr::And(..) | Expr::Or(..) => self.logical(id),
            Expr::If { condition, then, otherwise } => {
                self.conditional(id, *condition, *then, *otherwise)
            }
            Expr::Case { subject, clauses, otherwise } => {
                let tests =
                    clauses.iter().flat_map(|it| &body[it.tests]).filter(|_| subject.is_none());
                subject.iter().chain(tests).for_each(|&test| self.note_test(test, id));
                self.case(*subject, clauses, *otherwise)
            }
            Expr::Match { subject, clauses, otherwise } => {
                self.note_test(*subject, id);
                self.case_in(*subject, clauses, *otherwise)
            }
            Expr::NamedCaptures { call, targets } => {
                let ty = self.peek(*call);
                body[*targets]
                    .iter()
                    .for_each(|&target| self.assign(target, Type::STRING.join(Type::EXCUSED_NIL)));
                ty
            }
            Expr::HiddenCondition(parts) => {
                self.maybe(|this| body[*parts].iter().for_each(|&part| _ = this.peek(part)));
                Type::DYNAMIC
            }
            Expr::While { condition, body, until, body_first } => {
                self.note_test(*condition, id);
                self.while_loop(*condition, *body, *until, *body_first)
            }
            Expr::For { target, collection, body } => self.for_loop(*target, *collection, *body),
            Expr::Begin(begin) => self.begin(begin),
            Expr::Jump { kind, value } => self.jump(*kind, *value),
            Expr::Defined(tested) => {
                let (env, expected) =
                    (self.env.clone(), std::mem::replace(&mut self.expected, Raised::ALL));
                self.peek(*tested);
                (self.env, self.expected) = (env, expected);
                Type::STRING.join(Type::EXCUSED_NIL)
            }
            Expr::Def { receiver, name, .. } => {
                receiver.inspect(|&receiver| self.customize(receiver));
                Type::symbol(*name)
            }
            Expr::Class { path, superclass, .. } => {
                superclass.inspect(|&superclass| _ = self.peek(superclass));
                self.declaration(*path)
            }
            Expr::Module { path, .. } => self.declaration(*path),
            Expr::SingletonClass { target, .. } => {
                self.customize(*target);
                Type::DYNAMIC
            }
            Expr::Alias { .. } | Expr::Undef(_) => {
                for name in body.children(id) {
                    self.peek(name);
                }
                Type::NIL
            }
            Expr::Destructure { .. } | Expr::Pattern(_) | Expr::Missing => Type::DYNAMIC,
        }
    }

    fn sequence(&mut self, id: ExprId, list: ExprList) -> Type {
        let Some((&last, others)) = self.body[list].split_last() else { return Type::NIL };
        let is_unused = self.unused == Some(id);
        for &statement in others {
            self.mark_unused(statement);
            self.peek(statement);
        }
        if is_unused {
            self.mark_unused(last);
        }
        self.peek(last)
    }

    /// The value of the next expression, `id`, is thrown away. Were it read all the same, the body
    /// would be inferred again whenever more is known of it.
    pub(super) fn mark_unused(&mut self, id: ExprId) {
        self.unused = self.facts_only.then_some(id);
    }

    /// The class of a literal in a table that is too long for its values to be kept.
    fn class_in_table(&mut self, id: ExprId, table_length: usize) -> Option<Type> {
        let class = match self.body[id] {
            _ if !self.facts_only || table_length <= MAX_ITEMS => return None,
            Expr::String(_) => Type::STRING,
            Expr::Integer(_) => Type::INTEGER,
            Expr::Symbol(_) => Type::SYMBOL,
            _ => return None,
        };
        self.steps += 1;
        Some(self.record(id, class))
    }

    /// The name after `class` or `module`, which needs no check: the keyword makes it exist.
    fn declaration(&mut self, path: ExprId) -> Type {
        let expected = std::mem::replace(&mut self.expected, Raised::ALL);
        self.peek(path);
        self.expected = expected;
        self.env.forget_refinements();
        Type::DYNAMIC
    }

    fn interpolated(&mut self, kind: TextKind, parts: ExprList) -> Type {
        let (mut text, mut non_empty) = (Some(String::new()), false);
        for &part in &self.body[parts] {
            if let (Expr::String(written), true) = (&self.body[part], self.facts_only) {
                self.steps += 1;
                non_empty |= !written.is_empty();
                text.iter_mut().for_each(|text| text.push_str(written));
                continue;
            }
            let ty = self.peek(part);
            non_empty |= ty.is_non_empty_string();
            text = text.and_then(|mut text| {
                match ty.data() {
                    Data::String { text: part, .. } | Data::Symbol(part) => {
                        text.push_str(part.as_str())
                    }
                    Data::Integer(value) => text.push_str(&value.to_string()),
                    _ => return None,
                }
                Some(text)
            });
        }
        match (kind, text) {
            (TextKind::String, Some(text)) => Type::string(&text, false),
            (TextKind::String, None) if non_empty => Type::NON_EMPTY_STRING,
            (TextKind::String | TextKind::Command, _) => Type::STRING,
            (TextKind::Symbol, _) => Type::SYMBOL,
            (TextKind::Regexp, _) => Type::REGEXP,
        }
    }

    fn array(&mut self, items: ExprList) -> Type {
        let mut types: SmallVec<[Type; 8]> = SmallVec::new();
        let mut exact = true;
        let is_splat = |&item: &ExprId| matches!(self.body[item], Expr::Splat(_));
        let length = if self.body[items].iter().any(is_splat) { 0 } else { self.body[items].len() };
        for &item in &self.body[items] {
            let Expr::Splat(value) = self.body[item] else {
                types.push(self.class_in_table(item, length).unwrap_or_else(|| self.keep(item)));
                continue;
            };
            let value = self.spread(item, value);
            match value.data() {
                Data::Tuple { items, .. } => types.extend(items.iter().copied()),
                _ => {
                    exact = false;
                    types.push(value.splatted());
                }
            }
        }
        if exact { Type::tuple(types) } else { Type::array(Type::union(types).widen()) }
    }

    /// The operand of a splat, whose elements go on while it stays behind.
    pub(super) fn spread(&mut self, splat: ExprId, value: ExprId) -> Type {
        let ty = self.peek(value);
        self.record(splat, Type::array(ty.splatted()));
        self.escape_parts(value);
        ty.loosen_parts()
    }

    fn hash_value(&mut self, key: Type, value: ExprId) -> Type {
        let (keywords, this) = std::mem::replace(&mut self.option_self, (&[], Type::DYNAMIC));
        let is_run = key.as_name().is_some_and(|key| keywords.contains(&key.as_str()));
        let outer = std::mem::replace(&mut self.closure_self, is_run.then_some(this));
        let ty = self.keep(value);
        (self.closure_self, self.option_self) = (outer, (keywords, this));
        ty
    }

    pub(super) fn hash(&mut self, entries: &[HashEntry]) -> Type {
        let mut pairs: SmallVec<[(Type, Type); 8]> = SmallVec::new();
        let length = entries.iter().filter(|entry| entry.key.is_some()).count();
        for entry in entries {
            if let Some(key) = entry.key {
                let key = self.class_in_table(key, length).unwrap_or_else(|| self.peek(key));
                let value = self
                    .class_in_table(entry.value, length)
                    .unwrap_or_else(|| self.hash_value(key, entry.value));
                pairs.push((key, value));
                continue;
            }
            let other = self.peek(entry.value).loosen_parts();
            self.escape_parts(entry.value);
            match other.data() {
                Data::Shape { entries, .. } => pairs.extend(entries.iter().copied()),
                _ => pairs.push((Type::DYNAMIC, Type::DYNAMIC)),
            }
        }
        Type::shape(&pairs)
    }
}

fn opaque(class: OpaqueClass) -> Type {
    let class = match class {
        OpaqueClass::Rational => name!("Rational"),
        OpaqueClass::Complex => name!("Complex"),
        OpaqueClass::String => name!("String"),
        OpaqueClass::Encoding => name!("Encoding"),
    };
    Type::instance(class, Bound::Exact)
}
