//! What surrounds the code that the outline's walk has come to.

use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::{Body, BodyId, ExprId, Name};

use super::{NestingId, TargetId};

/// Where the walk stands.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) body: &'a Body,
    pub(super) body_id: BodyId,
    /// The innermost [`BlockScope::Subclass`] around the code.
    pub(super) subclass: Option<TargetId>,
    pub(super) nesting: NestingId,
    /// The class of `self`.
    pub(super) this: TargetId,
    /// Where a `def` puts its method.
    pub(super) definee: TargetId,
    pub(super) default: DefaultVisibility,
    pub(super) in_method: bool,
    /// The `def` that the code stands in.
    pub(super) method: Option<Name>,
    /// The constant whose method is given the block that the code stands in.
    pub(super) block_receiver: Option<ExprId>,
    /// The code may never run.
    pub(super) tentative: bool,
    /// Inside a block that may run with another `self`.
    pub(super) in_unknown_block: bool,
    pub(super) guarded: bool,
    /// See [`Macro::within`].
    pub(super) within_macro: Option<Name>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum DefaultVisibility {
    Set(Visibility),
    ModuleFunction,
}

impl<'a> Place<'a> {
    /// The place inside a class body, or a block that is evaluated as one.
    pub(super) fn within(self, module: TargetId, singleton: TargetId) -> Self {
        let default = DefaultVisibility::Set(Visibility::Public);
        Self {
            this: singleton,
            definee: module,
            default,
            in_unknown_block: false,
            within_macro: None,
            ..self
        }
    }

    pub(super) fn visibility(self) -> Visibility {
        match self.default {
            DefaultVisibility::Set(visibility) => visibility,
            DefaultVisibility::ModuleFunction => Visibility::Private,
        }
    }
}
