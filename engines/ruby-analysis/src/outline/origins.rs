//! Where each part of an outline is written. Only an editor asks, so it takes a walk of its own.

use rigor_ruby_syntax::{Body, ExprId, SourceFile};

use super::{Outline, walk};

/// The innermost expression that was being walked when something was added to the outline.
#[derive(Clone, Copy)]
pub(crate) struct Origin<'a> {
    pub(crate) body: &'a Body,
    pub(crate) expr: ExprId,
}

/// One origin for each of an outline's targets and definitions that the parser has recovered.
pub(crate) struct Origins<'a> {
    pub(crate) targets: Vec<Origin<'a>>,
    pub(crate) definitions: Vec<Origin<'a>>,
    current: Origin<'a>,
}

impl<'a> Origins<'a> {
    pub(crate) fn of(file: &'a SourceFile) -> Self {
        let current = Origin { body: &file.bodies[0], expr: file.bodies[0].root };
        let blank = Self { targets: Vec::new(), definitions: Vec::new(), current };
        walk::outline(file, Some(blank)).1.expect("the walk hands back what it is given")
    }

    /// Credits the current expression with all that is new in the outline, and returns it.
    pub(super) fn move_to(&mut self, next: Origin<'a>, outline: &Outline) -> Origin<'a> {
        self.targets.resize(outline.targets.len(), self.current);
        self.definitions.resize(outline.definitions.len(), self.current);
        std::mem::replace(&mut self.current, next)
    }
}
