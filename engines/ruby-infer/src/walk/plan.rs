//! A call, and what the methods that it may reach are going to do.

use rigor_ruby_index::Owner;
use rigor_ruby_syntax::{Call, CallForm, ExprId, Name, Span};
use rigor_ruby_types::Type;
use smallvec::SmallVec;

use super::block_plan::BlockPlan;
use crate::finding::Objection;

/// A call, apart from its values.
#[derive(Clone, Copy)]
pub(super) struct CallSite {
    pub(super) id: ExprId,
    pub(super) name: Name,
    pub(super) span: Span,
    /// `None` for an implicit `self`.
    pub(super) receiver: Option<ExprId>,
    pub(super) is_identifier: bool,
    /// Of its value, it matters only whether there is one.
    pub(super) is_unused: bool,
}

impl CallSite {
    /// A call that is not written as one.
    pub(super) fn implied(id: ExprId, name: Name, span: Span, receiver: Option<ExprId>) -> Self {
        Self { id, name, span, receiver, is_identifier: false, is_unused: false }
    }

    pub(super) fn of(id: ExprId, call: &Call) -> Self {
        Self {
            id,
            name: call.name,
            span: call.name_span(),
            receiver: call.receiver,
            is_identifier: call.form == CallForm::Identifier,
            is_unused: false,
        }
    }
}

/// What the methods that a call may reach do, taken together.
#[derive(Default)]
pub(super) struct Plan {
    /// Each result, with the pattern that the block's value must fill in for its type variables.
    pub(super) results: SmallVec<[(Type, Type); 2]>,
    pub(super) block: BlockPlan,
    /// Some receiver takes the call without complaint, or may.
    pub(super) accepted: bool,
    /// The first complaint, and the method that made it.
    pub(super) objection: Option<(Objection, Owner)>,
    /// The method that a framework has called in the place of the written one.
    pub(super) redirected_name: Option<Name>,
    /// Code other than Ruby's own runs.
    pub(super) runs_user_code: bool,
    pub(super) keeps_arguments: bool,
    pub(super) returns_receiver: bool,
    pub(super) insists_on_nil: bool,
    /// There is one method to reach, so it is worth a closer look.
    pub(super) is_sole: bool,
}

impl Plan {
    pub(super) fn add(&mut self, returns: Type) {
        self.add_pending(returns, Type::DYNAMIC);
    }

    pub(super) fn add_pending(&mut self, returns: Type, block_returns: Type) {
        self.results.push((returns, block_returns));
    }

    /// Something that we cannot read takes the call.
    pub(super) fn add_unknown(&mut self, name: Name, returns: Type) {
        self.add(returns);
        self.block.add_unknown(name);
        self.run_user_code();
    }

    pub(super) fn run_user_code(&mut self) {
        (self.runs_user_code, self.keeps_arguments) = (true, true);
    }

    /// Drops the results so far, whose methods ran only for their effects.
    pub(super) fn replace_results(&mut self, since: usize, returns: Type) {
        self.results.truncate(since);
        self.add(returns);
    }

    pub(super) fn map_results(&mut self, since: usize, change: impl Fn(Type) -> Type) {
        self.results[since..].iter_mut().for_each(|result| result.0 = change(result.0));
    }

    pub(super) fn result_count(&self) -> usize {
        self.results.len()
    }
}
