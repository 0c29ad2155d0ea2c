//! Where the project's signatures take the place of inference.

use rigor_ruby_syntax::Name;

use super::Inference;
use super::arguments::Arguments;
use super::call::{Plan, Site};
use crate::index::{Method, Owner};
use crate::rules::Objection;
use crate::types::Type;

impl Inference<'_> {
    /// `None` if the method has no signature.
    pub(super) fn invoke_declared(
        &mut self,
        _: &Site,
        _: Type,
        _: &Method,
        _: &Arguments,
        _: &mut Plan,
    ) -> Option<Result<(), Objection>> {
        None
    }

    /// The declared type of the current method's parameter at a position.
    pub(super) fn declared_parameter(&self, _: usize) -> Option<Type> {
        None
    }

    pub(super) fn declared_variable(&self, _: Owner, _: Name) -> Option<Type> {
        None
    }

    pub(super) fn declared_constant(&self, _: Name, _: Name) -> Option<Type> {
        None
    }
}
