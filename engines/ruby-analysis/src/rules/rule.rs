//! What a rule is.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use rigor_core::explain::{self, ExplainRule};

/// One kind of diagnostic.
#[derive(Clone, Copy)]
pub struct Rule {
    entry: &'static explain::Rule,
    levels: Levels,
}

/// A preset of severities.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Profile {
    /// For a first look at an old project.
    Lenient,
    /// An error is a line that fails whenever it is reached, or contradicts a declared signature.
    #[default]
    Balanced,
    /// Most warnings become errors.
    Strict,
}

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the usual three")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

/// A rule's severity under the lenient, balanced and strict profiles.
pub(super) type Levels = [Option<Severity>; 3];

pub(super) const ERROR: Option<Severity> = Some(Severity::Error);
pub(super) const WARNING: Option<Severity> = Some(Severity::Warning);
pub(super) const INFO: Option<Severity> = Some(Severity::Info);
pub(super) const OFF: Option<Severity> = None;

/// How to silence any rule.
pub(super) const SUPPRESSION: &str = "Put `# rigor:disable {id}` on the line or `# rigor:disable-file {id}` in the file, \
    or list the rule under `disable:` in .rigor.yml.";

impl Rule {
    pub(super) const fn new<Declaration: ExplainRule>(levels: Levels) -> Self {
        Self { entry: Declaration::RULE, levels }
    }

    /// The full id, such as `call.undefined-method`.
    pub fn id(self) -> &'static str {
        self.entry.id
    }

    /// The part of the id before the dot.
    pub fn family(self) -> &'static str {
        self.entry.family()
    }

    /// `None` if the profile turns the rule off.
    pub fn severity(self, profile: Profile) -> Option<Severity> {
        self.levels[profile as usize]
    }

    /// What `explain` says of it.
    pub fn entry(self) -> &'static explain::Rule {
        self.entry
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Rule {}

impl Ord for Rule {
    fn cmp(&self, other: &Self) -> Ordering {
        self.id().cmp(other.id())
    }
}

impl PartialOrd for Rule {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id().hash(state);
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}
