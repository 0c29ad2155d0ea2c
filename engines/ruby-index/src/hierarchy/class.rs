//! What the hierarchy holds of each class.

use rigor_ruby_signatures as builtin;
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tables::MethodTable;
use crate::doubt::Doubt;
use crate::ids::{FileId, Owner};
use crate::outline::Patterns;
use crate::shared::Shared;

/// A class or module that the project defines or reopens.
#[derive(Clone)]
pub(crate) struct Class {
    pub(crate) is_module: bool,
    /// Ruby's own class of this name, which the project's adds to.
    pub(crate) builtin: Option<builtin::Class>,
    pub(crate) superclass: Option<Name>,
    /// Whether a `class` or `module` keyword, or the like, makes it in this project.
    pub(crate) declared: bool,
    /// Whether a gem does.
    pub(crate) from_gem: bool,
    /// Whether a test does, and whether other code does.
    pub(crate) in_tests: bool,
    pub(crate) outside_tests: bool,
    /// Whether a file that the whole project loads declares it.
    pub(crate) in_main_code: bool,
    /// The other files that give it another superclass, and so mean a class of their own.
    pub(crate) shadowed_in: Vec<FileId>,
    pub(crate) instance: Members,
    pub(crate) singleton: Members,
    /// What it includes and extends, in the order written.
    pub(crate) mixed: Vec<(Side, Owner)>,
    pub(crate) constants: FxHashMap<Name, Declaration>,
    pub(crate) open_constants: Patterns,
    pub(crate) private_constants: Vec<Name>,
}

#[derive(Clone, Default)]
pub(crate) struct Members {
    pub(crate) methods: MethodTable,
    /// In the order mixed in: the last is searched first.
    pub(crate) includes: Vec<Owner>,
    pub(crate) prepends: Vec<Owner>,
    pub(crate) open: Patterns,
    pub(crate) open_variables: Patterns,
    pub(crate) exposed_variables: Vec<Name>,
    /// The methods that metaprogramming may put others in the place of.
    pub(crate) replaced: FxHashSet<Name>,
    pub(crate) replaced_patterns: Patterns,
    /// Any of its inherited methods may be gone, or be replaced for one instance.
    pub(crate) is_blank_slate: bool,
    pub(crate) unknown_visibility: bool,
    /// It acts as if it had a `method_missing`.
    pub(crate) answers_anything: bool,
    pub(crate) made_public: Vec<Name>,
    /// It may not be among the ancestors that list it.
    pub(crate) optional: bool,
    /// It is mixed into objects that we cannot identify.
    pub(crate) is_loose: bool,
    /// It stands for a module of the listed gems that define this namespace.
    pub(crate) listed_as: Option<Name>,
    /// The owners whose instance variables a framework hands to this one's objects.
    pub(crate) lenders: Vec<Owner>,
    /// Only the rules read these. What they mean for inference is in the fields above.
    pub(crate) doubts: Vec<Doubt>,
}

/// A constant of one of the project's classes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Declaration {
    Module(Name),
    Alias(Name),
    Value { once: bool },
    Unknown,
}

/// What the heirs of an owner have that the owner lacks.
#[derive(Default)]
pub(crate) struct Family {
    /// The heirs, and their other ancestors.
    pub(crate) links: FxHashSet<Owner>,
    /// Those of them that some heir searches before the owner.
    pub(crate) ahead: FxHashSet<Owner>,
    /// Those of them that are Ruby's own, in a fixed order.
    pub(crate) builtins: Vec<Owner>,
    /// Names that some heir may answer in ways we cannot read.
    pub(crate) open: Patterns,
    pub(crate) open_variables: Patterns,
}

/// What is defined on objects that we could not identify, and so may exist on any.
#[derive(Clone, Default)]
pub(crate) struct Unplaced {
    pub(crate) methods: FxHashSet<Name>,
    pub(crate) patterns: Patterns,
    pub(crate) constants: FxHashSet<Name>,
    /// The methods that may be replaced on any object.
    pub(crate) replaced: FxHashSet<Name>,
    /// The instance variables that may be set on any object.
    pub(crate) variables: FxHashSet<Name>,
    /// Methods with wholly unknown names are defined.
    pub(crate) has_computed_names: bool,
    pub(crate) has_computed_constants: bool,
    /// Modules that we cannot identify are mixed in.
    pub(crate) has_computed_mixins: bool,
    /// The methods that tests add to, or replace in, classes that are not their own.
    pub(crate) by_tests: FxHashSet<Name>,
    /// The methods that gems may add to, or replace in, classes that are not their own.
    pub(crate) by_gems: FxHashSet<Name>,
}

impl Class {
    pub(crate) fn new(is_module: bool, builtin: Option<builtin::Class>) -> Shared<Self> {
        Shared::new(Self {
            is_module: builtin.map_or(is_module, |class| class.is_module()),
            builtin,
            superclass: None,
            declared: false,
            from_gem: false,
            in_tests: false,
            outside_tests: false,
            in_main_code: false,
            shadowed_in: Vec::new(),
            instance: Members::default(),
            singleton: Members::default(),
            mixed: Vec::new(),
            constants: Default::default(),
            open_constants: Default::default(),
            private_constants: Vec::new(),
        })
    }
}
