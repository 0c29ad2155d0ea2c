//! What a framework makes of one call's arguments.

use rigor_ruby_syntax::{ExprId, Name};
use rigor_ruby_types::Type;

#[derive(Default)]
pub struct Review {
    pub calls: Vec<NamedCall>,
    pub locals: Vec<(TemplateLocal, Type)>,
    pub complaints: Vec<(ExprId, Complaint)>,
}

/// A call that the framework makes of a method that an argument names.
pub struct NamedCall {
    pub at: ExprId,
    pub receiver: Type,
    /// The method of the receiver on whose result the call is made.
    pub via: Option<Name>,
    pub name: Name,
    /// The framework does without the method if it is missing, though that is seldom meant.
    pub is_optional: bool,
}

/// What a template is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TemplateLocal {
    /// Its path; `None` for one that we cannot identify.
    pub template: Option<Name>,
    pub local: GivenLocal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GivenLocal {
    Named(Name),
    /// Locals whose names we cannot read.
    Unnamed,
    /// Nothing: the template is rendered.
    None,
}

#[derive(Clone)]
pub struct Complaint {
    pub fault: Fault,
    pub message: String,
    /// The call fails whenever it is reached, or its result is used.
    pub is_sure: bool,
    /// The method whose absence the complaint rests on, with the receiver that lacks it. With `bot`
    /// for a receiver, it rests on the name being spelled nowhere else.
    pub subject: Option<(Type, Name)>,
    pub suggestion: Option<&'static str>,
}

/// What is wrong with an argument.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Count,
    Keyword,
    Value,
    Attribute,
    Class,
    Template,
    Translation,
}

impl NamedCall {
    pub fn new(at: ExprId, receiver: Type, name: Name) -> Self {
        Self { at, receiver, via: None, name, is_optional: false }
    }
}

impl Complaint {
    pub fn new(fault: Fault, message: String) -> Self {
        Self { fault, message, is_sure: true, subject: None, suggestion: None }
    }
}
