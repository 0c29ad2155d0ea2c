//! Assignments of every form.

use rigor_ruby_index::{Constant, Lookup, Owner, is_environment_test};
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{
    AssignOp, Call, ConstantScope, Expr, ExprId, ExprList, LocalId, Name, Variable, name,
};
use rigor_ruby_types::{Data, Type};

use super::collections::item;
use super::given::Arguments;
use super::plan::CallSite;
use super::state::Inference;
use crate::change::Change;
use crate::keys::{Key, Slot};

impl Inference<'_> {
    pub(super) fn assignment(&mut self, target: ExprId, value: ExprId) -> Type {
        if matches!(self.body[target], Expr::Destructure { .. }) {
            let ty = self.peek(value);
            self.escape_parts(value);
            self.assign(target, if self.is_fresh(value) { ty } else { ty.loosen_parts() });
            return ty;
        }
        let ty = self.keep_for(target, value);
        match (&self.body[target], &self.body[value]) {
            // `@n = @n + 1`
            (own @ &Expr::Variable(variable), Expr::Call(call))
                if call.receiver.is_some_and(|it| self.body[it] == *own)
                    && let [operand] = self.body[call.args] =>
            {
                self.set_variable(variable, ty);
                self.store_update(
                    target,
                    variable,
                    AssignOp::Call(call.name, call.name_span().into()),
                    self.type_of(operand),
                    ty,
                );
                self.record(target, ty);
            }
            _ => self.assign(target, ty),
        }
        if let Expr::Variable(Variable::Local(local)) = self.body[target]
            && ty.contains(Type::TRUE)
            && is_environment_test(self.body, value)
        {
            self.environment_flags.push(local);
        }
        // `(_ = value)` is how code with RBS signatures casts to untyped.
        let is_cast = matches!(self.body[target], Expr::Variable(Variable::Local(local)) if self.body.locals[local.index()].name == name!("_"));
        if is_cast { Type::DYNAMIC } else { ty }
    }

    /// An object that stores a list which it is handed mostly finds there what it was handed with.
    fn keep_for(&mut self, target: ExprId, value: ExprId) -> Type {
        let is_parameter = |local| self.body.params.list.iter().any(|it| it.local == local);
        let (Expr::Variable(Variable::Instance(_)), &Expr::Variable(Variable::Local(local))) =
            (&self.body[target], &self.body[value])
        else {
            return self.keep(value);
        };
        if !is_parameter(local) {
            return self.keep(value);
        }
        let given = self.eval(value);
        given.map(|member| match member.argument(0) {
            element if member.class() == Some(name!("Array")) && element != Type::BOT => {
                Type::array(element.widen().loosen().join(Type::UNSEEN))
            }
            _ => self.as_kept(value, member),
        })
    }

    pub(super) fn assign(&mut self, target: ExprId, ty: Type) {
        let body = self.body;
        match &body[target] {
            Expr::Variable(variable) => {
                self.set_variable(*variable, ty);
                self.store(*variable, ty);
            }
            Expr::Constant { scope, name } => self.assign_constant(*scope, *name, ty),
            Expr::Destructure { before, rest, after } => {
                self.destructure(*before, *rest, *after, ty)
            }
            Expr::Call(call) => {
                let receiver = self.receiver(call);
                let arguments = self.arguments(call.args, None);
                self.call_writer(target, call, receiver, arguments, ty);
            }
            Expr::Splat(inner) => self.assign(*inner, ty),
            _ => {}
        }
        self.record(target, ty);
    }

    pub(super) fn set_local(&mut self, local: LocalId, ty: Type) {
        self.env.set_local(local, ty);
        self.assigned.push((local, ty));
    }

    /// Sets the variable for the code that follows.
    fn set_variable(&mut self, variable: Variable, ty: Type) {
        match variable {
            Variable::Local(local) => self.set_local(local, ty.or_dynamic()),
            Variable::Instance(name) | Variable::Class(name) | Variable::Global(name) => {
                self.env.refine(name, ty.or_dynamic())
            }
        }
    }

    /// Sets the variable for all other code.
    fn store(&mut self, variable: Variable, ty: Type) {
        let slot = match (variable, self.variables_owner()) {
            (Variable::Instance(name), Some(owner)) => Slot::Instance(owner, name),
            (Variable::Class(name) | Variable::Global(name), _) => Slot::Shared(name),
            _ => return,
        };
        let stored = ty.absolute().widen().excuse_nil();
        self.write(Key::Value(slot), stored);
        // A block that a class keeps is usually run on its instances.
        if let Slot::Instance(Owner { class, side: Side::Singleton }, name) = slot
            && self.this.is_dynamic()
        {
            self.write(Key::Value(Slot::Instance(Owner::instance(class), name)), stored);
        }
        if self.certain && self.is_initializer() {
            self.flag(Key::Initialized(slot));
        }
    }

    fn assign_constant(&mut self, scope: ConstantScope, name: Name, ty: Type) {
        if let ConstantScope::Within(scope) = scope {
            self.peek(scope);
        }
        if let (Lookup::Found(Constant::Value { owner, once }), _) = self.look_up(scope, name) {
            // A constant that is nil or false here is a switch, which other builds set otherwise.
            let is_switch = ty.truthy() == Type::BOT || ty == Type::TRUE;
            let ty = if once && !is_switch { ty } else { ty.widen() };
            let (slot, ty) = (Slot::Constant { owner, name }, ty.absolute().excuse_nil());
            self.write(Key::Value(slot), ty);
            if ty.is_perishable() {
                self.write(Key::Assigned(slot), ty);
            }
        }
    }

    fn destructure(
        &mut self,
        before: ExprList,
        rest: Option<Option<ExprId>>,
        after: ExprList,
        ty: Type,
    ) {
        let (before, after) = (&self.body[before], &self.body[after]);
        for (position, &target) in before.iter().enumerate() {
            self.assign(target, ty.spread_at(position));
        }
        let named = before.len() + after.len();
        if let Some(rest) = rest.flatten() {
            let middle = ty.map(|member| match member.data() {
                Data::Tuple { items, .. } if items.len() >= named => {
                    Type::tuple(items[before.len()..items.len() - after.len()].iter().copied())
                }
                _ if member.class() == Some(name!("Array")) => member.unshaped(),
                _ => Type::array(Type::DYNAMIC),
            });
            self.assign(rest, middle);
        }
        for (position, &target) in (-(after.len() as i64)..).zip(after) {
            let part = ty.map(|member| match member.data() {
                Data::Tuple { items, .. } if items.len() >= named => {
                    item(items, position).unwrap_or(Type::EXCUSED_NIL)
                }
                Data::Instance { .. } if member.class() == Some(name!("Array")) => {
                    member.spread_at(0)
                }
                _ => Type::DYNAMIC,
            });
            self.assign(target, part);
        }
    }

    fn call_writer(
        &mut self,
        target: ExprId,
        call: &Call,
        receiver: Type,
        mut arguments: Arguments,
        value: Type,
    ) {
        arguments.push(value);
        let name = Name::new(&format!("{}=", call.name));
        self.send(
            &CallSite { name, is_unused: true, ..CallSite::of(target, call) },
            if call.safe { receiver.without_nil() } else { receiver },
            &arguments,
        );
    }

    pub(super) fn op_assignment(
        &mut self,
        id: ExprId,
        target: ExprId,
        op: AssignOp,
        value: ExprId,
    ) -> Type {
        let body = self.body;
        let (current, writer) = match &body[target] {
            Expr::Call(call) => {
                let receiver = self.receiver(call);
                let receiver =
                    if call.safe { receiver.without_nil().or_dynamic() } else { receiver };
                let arguments = self.arguments(call.args, None);
                let current = self.send(&CallSite::of(target, call), receiver, &arguments);
                (self.record(target, current.excuse_nil()), Some((call, receiver, arguments)))
            }
            Expr::Constant { .. } => (Type::DYNAMIC, None),
            _ => (self.peek(target), None),
        };
        let (kept, assigned) = match op {
            AssignOp::Or => {
                (current.truthy(), self.maybe_assign(current.falsy(), current.truthy(), value))
            }
            AssignOp::And => {
                (current.falsy(), self.maybe_assign(current.truthy(), current.falsy(), value))
            }
            AssignOp::Call(name, span) => {
                let span = span.into();
                let mut arguments = Arguments::default();
                arguments.push(self.keep(value));
                let site = CallSite::implied(id, name, span, Some(target));
                (Type::BOT, self.send(&site, current, &arguments))
            }
        };
        let result = kept.join(assigned);
        match (&body[target], writer) {
            (_, Some((call, receiver, arguments))) => {
                self.call_writer(target, call, receiver, arguments, assigned.loosen());
                return result.loosen();
            }
            (Expr::Variable(variable), _) => {
                self.set_variable(*variable, result);
                self.store_update(target, *variable, op, self.type_of(value), assigned);
            }
            _ => self.assign(target, result),
        }
        self.record(target, result)
    }

    /// The right side of `||=` or `&&=`, which runs for `taken` values and not for `skipped` ones.
    fn maybe_assign(&mut self, taken: Type, skipped: Type, value: ExprId) -> Type {
        let before = self.env.clone();
        let ty = self.branching(skipped != Type::BOT, |this| this.keep(value));
        let ty = if self.env.live && taken != Type::BOT { ty } else { Type::BOT };
        if skipped != Type::BOT {
            self.env.merge(before);
        }
        ty
    }

    /// Stores an update so that the slot does not come to depend on itself, which would keep it unknown.
    fn store_update(
        &mut self,
        target: ExprId,
        variable: Variable,
        op: AssignOp,
        operand: Type,
        result: Type,
    ) {
        let AssignOp::Call(operator, _) = op else {
            return self.store(variable, self.as_kept_type(operand, result));
        };
        if matches!(variable, Variable::Local(_)) {
            return;
        }
        match (operator.as_str(), operand.widen().class().map(|class| class.as_str())) {
            ("+" | "-" | "*" | "|" | "&" | "<<" | ">>", Some("Integer"))
                if result.known().class() != Some(name!("Array")) => {}
            ("+", Some("String")) => {}
            ("+" | "-" | "|" | "&", Some("Array")) => self.change(
                target,
                Change::Store { key: Type::BOT, value: operand.argument(0).loosen() },
            ),
            _ => self.store(variable, result),
        }
    }

    /// What `||=` may store, even where the types say that it will not.
    fn as_kept_type(&self, operand: Type, assigned: Type) -> Type {
        if assigned == Type::BOT { operand.loosen() } else { assigned }
    }
}
