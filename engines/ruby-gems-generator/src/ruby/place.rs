//! An expression, and what its body says of its variables.

use rigor_ruby_syntax::{Body, Call, Expr, ExprId, LocalId, Variable};

/// An expression, with the body that it is in.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) body: &'a Body,
    pub(super) id: ExprId,
}

impl<'a> Place<'a> {
    pub(super) fn expr(self) -> &'a Expr {
        &self.body[self.id]
    }

    /// Another expression of the same body.
    pub(super) fn at(self, id: ExprId) -> Self {
        Self { id, ..self }
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        self.body.children(self.id).map(move |id| self.at(id))
    }

    /// The values that the body assigns to a variable.
    pub(super) fn assignments(self, local: LocalId) -> impl Iterator<Item = Self> {
        self.body.exprs().filter_map(move |(_, expr)| match *expr {
            Expr::Assign { target, value } | Expr::OpAssign { target, value, .. } => {
                (self.body[target] == Expr::Variable(Variable::Local(local)))
                    .then(|| self.at(value))
            }
            _ => None,
        })
    }

    /// The collection whose elements a block's parameter takes.
    pub(super) fn collection(self, local: LocalId) -> Option<Self> {
        let binds = |id| {
            self.body.subtree(id).any(|it| self.body[it] == Expr::Variable(Variable::Local(local)))
        };
        self.body.exprs().find_map(|(_, expr)| match *expr {
            Expr::Call(Call { receiver: Some(receiver), block: Some(block), .. }) => {
                let Expr::Block { params, .. } = &self.body[block] else { return None };
                let mut params = params.list.iter();
                let is_bound =
                    params.any(|it| it.local == local || it.destructure.is_some_and(binds));
                is_bound.then(|| self.at(receiver))
            }
            Expr::For { target, collection, .. } if binds(target) => Some(self.at(collection)),
            _ => None,
        })
    }
}
