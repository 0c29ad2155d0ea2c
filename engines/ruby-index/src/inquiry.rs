//! The index as inference sees it: every question can be noted, misses included.

use std::cell::RefCell;
use std::hash::BuildHasher;

use rigor_ruby_signatures as builtin;
use rigor_ruby_syntax::Name;
use rigor_ruby_types::Type;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::declared::{Declarations, DeclaredMethod};
use crate::hierarchy::{Dispatch, Lookup};
use crate::ids::{BodyRef, FileId, Owner};
use crate::index::Index;
use crate::outline::{BodyContext, TargetId};
use crate::variables::VariableWriters;
use crate::world::World;

/// One lookup whose answer an edit may change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Question {
    pub(crate) name: Name,
    pub(crate) topic: Topic,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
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
    /// What kind of class has this name, and what it inherits.
    Ancestry,
    /// Which classes inherit from the one of this name.
    Heirs,
    /// What a framework has recorded in this scope.
    Tag(Name),
}

pub struct Inquiry<'a> {
    pub world: &'a World,
    pub declared: &'a Declarations,
    index: &'a Index,
    /// `None` unless they are recorded.
    asked: Option<Box<RefCell<Questions>>>,
}

/// The questions so far, with few repeats. One that slips through only takes room.
struct Questions {
    list: SmallVec<[Question; 32]>,
    /// By a few bits of a hash, where in the list the latest such question stands.
    latest: [u16; SLOTS],
}

const SLOTS: usize = 128;

impl Questions {
    #[inline(never)]
    fn add(&mut self, question: Question) {
        let slot = &mut self.latest[FxBuildHasher.hash_one(question) as usize % SLOTS];
        if self.list.get(usize::from(*slot)) != Some(&question) {
            *slot = self.list.len() as u16;
            self.list.push(question);
        }
    }
}

impl<'a> Inquiry<'a> {
    pub fn new(index: &'a Index) -> Self {
        Self { world: &index.world, declared: &index.declared, index, asked: None }
    }

    /// One that keeps its questions, to tell later whether an edit has changed an answer.
    pub fn recording(index: &'a Index) -> Self {
        let asked = RefCell::new(Questions { list: SmallVec::new(), latest: [0; SLOTS] });
        Self { asked: Some(Box::new(asked)), ..Self::new(index) }
    }

    /// Shows `read` the questions that have been recorded.
    pub fn with_questions<T>(&self, read: impl FnOnce(&[Question]) -> T) -> T {
        match &self.asked {
            Some(asked) => read(&asked.borrow().list),
            None => read(&[]),
        }
    }

    /// For when the outcome of another inquiry is used in this one.
    #[inline]
    pub fn repeat(&self, questions: &[Question]) {
        if let Some(asked) = &self.asked {
            questions.iter().for_each(|&question| asked.borrow_mut().add(question));
        }
    }

    #[inline]
    fn note(&self, name: Name, topic: Topic) -> &'a Index {
        self.repeat(&[Question { name, topic }]);
        self.index
    }

    pub fn dispatch(&self, owner: Owner, exact: bool, name: Name) -> &'a Dispatch {
        let topic = Topic::Method { class: owner.class, side: owner.side, exact };
        self.note(name, topic).dispatch(owner, exact, name)
    }

    pub fn dispatch_super(&self, owner: Owner, name: Name) -> &'a Dispatch {
        self.note(name, Topic::Super(owner)).dispatch_super(owner, name)
    }

    pub fn variable(&self, owner: Owner, name: Name) -> &'a VariableWriters {
        self.note(name, Topic::Variable(owner)).variable(owner, name)
    }

    pub fn project_defines(&self, name: Name) -> bool {
        self.note(name, Topic::Existence).project_defines(name)
    }

    pub fn may_be_on_any_object(&self, name: Name) -> bool {
        self.note(name, Topic::Existence).may_be_on_any_object(name)
    }

    pub fn tag(&self, scope: Name, name: Name) -> Option<Type> {
        self.note(name, Topic::Tag(scope)).tag(scope, name)
    }

    pub fn constant_in(&self, body: BodyRef, name: Name) -> Lookup {
        self.note(name, Topic::Constant).constant_in(body, name)
    }

    pub fn constant_of(&self, scope: Name, name: Name) -> Lookup {
        self.about(scope);
        self.note(name, Topic::Constant).constant_of(scope, name)
    }

    fn about(&self, class: Name) -> &'a Index {
        self.note(class, Topic::Ancestry)
    }

    pub fn chain(&self, owner: Owner) -> &'a [Owner] {
        self.about(owner.class).chain(owner)
    }

    pub fn heirs(&self, owner: Owner) -> &'a [Owner] {
        self.note(owner.class, Topic::Heirs).heirs(owner)
    }

    pub fn hosts(&self, module: Owner) -> Option<&'a [Owner]> {
        self.note(module.class, Topic::Heirs).known_hosts(module)
    }

    pub fn superclasses(&self, class: Name) -> impl Iterator<Item = Name> + use<'a> {
        self.about(class).superclasses(class)
    }

    pub fn is_of_tests(&self, class: Name) -> bool {
        self.about(class).is_of_tests(class)
    }

    pub fn is_a(&self, owner: Owner, class: Name) -> Option<bool> {
        let answer = self.about(owner.class).is_a(owner, class);
        if answer != Some(true) {
            // It may come to be mixed into objects that we cannot identify.
            self.about(class);
        }
        answer
    }

    pub fn may_overlap(&self, owner: Owner, class: Name) -> bool {
        self.about(class);
        self.about(owner.class).may_overlap(owner, class)
    }

    pub fn builtin(&self, class: Name) -> Option<builtin::Class> {
        self.about(class).builtin(class)
    }

    pub fn is_module(&self, class: Name) -> bool {
        self.about(class).is_module(class)
    }

    pub fn is_own(&self, class: Name) -> bool {
        self.about(class).is_own(class)
    }

    /// Whether `ancestor` is among the superclasses of `class`.
    pub fn is_below(&self, class: Name, ancestor: Name) -> bool {
        self.about(class).is_below(class, ancestor)
    }

    pub fn is_private_constant(&self, scope: Name, name: Name) -> bool {
        self.about(scope).is_private_constant(scope, name)
    }

    pub fn declared_variable(&self, owner: Owner, name: Name) -> Option<Type> {
        if self.declared.variables.is_empty() {
            return None;
        }
        self.about(owner.class).declared_variable(owner, name)
    }
}

/// What goes unnoted. If one of these answers changes, so does the body that it is about, or all.
impl<'a> Inquiry<'a> {
    pub fn context(&self, body: BodyRef) -> &'a BodyContext {
        self.index.context(body)
    }

    pub fn this(&self, body: BodyRef) -> Option<Owner> {
        self.index.this(body)
    }

    pub fn target(&self, file: FileId, target: TargetId) -> Option<Owner> {
        self.index.target(file, target)
    }

    pub fn signature_of_body(&self, body: BodyRef) -> Option<&'a DeclaredMethod> {
        self.index.signature_of_body(body)
    }

    pub fn is_gem(&self, body: BodyRef) -> bool {
        self.index.is_gem(body.file)
    }

    pub fn is_test(&self, body: BodyRef) -> bool {
        self.index.is_test(body.file)
    }
}
