//! What generating signatures comes to.

use std::path::PathBuf;

/// What `sig-gen` proposes.
#[non_exhaustive]
pub struct Proposal {
    /// Each method of the reported files, in the order written.
    pub candidates: Vec<Candidate>,
    /// The files that would change, by path.
    pub edits: Vec<Edit>,
    /// The Ruby files that were left out, and why.
    pub warnings: Vec<String>,
}

/// One method, and the signature for it.
#[non_exhaustive]
pub struct Candidate {
    /// The Ruby file that defines it, as the user would write it.
    pub path: String,
    /// The full name of its class or module.
    pub class: String,
    /// Its name.
    pub method: String,
    /// Whether it belongs to the class itself.
    pub singleton: bool,
    /// How it compares with the project's signatures.
    pub classification: Classification,
    /// Its line of RBS, unless it is skipped.
    pub rbs: Option<String>,
}

/// How a generated signature compares with the project's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Classification {
    /// It is new, and so is the file that it goes into.
    NewFile,
    /// It is new, and goes into a file that exists.
    NewMethod,
    /// The method returns less than the project declares. That is reported, but never written.
    TighterReturn,
    /// The project declares the same return type.
    Equivalent,
    /// There is nothing to propose, for this reason.
    Skipped(&'static str),
}

/// An RBS file with what is new added to it.
#[non_exhaustive]
pub struct Edit {
    /// Absolute.
    pub path: PathBuf,
    /// `None` if the file does not exist.
    pub before: Option<Vec<u8>>,
    /// All of `before`, and the additions.
    pub after: Vec<u8>,
}
