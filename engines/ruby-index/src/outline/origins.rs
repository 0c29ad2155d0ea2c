//! Where each part of an outline is written. Only an editor asks, so it takes a walk of its own.

use rigor_ruby_syntax::{Body, ExprId, SourceFile, Span};

use super::Outline;
use super::dialect::Dialect;
use super::walk::walk_file;

/// The innermost expression that was being walked when something was added to the outline.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub body: &'a Body,
    pub expr: ExprId,
}

impl Origin<'_> {
    pub fn span(self) -> Span {
        self.body.span(self.expr)
    }
}

/// One origin for each of an outline's targets and definitions that the parser has recovered.
pub struct Origins<'a> {
    pub targets: Vec<Origin<'a>>,
    pub definitions: Vec<Origin<'a>>,
    current: Origin<'a>,
}

impl<'a> Origins<'a> {
    pub fn of(file: &'a SourceFile, dialect: Dialect) -> Self {
        let current = Origin { body: &file.bodies[0], expr: file.bodies[0].root };
        let blank = Self { targets: Vec::new(), definitions: Vec::new(), current };
        walk_file(file, dialect, Some(blank)).origins.expect("the walk hands back what it is given")
    }

    /// Credits the current expression with all that is new in the outline, and returns it.
    pub(super) fn move_to(&mut self, next: Origin<'a>, outline: &Outline) -> Origin<'a> {
        self.targets.resize(outline.targets.len(), self.current);
        self.definitions.resize(outline.definitions.len(), self.current);
        std::mem::replace(&mut self.current, next)
    }
}
