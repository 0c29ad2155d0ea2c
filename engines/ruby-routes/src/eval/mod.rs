//! Follows Ruby as far as literals decide it.

mod blocks;
mod calls;
mod core_methods;
mod drawing;
mod loading;

use rigor_ruby_syntax::{
    AssignOp, Expr, ExprId, ExprList, HashEntry, LocalId, Name, TextKind, Variable, When,
};

use crate::definitions::Code;
use crate::frame::Frame;
use crate::pattern::HOLE;
use crate::reader::Reader;
use crate::syntax::constant_path;
use crate::value::{Closure, Hash, Value, join};

/// What becomes of an expression's value. An unknown method is a macro only as a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    Statement,
    Value,
}

impl Reader<'_> {
    /// Runs a body whose parameters are unknown.
    pub(crate) fn run(&mut self, code: Code) {
        let frame = self.open_frame(code, Value::Nil);
        self.until_jump(
            |_| true,
            |this| this.evaluate(frame, this.body(code).root, Use::Statement),
        );
    }

    /// The value of an expression, with nothing known of the variables around it.
    pub(crate) fn evaluate_alone(&mut self, code: Code, id: ExprId) -> Value {
        let frame = self.open_frame(code, Value::Unknown);
        self.value(frame, id)
    }

    /// Does one step of work, if the budget allows.
    pub(crate) fn step<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if !self.budget.enter() {
            self.doubt(HOLE);
            return None;
        }
        let result = work(self);
        self.budget.leave();
        Some(result)
    }

    fn open_frame(&mut self, code: Code, block: Value) -> usize {
        self.frames.push(Frame { code, locals: vec![None; self.body(code).locals.len()], block });
        self.frames.len() - 1
    }

    fn value(&mut self, frame: usize, id: ExprId) -> Value {
        self.evaluate(frame, id, Use::Value)
    }

    fn evaluate(&mut self, frame: usize, id: ExprId, usage: Use) -> Value {
        self.step(|this| this.expression(frame, id, usage).bounded()).unwrap_or(Value::Unknown)
    }

    fn expression(&mut self, frame: usize, id: ExprId, usage: Use) -> Value {
        let code = self.frames[frame].code;
        let body = self.body(code);
        match body[id] {
            Expr::Nil => Value::Nil,
            Expr::Bool(value) => Value::Bool(value),
            Expr::Integer(Some(value)) => Value::Integer(value),
            Expr::String(ref text) => Value::String(text.to_string()),
            Expr::Symbol(name) => Value::Symbol(name.to_string()),
            Expr::Regexp(_) => Value::Regexp,
            Expr::Interpolated { kind, parts } => self.interpolated(frame, kind, parts),
            Expr::Array(items) => Value::List(self.values(frame, items)),
            Expr::Hash { ref entries, .. } => Value::Hash(self.hash(frame, entries)),
            Expr::SelfRef => Value::Mapper(Hash::default()),
            Expr::Variable(Variable::Local(local)) => self.local(frame, local),
            Expr::Constant { name, .. } => self.constant(constant_path(body, id), name),
            Expr::Block { .. } => Value::Block(Closure { frame, block: id }),
            Expr::BlockPass(block) => self.value(frame, block),
            Expr::Assign { target, value } => {
                let value = self.value(frame, value);
                self.assign(frame, target, value.clone());
                value
            }
            Expr::OpAssign { target, op, value } => self.update(frame, target, op, value),
            Expr::Call(ref call) => self.call(frame, call, usage),
            Expr::Yield(arguments) => {
                let (block, values) =
                    (self.frames[frame].block.clone(), self.values(frame, arguments));
                self.call_block(&block, values, usage)
            }
            Expr::Sequence(statements) => self.sequence(frame, &body[statements], usage),
            Expr::If { condition, then, otherwise } => {
                let truth = self.value(frame, condition).truth();
                self.branch(frame, truth, then, usage, |this| {
                    this.optional(frame, otherwise, usage)
                })
            }
            Expr::And(left, right) => {
                let left = self.value(frame, left);
                self.branch(frame, left.truth(), Some(right), usage, |_| left)
            }
            Expr::Or(left, right) => {
                let left = self.value(frame, left);
                self.branch(frame, left.truth().map(|truth| !truth), Some(right), usage, |_| left)
            }
            Expr::Case { subject, ref clauses, otherwise } => {
                let subject = subject.map_or(Value::Unknown, |subject| self.value(frame, subject));
                self.case(frame, &subject, clauses, otherwise, usage)
            }
            Expr::For { target, collection, body } => {
                let collection = self.value(frame, collection);
                self.for_each(&collection, |this, item| {
                    this.assign(frame, target, item);
                    this.evaluate(frame, body, Use::Statement)
                });
                Value::Unknown
            }
            Expr::While { body: statements, .. } => {
                self.forget_assigned(frame, statements);
                self.maybe(|this| this.evaluate(frame, statements, Use::Statement));
                Value::Unknown
            }
            Expr::Begin(ref begin) => {
                self.evaluate(frame, begin.body, usage);
                let handlers = begin.rescues.iter().map(|rescue| rescue.body);
                self.any_of(frame, handlers.chain(begin.otherwise).chain(begin.ensure), usage)
            }
            Expr::Match { ref clauses, otherwise, .. } => {
                self.any_of(frame, clauses.iter().map(|it| it.body).chain(otherwise), usage)
            }
            Expr::Jump { kind, value } => {
                self.jump = Some((kind, self.optional(frame, value, usage)));
                Value::Nil
            }
            Expr::Def { name, body, .. } => {
                self.macros.insert(name, Code { body, ..code });
                Value::Unknown
            }
            Expr::Super { .. } if usage == Use::Statement => {
                self.doubt_scope();
                Value::Unknown
            }
            _ => Value::Unknown,
        }
    }

    fn optional(&mut self, frame: usize, id: Option<ExprId>, usage: Use) -> Value {
        id.map_or(Value::Nil, |id| self.evaluate(frame, id, usage))
    }

    fn values(&mut self, frame: usize, list: ExprList) -> Vec<Value> {
        let body = self.body(self.frames[frame].code);
        let mut values = Vec::new();
        for &id in &body[list] {
            match body[id] {
                Expr::Splat(list) => values.extend_from_slice(self.value(frame, list).items()),
                _ => values.push(self.value(frame, id)),
            }
        }
        values
    }

    fn interpolated(&mut self, frame: usize, kind: TextKind, parts: ExprList) -> Value {
        let text = join(&self.values(frame, parts), "");
        match kind {
            TextKind::String => Value::String(text),
            TextKind::Symbol => Value::Symbol(text),
            TextKind::Regexp => Value::Regexp,
            TextKind::Command => Value::Unknown,
        }
    }

    fn hash(&mut self, frame: usize, entries: &[HashEntry]) -> Hash {
        let mut hash = Hash::default();
        for entry in entries {
            match (entry.key.map(|key| self.value(frame, key)), self.value(frame, entry.value)) {
                (Some(key), value) => hash.insert(key, value),
                (None, more) => hash.merge(more.hash()),
            }
        }
        hash
    }

    fn constant(&mut self, path: Option<String>, name: Name) -> Value {
        let Some(path) = path else { return Value::Unknown };
        match self.definitions.constant(&path, name) {
            Some((code, value)) => self.evaluate_alone(code, value),
            None => Value::Constant(path),
        }
    }

    fn sequence(&mut self, frame: usize, statements: &[ExprId], usage: Use) -> Value {
        let Some((&last, others)) = statements.split_last() else { return Value::Nil };
        for &statement in others {
            self.evaluate(frame, statement, Use::Statement);
            if self.jump.is_some() {
                return Value::Nil;
            }
        }
        self.evaluate(frame, last, usage)
    }

    fn branch(
        &mut self,
        frame: usize,
        truth: Option<bool>,
        then: Option<ExprId>,
        usage: Use,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        match truth {
            Some(true) => self.optional(frame, then, usage),
            Some(false) => otherwise(self),
            None => {
                let one = self.maybe(|this| this.optional(frame, then, usage));
                if one == self.maybe(otherwise) { one } else { Value::Unknown }
            }
        }
    }

    fn case(
        &mut self,
        frame: usize,
        subject: &Value,
        clauses: &[When],
        otherwise: Option<ExprId>,
        usage: Use,
    ) -> Value {
        for (index, clause) in clauses.iter().enumerate() {
            let tests = self.values(frame, clause.tests);
            if !subject.is_exact() || !tests.iter().all(Value::is_exact) {
                let open = clauses[index..].iter().map(|clause| clause.body);
                return self.any_of(frame, open.chain(otherwise), usage);
            } else if tests.contains(subject) {
                return self.evaluate(frame, clause.body, usage);
            }
        }
        self.optional(frame, otherwise, usage)
    }

    fn any_of(
        &mut self,
        frame: usize,
        branches: impl Iterator<Item = ExprId>,
        usage: Use,
    ) -> Value {
        for branch in branches {
            self.maybe(|this| this.evaluate(frame, branch, usage));
        }
        Value::Unknown
    }

    fn local(&self, frame: usize, local: LocalId) -> Value {
        self.frames[frame].locals[local.index()].clone().unwrap_or(Value::Unknown)
    }

    fn assign(&mut self, frame: usize, target: ExprId, value: Value) {
        let body = self.body(self.frames[frame].code);
        match body[target] {
            Expr::Variable(Variable::Local(local)) => {
                let slot = &mut self.frames[frame].locals[local.index()];
                let may_differ =
                    self.is_conditional && slot.as_ref().is_some_and(|old| *old != value);
                *slot = Some(if may_differ { Value::Unknown } else { value.bounded() });
            }
            Expr::Destructure { before, rest: None, .. } if matches!(value, Value::List(_)) => {
                let mut items = value.items().iter().cloned();
                for &target in &body[before] {
                    self.assign(frame, target, items.next().unwrap_or_default());
                }
            }
            // Whoever keeps the mapper may draw with it.
            _ if matches!(value, Value::Mapper(_)) => self.doubt_scope(),
            Expr::Constant { .. } => {}
            // `options[:as] ||= :a` changes the variable that it starts with.
            _ => body.children(target).for_each(|part| self.assign(frame, part, Value::Unknown)),
        }
    }

    fn update(&mut self, frame: usize, target: ExprId, op: AssignOp, operand: ExprId) -> Value {
        let (old, operand) = (self.value(frame, target), self.value(frame, operand));
        let new = match (op, old.truth()) {
            (AssignOp::Call(name, _), _) => self.core_method(&old, name.as_str(), &[operand]),
            (AssignOp::Or, Some(true)) | (AssignOp::And, Some(false)) => return old,
            (_, Some(_)) => operand,
            (_, None) => Value::Unknown,
        };
        self.assign(frame, target, new.clone());
        new
    }

    /// Before a loop of unknown length, makes unknown whatever it assigns.
    fn forget_assigned(&mut self, frame: usize, statements: ExprId) {
        let body = self.body(self.frames[frame].code);
        for id in body.subtree(statements) {
            if let Expr::Assign { target, .. } | Expr::OpAssign { target, .. } = body[id] {
                self.assign(frame, target, Value::Unknown);
            }
        }
    }
}
