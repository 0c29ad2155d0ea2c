//! Types that follow from a body's own code.
//!
//! Inference also goes by what today's callers pass, what constants are set to and which branches
//! those leave alive. Code that is prepared for other values is not wrong, so a lint that calls it
//! pointless may use none of that.

use rigor_ruby_syntax::{BodyId, Call, Expr, ExprId, LocalId, Variable};
use rustc_hash::FxHashMap;

use super::literal::{self, Literal};
use super::scope::Scope;
use crate::index::Owner;
use crate::types::{Bound, Type};

/// How many expressions one question may visit. A longer argument would convince no reader.
const MAX_STEPS: u32 = 32;

/// Methods of the core classes whose result has the same class whatever the receiver holds.
#[rustfmt::skip]
const CLASS_KEEPING: &[&str] = &[
    "%", "&", "*", "+", "-", "/", "|", "chars", "chomp", "collect", "compact", "count", "downcase",
    "each", "filter", "filter_map", "find_all", "flat_map", "flatten", "grep", "grep_v", "gsub",
    "join", "keys", "length", "lines", "map", "merge", "reject", "reverse", "scan", "select",
    "size", "sort", "sort_by", "split", "strip", "sub", "to_a", "to_f", "to_i", "to_s", "to_sym",
    "uniq", "upcase", "values",
];

/// The local variables that one statement sets and nothing else does.
pub(super) struct Bindings(FxHashMap<LocalId, Binding>);

struct Binding {
    value: ExprId,
    /// The statements after the assignment, which cannot run without it.
    reach: std::ops::Range<ExprId>,
}

impl Bindings {
    pub(super) fn of(scope: &Scope<'_>) -> Self {
        let (body, mut bindings) = (scope.body, FxHashMap::default());
        for (sequence, expr) in body.exprs() {
            let Expr::Sequence(statements) = *expr else { continue };
            for &statement in &body[statements] {
                if let Expr::Assign { target, value } = body[statement]
                    && let Expr::Variable(Variable::Local(local)) = body[target]
                    && body.locals[local.index()].writes == 1
                {
                    bindings.insert(local, Binding { value, reach: statement..sequence });
                }
            }
        }
        if !bindings.is_empty() && scope.exposes_locals() {
            bindings.clear();
        }
        Self(bindings)
    }
}

/// The type that an expression has in every run of every program that holds this body.
pub(super) fn type_of(scope: &Scope<'_>, id: ExprId) -> Option<Type> {
    Search { scope, steps_left: MAX_STEPS }.type_of(id)
}

struct Search<'a> {
    scope: &'a Scope<'a>,
    steps_left: u32,
}

impl Search<'_> {
    fn type_of(&mut self, id: ExprId) -> Option<Type> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        let id = self.scope.bare(id);
        match &self.scope.body[id] {
            Expr::Variable(Variable::Local(local)) => self.local(id, *local),
            Expr::Assign { value, .. } => self.type_of(*value),
            Expr::If { then, otherwise, .. } => {
                let mut branch =
                    |id: Option<ExprId>| id.map_or(Some(Type::NIL), |id| self.type_of(id));
                Some(branch(*then)?.join(branch(*otherwise)?))
            }
            Expr::Call(call) => self.call(id, call),
            expr => Some(match Literal::of(expr) {
                Some(Literal::Integer(value)) => Type::integer(value),
                Some(Literal::Float(bits)) => Type::float(f64::from_bits(bits)),
                Some(Literal::String(text)) => Type::string(text, false),
                Some(Literal::Symbol(name)) => Type::symbol(name),
                _ => Type::instance(literal::class_of(expr)?, Bound::Exact),
            }),
        }
    }

    fn local(&mut self, read: ExprId, local: LocalId) -> Option<Type> {
        let uses = self.scope.body.locals[local.index()];
        if uses.writes != 1 {
            return None;
        }
        let binding = self.scope.bindings().0.get(&local)?;
        let ty = binding.reach.contains(&read).then(|| self.type_of(binding.value))??;
        // A script keeps its switches in variables of the top level.
        if self.scope.at.body == BodyId(0) && matches!(ty, Type::NIL | Type::TRUE | Type::FALSE) {
            return None;
        }
        // Any other use may change the value, though not its class.
        Some(if uses.reads > 1 { ty.loosen() } else { ty })
    }

    fn call(&mut self, id: ExprId, call: &Call) -> Option<Type> {
        let (scope, receiver) = (self.scope, call.receiver?);
        let keeps_class = || CLASS_KEEPING.contains(&call.name.as_str());
        let receiver = match scope.body[receiver] {
            // A constant's value may be a setting, but its class is not.
            Expr::Constant { .. } if keeps_class() && scope.class_named(receiver).is_none() => {
                plain_class(scope.inferred(receiver))?
            }
            _ => self.type_of(receiver)?,
        };
        let folds = receiver.is_literal()
            && call.block.is_none()
            && scope.body[call.args]
                .iter()
                .all(|&it| self.type_of(it).is_some_and(Type::is_literal));
        if !(folds || keeps_class()) || !scope.is_builtin(Owner::of(receiver)?, call.name) {
            return None;
        }
        match scope.inferred(id) {
            result if folds && result.is_literal() => Some(result),
            result => plain_class(result).filter(|_| keeps_class()),
        }
    }
}

/// Any value of the one class that the type's values have, if that is a class of literals.
fn plain_class(ty: Type) -> Option<Type> {
    let class = ty.members().next()?.class()?;
    let is_plain =
        matches!(class.as_str(), "Array" | "Hash" | "String" | "Symbol" | "Integer" | "Float");
    (is_plain && ty.members().all(|member| member.class() == Some(class)))
        .then(|| Type::instance(class, Bound::Exact))
}
