//! What is known at one point of a body.

use rigor_ruby_syntax::{ExprId, LocalId, LocalRange, Name};
use rigor_ruby_types::Type;
use smallvec::{SmallVec, smallvec};

#[derive(Default)]
pub(super) struct Env {
    locals: SmallVec<[Type; 14]>,
    /// Instance variables and globals whose type here is narrower than their slot's.
    refined: SmallVec<[(Name, Type); 2]>,
    /// Whether any run gets here.
    pub(super) live: bool,
    /// The test of the Ruby version or platform, and its outcome, that got us here.
    pub(super) environment_test: Option<(ExprId, bool)>,
}

impl Clone for Env {
    fn clone(&self) -> Self {
        // `SmallVec::clone` goes item by item; these copy in one go.
        Self {
            locals: SmallVec::from_slice(&self.locals),
            refined: SmallVec::from_slice(&self.refined),
            ..*self
        }
    }
}

impl Env {
    pub(super) fn new(locals: usize) -> Self {
        Self { locals: smallvec![Type::NIL; locals], live: true, ..Self::default() }
    }

    pub(super) fn local(&self, local: LocalId) -> Type {
        self.locals[local.index()]
    }

    pub(super) fn set_local(&mut self, local: LocalId, ty: Type) {
        self.locals[local.index()] = ty;
    }

    pub(super) fn update_locals(&mut self, mut change: impl FnMut(LocalId, Type) -> Type) {
        for (local, ty) in (0..).map(LocalId).zip(&mut self.locals) {
            *ty = change(local, *ty);
        }
    }

    pub(super) fn refinement(&self, variable: Name) -> Option<Type> {
        self.refined.iter().find(|entry| entry.0 == variable).map(|entry| entry.1)
    }

    pub(super) fn refine(&mut self, variable: Name, ty: Type) {
        self.refined.retain(|entry| entry.0 != variable);
        self.refined.push((variable, ty));
    }

    /// Other code has run, and may have assigned any instance variable or global.
    pub(super) fn forget_refinements(&mut self) {
        self.refined.clear();
    }

    /// Where two paths meet.
    pub(super) fn merge(&mut self, other: Self) {
        match (self.live, other.live) {
            (_, false) => {}
            (false, true) => *self = other,
            (true, true) => {
                self.locals
                    .iter_mut()
                    .zip(&other.locals)
                    .for_each(|(ty, other)| *ty = ty.join(*other));
                self.refined.retain(|(variable, ty)| {
                    other.refinement(*variable).map(|other| *ty = ty.join(other)).is_some()
                });
                if self.environment_test != other.environment_test {
                    self.environment_test = None;
                }
            }
        }
    }

    /// Takes in the state at the end of a loop's body, and says whether that added anything.
    /// `inner` locals are new in each iteration. With `give_up`, what still changes is unknown.
    pub(super) fn absorb(&mut self, end: &Self, inner: LocalRange, give_up: bool) -> bool {
        let mut changed = false;
        self.update_locals(|local, before| {
            let after = end.local(local);
            if before == after
                || before == Type::DYNAMIC
                || (inner.start..inner.end).contains(&local.0)
            {
                return before;
            }
            // Whether the loop has run yet is for its author to know, so its nils are excused.
            let joined = before.join(after);
            if joined == before || joined.excuse_nil() == before {
                return before;
            }
            changed = true;
            if give_up { Type::DYNAMIC } else { joined.widen().excuse_nil() }
        });
        changed
    }
}
