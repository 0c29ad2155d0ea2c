//! The method that a contract is about.

use rigor_ruby_index::{BodyRef, FileId, Owner};
use rigor_ruby_syntax::{Expr, Name, Span};

use crate::model::Model;

/// A method that is defined on a known class.
pub(super) struct Def {
    pub(super) owner: Owner,
    pub(super) name: Name,
    /// Of the name.
    pub(super) span: Span,
    pub(super) body: BodyRef,
}

impl Def {
    pub(super) fn label(&self) -> String {
        self.owner.label(self.name)
    }
}

pub(super) fn defs(model: &Model, file: FileId) -> impl Iterator<Item = Def> {
    let exprs = model.files.get(file).syntax.bodies.iter().flat_map(|body| body.exprs());
    exprs.filter_map(move |(_, expr)| {
        let &Expr::Def { name, name_start: start, body, .. } = expr else {
            return None;
        };
        let body = model.files.body_ref(file, body);
        let owner = model.index.this(body).filter(|_| !model.index.context(body).guarded)?;
        let span = Span { start, end: start + name.as_str().len() as u32 };
        Some(Def { owner, name, span, body })
    })
}
