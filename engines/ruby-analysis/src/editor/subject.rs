//! The name or literal that a position points at.

use rigor_ruby_index::{Constant, Lookup};
use rigor_ruby_infer::Typed;
use rigor_ruby_syntax::{BodyId, ConstantScope, Name, Position, name};

use super::document::Document;
use crate::queries::syntax::{Subject, module_of, subject_at};

impl Document<'_> {
    pub(super) fn subject(&self, position: Position) -> Option<Subject> {
        subject_at(&self.file().syntax, self.text().offset(position)?)
    }

    /// What the constant `scope::name` is, as written in a body.
    pub(super) fn constant(
        &self,
        body: BodyId,
        typed: &Typed,
        scope: ConstantScope,
        name: Name,
    ) -> Option<Constant> {
        let lookup = match scope {
            ConstantScope::Lexical => self.index().constant_in(self.stand_in(body), name),
            ConstantScope::Root => self.index().constant_of(name!("Object"), name),
            ConstantScope::Within(scope) => {
                self.index().constant_of(module_of(typed.exprs[scope.index()])?, name)
            }
        };
        match lookup {
            Lookup::Found(constant) => Some(constant),
            Lookup::Unknown | Lookup::Missing => None,
        }
    }
}
