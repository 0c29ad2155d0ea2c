//! What a gem's source says, before it is set beside other gems.

use std::collections::{BTreeMap, BTreeSet};

/// The namespace of patches that may land on anything.
pub(crate) const ANY_OBJECT: &str = "Object";
pub(crate) const MINITEST: &str = "Minitest";
pub(crate) const RSPEC: &str = "RSpec";
pub(crate) const VIEWS: &str = "ActionView";

/// A set of names, in which `%` stands for any text.
pub(crate) type Names = BTreeSet<String>;

/// The surveys of all gems, by name.
pub(crate) type Surveys = BTreeMap<String, Survey>;

/// All releases of one gem.
#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) dependencies: Names,
    /// The files on its load path, as `require` names them.
    pub(crate) features: Names,
    /// The constants that it defines or reopens, by their full paths.
    pub(crate) constants: BTreeMap<String, ConstantKind>,
    pub(crate) members: BTreeMap<Host, Members>,
    /// Methods of objects that are certainly its own, though their class is unknown.
    pub(crate) other_methods: Names,
    /// The first segments of the constants that it mentions.
    pub(crate) mentions: Names,
    pub(crate) answers_anything: bool,
}

impl Survey {
    pub(crate) fn declare(&mut self, path: String, kind: ConstantKind) {
        let known = self.constants.entry(path).or_insert(kind);
        *known = kind.max(*known);
    }

    pub(crate) fn members_of(&mut self, host: &Host) -> &mut Members {
        self.members.entry(host.clone()).or_default()
    }
}

/// What a constant holds. A later kind is the stronger evidence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ConstantKind {
    Value,
    Class,
    Module,
}

/// The class or module that a definition lands on.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Host {
    /// The one that `class` or `module` opens, by its full path.
    Declared(String),
    /// The one that a constant names, as in `String.class_eval`.
    Mentioned(Reference),
    /// Some class in this namespace of a framework, as in an `on_load` block.
    Framework(&'static str),
    /// One that the gem makes with `Class.new`.
    Anonymous,
    /// Whichever the gem is handed.
    Unknown,
}

/// A constant as it is written: the full paths that it may have, innermost first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Reference(pub(crate) Vec<String>);

/// What is defined on a host.
#[derive(Default)]
pub(crate) struct Members {
    /// What goes with a module when it is mixed in.
    pub(crate) shared: Side,
    /// What stays behind, such as `def self.name`.
    pub(crate) singleton: Side,
}

#[derive(Default)]
pub(crate) struct Side {
    /// Methods and instance variables.
    pub(crate) names: Names,
    pub(crate) mixins: BTreeSet<Mixin>,
    /// Whether it has methods whose names could not be worked out.
    pub(crate) is_incomplete: bool,
}

/// The argument of `include`, `extend` or the like.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mixin {
    Named(Reference),
    /// This module or any inside it, as in `include Models.const_get(name)`.
    Within(Reference),
    Unknown,
}

/// Whether `path` is `namespace` or lies inside it.
pub(crate) fn is_within(path: &str, namespace: &str) -> bool {
    path.strip_prefix(namespace).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

/// `A`, `A::B` and `A::B::C`, for `A::B::C`.
pub(crate) fn prefixes(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    let ends: Vec<_> = path.match_indices("::").map(|(end, _)| end).chain([path.len()]).collect();
    ends.into_iter().map(|end| &path[..end])
}

/// What the names of a gem, its main file and its module share: `net-ssh`, `net/ssh`, `Net::SSH`.
pub(crate) fn letters(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).collect()
}
