//! The body that the lints are looking at.

use std::borrow::Cow;
use std::cell::OnceCell;

use rigor_ruby_index::{BodyRef, Callable, Index, Owner};
use rigor_ruby_syntax::{
    Body, ConstantScope, Expr, ExprId, LocalId, Name, SourceText, Span, Variable, on_workers,
};
use rigor_ruby_types::Type;
use rustc_hash::FxHashMap;

use crate::model::Model;

/// A body, and what is worked out about it once a lint asks.
pub(super) struct LintScope<'a> {
    pub(super) model: &'a Model,
    pub(super) at: BodyRef,
    pub(super) body: &'a Body,
    types: OnceCell<Vec<Type>>,
    sole_assignments: OnceCell<FxHashMap<LocalId, SoleAssignment>>,
}

struct SoleAssignment {
    value: ExprId,
    /// The statements after it, which cannot run without it.
    reach: std::ops::Range<ExprId>,
}

impl<'a> LintScope<'a> {
    pub(super) fn new(model: &'a Model, at: BodyRef) -> Self {
        let body = model.files.body(at);
        Self { model, at, body, types: OnceCell::new(), sole_assignments: OnceCell::new() }
    }

    pub(super) fn index(&self) -> &'a Index {
        &self.model.index
    }

    /// The type that an expression has whoever calls the body. The first call infers all of the
    /// body, so rule out what syntax can before it.
    pub(super) fn own_type(&self, id: ExprId) -> Type {
        let (model, at) = (self.model, self.at);
        self.types.get_or_init(|| on_workers(|| model.context().typed_in_isolation(at).exprs))
            [id.index()]
    }

    /// The value of the one statement that sets a local variable, if `read` cannot run without it.
    pub(super) fn sole_value(&self, local: LocalId, read: ExprId) -> Option<ExprId> {
        if self.body.locals[local.index()].writes != 1 {
            return None;
        }
        let assignment =
            self.sole_assignments.get_or_init(|| self.find_sole_assignments()).get(&local)?;
        assignment.reach.contains(&read).then_some(assignment.value)
    }

    fn find_sole_assignments(&self) -> FxHashMap<LocalId, SoleAssignment> {
        let (body, mut found) = (self.body, FxHashMap::default());
        for (sequence, expr) in body.exprs() {
            let Expr::Sequence(statements) = *expr else { continue };
            for &statement in &body[statements] {
                if let Expr::Assign { target, value } = body[statement]
                    && let Expr::Variable(Variable::Local(local)) = body[target]
                {
                    found.insert(local, SoleAssignment { value, reach: statement..sequence });
                }
            }
        }
        if self.exposes_locals() {
            found.clear();
        }
        found
    }

    pub(super) fn source(&self, id: ExprId) -> Cow<'a, str> {
        self.text().slice(self.body.span(id))
    }

    pub(super) fn line(&self, span: Span) -> u32 {
        self.text().position(span.start).line
    }

    /// The expression inside any parentheses.
    pub(super) fn bare(&self, mut id: ExprId) -> ExprId {
        while let Expr::Sequence(list) = self.body[id]
            && let [only] = self.body[list]
        {
            id = only;
        }
        id
    }

    /// The class or module that a constant names.
    pub(super) fn class_named(&self, id: ExprId) -> Option<Name> {
        let Expr::Constant { scope, name } = self.body[id] else { return None };
        let lookup = match scope {
            ConstantScope::Lexical => self.index().constant_in(self.at, name),
            ConstantScope::Root => self.index().constant_of(Name::new("Object"), name),
            ConstantScope::Within(outer) => {
                self.index().constant_of(self.class_named(outer)?, name)
            }
        };
        lookup.module()
    }

    /// Whether the call runs Ruby's own code, and nothing that the project put in its place.
    pub(super) fn is_builtin(&self, owner: Owner, method: Name) -> bool {
        let dispatch = self.index().dispatch(owner, true, method);
        !dispatch.uncertain
            && !dispatch.methods.is_empty()
            && dispatch.methods.iter().all(|method| matches!(method.callable, Callable::Builtin(_)))
    }

    /// Whether code that we cannot read may use the body's local variables.
    pub(super) fn exposes_locals(&self) -> bool {
        self.body.exprs().any(|(_, expr)| match expr {
            Expr::Call(call) => match call.name.as_str() {
                "binding" | "local_variables" | "debugger" | "byebug" => true,
                "eval" | "instance_eval" | "class_eval" | "module_eval" => {
                    !self.body[call.args].is_empty()
                }
                _ => false,
            },
            Expr::Symbol(name) => name.as_str() == "binding",
            _ => false,
        })
    }

    fn text(&self) -> &'a SourceText {
        &self.model.files.get(self.at.file).syntax.text
    }
}
