//! The signatures that are proposed for a file, as plain data.

use rigor_ruby_signatures::rbs;

/// Where the types of generated parameters come from.
#[derive(Clone, Copy)]
pub enum ParameterTypes<'a> {
    /// Nowhere, and so each return type holds for any caller.
    Untyped,
    /// From the calls in the files whose paths this accepts.
    Observed(&'a (dyn Fn(&str) -> bool + Sync)),
}

/// What one Ruby file defines.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct FileSignatures {
    /// The classes and modules that it opens and that RBS can name.
    pub classes: Vec<String>,
    /// Its methods, in the order written.
    pub methods: Vec<MethodSignature>,
}

/// One method of a [`FileSignatures`].
#[derive(Debug)]
#[non_exhaustive]
pub struct MethodSignature {
    /// The full name of its class or module.
    pub class: String,
    /// Its name.
    pub name: String,
    /// Whether it belongs to the class itself.
    pub singleton: bool,
    /// RBS has no `protected`, which counts as public.
    pub private: bool,
    /// How it compares with what the project declares.
    pub standing: Standing,
    /// Its type; none if it is skipped.
    pub overloads: Vec<rbs::Overload>,
    /// The classes that its type names.
    pub mentions: Vec<String>,
}

/// How an inferred signature compares with the project's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// The project declares none.
    New,
    /// The method returns less than the project declares.
    Tighter,
    /// Both give the same return type.
    Equivalent,
    /// There is nothing to propose, for this reason.
    Skipped(&'static str),
}
