//! Questions about a method that no call in the project asks.

use rigor_ruby_syntax::{BodyId, Name};

use super::{Context, Inference};
use crate::index::{BodyRef, FileId, Owner};
use crate::types::Type;

impl Context<'_> {
    /// What a method returns for these arguments, of which there is one for each parameter.
    pub(crate) fn returns_given(&self, body: BodyRef, arguments: &[Option<Type>]) -> Type {
        Inference::new(self, body, 0).infer_body(Some(arguments))
    }

    /// What an instance variable or a record's member holds, seen from outside its object.
    pub(crate) fn variable(&self, owner: Owner, name: Name) -> Type {
        let anywhere = BodyRef { file: FileId(0), body: BodyId(0) };
        Inference::new(self, anywhere, 0).instance_variable_of(owner, name)
    }
}
