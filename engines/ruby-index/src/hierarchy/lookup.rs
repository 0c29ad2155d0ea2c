//! The answer to what a constant names.

use rigor_ruby_signatures as builtin;
use rigor_ruby_syntax::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    Module(Name),
    /// Assigned in the project, in `once` place or several.
    Value {
        owner: Name,
        once: bool,
    },
    Builtin(builtin::Constant),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup {
    Found(Constant),
    /// It may exist, and we know nothing more.
    Unknown,
    Missing,
}

impl Lookup {
    /// The class or module that was found.
    pub fn module(self) -> Option<Name> {
        match self {
            Self::Found(Constant::Module(name)) => Some(name),
            _ => None,
        }
    }
}
