//! The body that the lints are looking at.

use std::borrow::Cow;
use std::cell::OnceCell;

use rigor_ruby_syntax::{Body, ConstantScope, Expr, ExprId, Name, SourceText, Span};

use super::evident::Bindings;
use crate::Analysis;
use crate::analysis::on_workers;
use crate::index::{BodyRef, Callable, Constant, Index, Lookup, Owner};
use crate::types::Type;

/// A body, and what is worked out about it once a lint asks.
pub(super) struct Scope<'a> {
    pub(super) analysis: &'a Analysis,
    pub(super) at: BodyRef,
    pub(super) body: &'a Body,
    types: OnceCell<Vec<Type>>,
    bindings: OnceCell<Bindings>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(analysis: &'a Analysis, at: BodyRef) -> Self {
        let body = &analysis.ruby(at.file).syntax[at.body];
        Self { analysis, at, body, types: OnceCell::new(), bindings: OnceCell::new() }
    }

    pub(super) fn index(&self) -> &'a Index {
        &self.analysis.index
    }

    /// The first call infers the whole body, so rule out all that syntax can before it.
    pub(super) fn inferred(&self, id: ExprId) -> Type {
        let (analysis, at) = (self.analysis, self.at);
        self.types.get_or_init(|| on_workers(|| analysis.context().typed(at).exprs))[id.index()]
    }

    pub(super) fn bindings(&self) -> &Bindings {
        self.bindings.get_or_init(|| Bindings::of(self))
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
        match lookup {
            Lookup::Found(Constant::Module(class)) => Some(class),
            _ => None,
        }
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
        &self.analysis.ruby(self.at.file).syntax.text
    }
}
