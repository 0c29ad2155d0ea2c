//! The index as inference sees it: every lookup by name is noted, misses included.

use std::cell::RefCell;

use rigor_ruby_signatures as builtin;
use rigor_ruby_syntax::Name;
use smallvec::SmallVec;

use super::variables::Variable;
use super::{BodyRef, Dispatch, Index, Lookup, Owner, World};
use crate::declared::Declarations;
use crate::outline::BodyContext;

/// One lookup whose answer an edit may change, though every class keeps its shape.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Question {
    pub(super) name: Name,
    pub(super) topic: Topic,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Topic {
    Method {
        class: Name,
        side: builtin::Side,
        exact: bool,
    },
    Super(Owner),
    Variable(Owner),
    /// Whether any class has such a method.
    Existence,
    Constant,
}

pub(crate) struct Inquiry<'a> {
    pub(crate) world: &'a World,
    pub(crate) declared: &'a Declarations,
    index: &'a Index,
    asked: RefCell<SmallVec<[Question; 32]>>,
}

/// How far back a repeat is looked for. Those further apart only take room.
const RECENT: usize = 4;

impl<'a> Inquiry<'a> {
    pub(crate) fn new(index: &'a Index) -> Self {
        Self { world: &index.world, declared: &index.declared, index, asked: RefCell::default() }
    }

    pub(crate) fn questions(&self) -> Box<[Question]> {
        self.asked.borrow().as_slice().into()
    }

    /// For when the outcome of another inquiry is used in this one.
    pub(crate) fn repeat(&self, questions: &[Question]) {
        self.asked.borrow_mut().extend_from_slice(questions);
    }

    fn note(&self, name: Name, topic: Topic) -> &'a Index {
        let (question, mut asked) = (Question { name, topic }, self.asked.borrow_mut());
        if !asked[asked.len().saturating_sub(RECENT)..].contains(&question) {
            asked.push(question);
        }
        self.index
    }

    pub(crate) fn dispatch(&self, owner: Owner, exact: bool, name: Name) -> &'a Dispatch {
        let topic = Topic::Method { class: owner.class, side: owner.side, exact };
        self.note(name, topic).dispatch(owner, exact, name)
    }

    pub(crate) fn dispatch_super(&self, owner: Owner, name: Name) -> &'a Dispatch {
        self.note(name, Topic::Super(owner)).dispatch_super(owner, name)
    }

    pub(crate) fn variable(&self, owner: Owner, name: Name) -> &'a Variable {
        self.note(name, Topic::Variable(owner)).variable(owner, name)
    }

    pub(crate) fn project_defines(&self, name: Name) -> bool {
        self.note(name, Topic::Existence).project_defines(name)
    }

    pub(crate) fn is_defined_anywhere(&self, name: Name) -> bool {
        self.note(name, Topic::Existence).is_defined_anywhere(name)
    }

    pub(crate) fn is_stray(&self, name: Name) -> bool {
        self.note(name, Topic::Existence).is_stray(name)
    }

    pub(crate) fn constant_in(&self, body: BodyRef, name: Name) -> Lookup {
        self.note(name, Topic::Constant).constant_in(body, name)
    }

    pub(crate) fn constant_of(&self, scope: Name, name: Name) -> Lookup {
        self.note(name, Topic::Constant).constant_of(scope, name)
    }
}

/// What goes unnoted, since a [`Difference`](super::Difference) covers it by other means.
impl<'a> Inquiry<'a> {
    pub(crate) fn context(&self, body: BodyRef) -> &'a BodyContext {
        self.index.context(body)
    }

    pub(crate) fn this(&self, body: BodyRef) -> Option<Owner> {
        self.index.this(body)
    }

    pub(crate) fn chain(&self, owner: Owner) -> &'a [Owner] {
        self.index.chain(owner)
    }

    pub(crate) fn heirs(&self, owner: Owner) -> &'a [Owner] {
        self.index.heirs(owner)
    }

    pub(crate) fn is_a(&self, owner: Owner, class: Name) -> Option<bool> {
        self.index.is_a(owner, class)
    }

    pub(crate) fn may_overlap(&self, owner: Owner, class: Name) -> bool {
        self.index.may_overlap(owner, class)
    }

    pub(crate) fn builtin(&self, class: Name) -> Option<builtin::Class> {
        self.index.builtin(class)
    }

    pub(crate) fn is_module(&self, class: Name) -> bool {
        self.index.is_module(class)
    }

    pub(crate) fn is_model(&self, class: Name) -> bool {
        self.index.is_model(class)
    }

    pub(crate) fn is_gem(&self, body: BodyRef) -> bool {
        self.index.is_gem(body.file)
    }

    pub(crate) fn is_own(&self, class: Name) -> bool {
        self.index.is_own(class)
    }

    pub(crate) fn is_private_constant(&self, scope: Name, name: Name) -> bool {
        self.index.is_private_constant(scope, name)
    }

    pub(crate) fn is_wild(&self) -> bool {
        self.index.is_wild()
    }
}
