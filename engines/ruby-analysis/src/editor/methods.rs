//! The methods that a call may reach.

use rigor_ruby_index::{Callable, Index, Method, Owner};
use rigor_ruby_infer::Typed;
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{BodyId, CallForm, Expr, ExprId, Name, name};
use rigor_ruby_types::{Bound, Type};

use super::document::Document;

/// A call, or a `super`.
pub(super) struct Callees {
    /// The name that is called, which for an alias differs from the methods' own.
    pub(super) name: Name,
    pub(super) receiver: Type,
    pub(super) methods: Vec<Method>,
}

impl Document<'_> {
    /// `None` unless the expression is a call.
    pub(super) fn callees(&self, at: BodyId, typed: &Typed, id: ExprId) -> Option<Callees> {
        let (index, body) = (self.index(), &self.file().syntax[at]);
        let call = match body[id] {
            Expr::Call(call) => call,
            Expr::Super { .. } => {
                let surroundings = &self.file().outline.bodies[at.index()];
                let (owner, name) = (self.owner(surroundings.this)?, surroundings.method?);
                let methods = index.dispatch_super(owner, name).methods.clone();
                return Some(Callees {
                    name,
                    receiver: self.this(at),
                    methods: methods.into_vec(),
                });
            }
            _ => return None,
        };
        let receiver = call.receiver.map_or(self.this(at), |it| typed.exprs[it.index()]);
        let is_target =
            |(_, expr): (_, &Expr)| matches!(*expr, Expr::Assign { target, .. } if target == id);
        let name = match call.form != CallForm::Assignment && body.exprs().any(is_target) {
            true => Name::new(&format!("{}=", call.name)),
            false => call.name,
        };
        let mut methods: Vec<Method> = Vec::new();
        for (owner, exact) in receivers(receiver) {
            for method in reached(index, owner, exact, name) {
                let is_same =
                    |it: &Method| (it.owner, &it.callable) == (method.owner, &method.callable);
                if !methods.iter().any(is_same) {
                    methods.push(method.clone());
                }
            }
        }
        Some(Callees { name, receiver, methods })
    }
}

/// Where a value's methods come from, and whether no subclass adds to them. A nil counts only if
/// the value can be nothing else.
pub(super) fn receivers(ty: Type) -> Vec<(Owner, bool)> {
    let ty = if ty.without_nil() == Type::BOT { ty } else { ty.without_nil() };
    let mut owners = Vec::new();
    for member in ty.members() {
        let found = Owner::of(member).map(|owner| (owner, member.bound() == Bound::Exact));
        owners.extend(found.filter(|found| !owners.contains(found)));
    }
    owners
}

/// What a call of `name` runs. For `new` that is the project's `initialize`, where there is one.
pub(super) fn reached(index: &Index, owner: Owner, exact: bool, name: Name) -> &[Method] {
    let methods = &index.dispatch(owner, exact, name).methods;
    let constructs = |method: &Method| {
        method.callable == Callable::Constructor
            || name == name!("new") && method.owner == Owner::instance(name!("Class"))
    };
    if owner.side == Side::Singleton && methods.first().is_some_and(constructs) {
        let initializers =
            &index.dispatch(Owner::instance(owner.class), exact, name!("initialize")).methods;
        if initializers.iter().any(|method| !method.owner.is_universal()) {
            return initializers;
        }
    }
    methods
}
