//! What inference has seen that may be a bug.

use rigor_ruby_index::{BodyRef, Owner};
use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::{ExprId, Name, Span};
use rigor_ruby_types::Type;

use crate::raised::Raised;
use crate::review::Complaint;

/// Something that inference has seen, and that may be a bug.
#[derive(Clone)]
pub struct Finding {
    pub body: BodyRef,
    pub span: Span,
    /// Every run of the body gets there.
    pub certain: bool,
    /// It rests on what the project's own callers pass, and others may pass something else.
    pub unseen: bool,
    /// It is a lone statement under a catch-all `rescue`, or under a version test.
    pub is_tried: bool,
    /// The call, in another method, for whose arguments it was found. That line is the one that
    /// fails whenever it is reached, so the report goes there.
    pub caller: Option<Caller>,
    pub problem: Problem,
}

#[derive(Clone, Copy)]
pub struct Caller {
    pub body: BodyRef,
    pub span: Span,
    pub name: Name,
}

#[derive(Clone)]
pub enum Problem {
    MissingMethod(MissingMethod),
    NilReceiver(NilReceiver),
    /// `within` is the class before the `::`. Unless `closed`, something unread may define it.
    MissingConstant {
        name: Name,
        within: Option<Name>,
        closed: bool,
    },
    /// Every method that the call may reach refuses it. `owner` has the first of them.
    Refused {
        objection: Objection,
        owner: Owner,
        name: Name,
        receiver: Type,
    },
    /// `super` in the method `name` of `owner`.
    NoSuperMethod {
        owner: Owner,
        name: Name,
    },
    /// A variable that nothing sets. `method` is called on it, unless reading it raises already.
    UnsetVariable {
        name: Name,
        owner: Owner,
        method: Option<Name>,
    },
    Complaint(Complaint),
    /// No pattern can match a value of this type.
    NoMatch(Type),
    /// `dump_type`, or with an expectation `assert_type`.
    Annotation {
        expected: Option<Box<str>>,
        actual: Type,
    },
}

/// Why a method would raise instead of running.
#[derive(Clone)]
pub enum Objection {
    Arity {
        given: usize,
        wanted: (usize, Option<usize>),
    },
    UnknownKeyword {
        name: Name,
        known: Vec<Name>,
    },
    MissingKeywords(Vec<Name>),
    Type {
        given: Type,
        wanted: Type,
    },
    Hidden(Visibility),
    NotAnException(Type),
    Frozen,
    ZeroDivision,
    AbsentKey {
        key: Type,
        known: Vec<Name>,
    },
    NoBlock,
    /// The elements of the receiver lack the method `needed`. Unless `is_filled`, there may be none.
    Elements {
        element: Type,
        needed: Name,
        is_filled: bool,
    },
}

/// A call for which inference found no method.
#[derive(Clone)]
pub struct MissingMethod {
    pub name: Name,
    pub receiver: Type,
    /// Its known members, and those that a framework hands their calls to.
    pub searched: Type,
    /// Nothing that we could not read may answer it either.
    pub closed: bool,
    pub on_self: bool,
    pub is_identifier: bool,
    /// A symbol names the method.
    pub is_named: bool,
}

/// A call that nil lacks, on a value that may be nil.
#[derive(Clone)]
pub struct NilReceiver {
    pub name: Name,
    pub receiver: ExprId,
    pub ty: Type,
}

impl Finding {
    /// One that holds wherever it stands.
    pub fn plain(body: BodyRef, span: Span, problem: Problem) -> Self {
        Self { body, span, certain: true, unseen: false, is_tried: false, caller: None, problem }
    }

    /// Whether, found in a method that was inferred for one call's arguments, it dooms that call.
    pub(crate) fn fails_every_call(&self) -> bool {
        self.certain
            && match &self.problem {
                Problem::MissingMethod(missing) => missing.closed,
                Problem::NilReceiver(_) | Problem::Refused { .. } => true,
                _ => false,
            }
    }

    /// Whether only the project's own callers bear it out, and they may never get there.
    pub fn is_circumstantial(&self) -> bool {
        self.unseen && !self.certain
    }

    /// The body that a report of it would point into.
    pub(crate) fn shown_in(&self) -> BodyRef {
        self.caller.map_or(self.body, |caller| caller.body)
    }
}

impl Objection {
    pub(crate) fn raises(&self) -> Raised {
        match self {
            Self::Arity { .. } | Self::UnknownKeyword { .. } | Self::MissingKeywords(_) => {
                Raised::ARGUMENT
            }
            Self::Type { .. } => Raised::TYPE | Raised::ARGUMENT,
            Self::Hidden(_) => Raised::NO_METHOD,
            Self::NotAnException(_) => Raised::TYPE,
            Self::NoBlock => Raised::LOCAL_JUMP,
            Self::Elements { .. } => Raised::TYPE | Raised::ARGUMENT,
            Self::Frozen => Raised::FROZEN,
            Self::ZeroDivision => Raised::ZERO_DIVISION,
            Self::AbsentKey { .. } => Raised::LOOKUP,
        }
    }

    /// Whether other values in the same places might be accepted.
    pub(crate) fn depends_on_types(&self) -> bool {
        matches!(
            self,
            Self::Type { .. }
                | Self::NotAnException(_)
                | Self::ZeroDivision
                | Self::AbsentKey { .. }
                | Self::Elements { .. }
        )
    }
}
