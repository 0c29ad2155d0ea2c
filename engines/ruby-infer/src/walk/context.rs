//! What the walks of all bodies share.

use std::sync::OnceLock;

use rigor_ruby_index::{BodyRef, Files, Index, Inquiry, Question};
use rigor_ruby_signatures as builtin;
use rigor_ruby_syntax::Memo;
use rigor_ruby_types::{Bindings, Type};
use smallvec::SmallVec;

use super::given::BoundArguments;
use crate::facts::Facts;
use crate::finding::{Finding, Objection};
use crate::hooks::CallHooks;
use crate::keys::KeyId;

/// The project, the facts of one round, and what has been worked out from them.
pub struct Context<'a> {
    pub(super) index: &'a Index,
    pub(super) files: &'a Files,
    /// `None` if the project uses no framework.
    pub(super) hooks: Option<&'a dyn CallHooks>,
    pub(super) facts: Facts,
    /// Whether runs keep what only an edit needs: their questions to the index, and their callees.
    pub(crate) keeps_history: bool,
    pub(super) specialized: Memo<Specialization, Specialized>,
    pub(super) applied: Memo<BuiltinCall, Applied>,
}

/// A method, its arguments, and how deep the caller is.
pub(super) type Specialization = (BodyRef, BoundArguments, u8);

pub(super) struct Specialized {
    pub(super) returns: Type,
    /// What goes wrong on every such call.
    pub(super) findings: Box<[Finding]>,
    /// It holds in every round whose facts have these values.
    pub(super) reads: Box<[(KeyId, Type)]>,
    pub(super) asked: Box<[Question]>,
    pub(super) callees: Box<[BodyRef]>,
    /// What it was in the first round in which it did not hold.
    pub(super) later: OnceLock<Box<Self>>,
}

/// A method, what its receiver says of its variables, and its positional arguments.
pub(super) type BuiltinCall = (builtin::Method, Bindings, SmallVec<[Type; 4]>);

pub(super) struct Applied {
    pub(super) results: SmallVec<[(Type, Type); 2]>,
    pub(super) objection: Option<Box<Objection>>,
    pub(super) asked: Box<[Question]>,
}

impl<'a> Context<'a> {
    pub fn new(
        index: &'a Index,
        files: &'a Files,
        hooks: Option<&'a dyn CallHooks>,
        facts: &Facts,
    ) -> Self {
        let (specialized, applied) = (Memo::new(), Memo::new());
        Self {
            index,
            files,
            hooks,
            facts: facts.clone(),
            keeps_history: false,
            specialized,
            applied,
        }
    }

    pub(crate) fn keeping_history(self, keeps_history: bool) -> Self {
        Self { keeps_history, ..self }
    }

    pub(super) fn inquiry(&self) -> Inquiry<'a> {
        if self.keeps_history { Inquiry::recording(self.index) } else { Inquiry::new(self.index) }
    }

    /// Takes the facts of the next round.
    pub(crate) fn move_on_to(&mut self, facts: &Facts) {
        self.facts = facts.clone();
    }
}
