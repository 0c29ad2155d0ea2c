//! Questions about a method that no call in the project asks.

use rigor_ruby_syntax::{Body, BodyId, Name};

use super::{Context, Env, Inference, Typed};
use crate::index::{BodyRef, FileId, Owner};
use crate::types::Type;

impl Context<'_> {
    /// What a method returns for these arguments, of which there is one for each parameter.
    pub(crate) fn returns_given(&self, body: BodyRef, arguments: &[Option<Type>]) -> Type {
        Inference::new(self, body, 0).infer_body(Some(arguments))
    }

    /// The types in code that the analysis has not read, were it to stand in the place of `at`.
    pub(crate) fn typed_in_place_of(&self, at: BodyRef, body: &Body, this: Type) -> Typed {
        let mut inference = Inference {
            body,
            this,
            env: Env::new(body.locals.len()),
            types: vec![Type::DYNAMIC; body.len()],
            ..Inference::new(self, at, 0)
        };
        let returns = inference.infer_body(None);
        Typed { exprs: inference.types, params: inference.params.into_vec(), returns }
    }

    /// What an instance variable or a record's member holds, seen from outside its object.
    pub(crate) fn variable(&self, owner: Owner, name: Name) -> Type {
        let anywhere = BodyRef { file: FileId(0), body: BodyId(0) };
        Inference::new(self, anywhere, 0).instance_variable_of(owner, name)
    }
}
