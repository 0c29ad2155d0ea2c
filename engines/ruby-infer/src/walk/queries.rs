//! Questions about a method that no call in the project asks.

use rigor_ruby_index::{BodyRef, Owner};
use rigor_ruby_syntax::{Body, Name};
use rigor_ruby_types::Type;

use super::context::Context;
use super::env::Env;
use super::state::Inference;
use crate::run::Typed;

impl Context<'_> {
    /// What a method returns for these arguments, of which there is one for each parameter.
    pub fn returns_given(&self, body: BodyRef, arguments: &[Option<Type>]) -> Type {
        Inference::new(self, body, 0).infer_body(Some(arguments))
    }

    /// The types in code that the analysis has not read, were it to stand in the place of `at`.
    pub fn typed_in_place_of(&self, at: BodyRef, body: &Body, this: Type) -> Typed {
        let mut inference = Inference {
            body,
            class_blocks: &[],
            this,
            env: Env::new(body.locals.len()),
            types: vec![Type::DYNAMIC; body.len()],
            ..Inference::new(self, at, 0)
        };
        let returns = inference.infer_body(None);
        inference.into_typed(returns)
    }

    /// What an instance variable or a record's member holds, seen from outside its object.
    pub fn variable(&self, owner: Owner, name: Name) -> Type {
        let anywhere = self.files.ids()[0].top_level();
        Inference::new(self, anywhere, 0).instance_variable_of(owner, name)
    }
}
