//! What one file defines, exactly as written.
//!
//! An outline holds no positions, so most edits leave it equal and the index stands. It resolves
//! nothing either: `include Foo` records the path `Foo`, and the index finds out what that is.

pub(crate) mod expansion;
mod interface;
mod literal;
mod names;
mod origins;
mod references;
mod rewriters;
mod salvage;
mod walk;

use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::{BodyId, Name, SourceFile};

pub(crate) use expansion::{Associated, Association, Effect, Expansion, Schema, Table};
pub(crate) use interface::{Arity, BlockUse, Interface, arity, keeps_self};
pub(crate) use literal::Literal;
pub(crate) use names::{NamePattern, Patterns};
pub(crate) use origins::{Origin, Origins};

use crate::types::Type;

/// The definitions of one file.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Outline {
    pub(crate) targets: Vec<Target>,
    /// The first is the top level.
    pub(crate) nestings: Vec<Nesting>,
    pub(crate) definitions: Vec<(TargetId, Definition)>,
    /// One for each body of the file.
    pub(crate) bodies: Vec<BodyContext>,
    pub(crate) requires: Vec<Require>,
}

impl Outline {
    pub(crate) fn of(file: &SourceFile) -> Self {
        walk::outline(file, None).0
    }

    /// Whether the two differ in nothing but the instance variables that their code sets.
    pub(crate) fn has_hierarchy_of(&self, other: &Self) -> bool {
        let Self { targets, nestings, definitions, bodies, requires } = self;
        let counts = |entry: &&(_, _)| !matches!(entry.1, Definition::WritesVariable(_));
        (targets, nestings, bodies, requires)
            == (&other.targets, &other.nestings, &other.bodies, &other.requires)
            && definitions.iter().filter(counts).eq(other.definitions.iter().filter(counts))
    }

    /// An outline with the fixed targets and the top level, to add definitions to.
    pub(crate) fn blank() -> Self {
        Self {
            targets: vec![Target::Unknown, Target::Object, Target::Main],
            nestings: vec![Nesting { parent: None, target: TargetId::OBJECT }],
            ..Self::default()
        }
    }

    pub(crate) fn add_target(&mut self, target: Target) -> TargetId {
        self.targets.push(target);
        TargetId(self.targets.len() as u32 - 1)
    }

    pub(crate) fn add_nesting(&mut self, parent: NestingId, target: TargetId) -> NestingId {
        self.nestings.push(Nesting { parent: Some(parent), target });
        NestingId(self.nestings.len() as u32 - 1)
    }
}

/// A position in [`Outline::targets`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TargetId(pub(crate) u32);

impl TargetId {
    pub(crate) const UNKNOWN: Self = Self(0);
    pub(crate) const OBJECT: Self = Self(1);
    pub(crate) const MAIN: Self = Self(2);
}

/// A position in [`Outline::nestings`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct NestingId(pub(crate) u32);

/// One level of `class` or `module` keywords, through which constants are looked up.
#[derive(Debug, PartialEq)]
pub(crate) struct Nesting {
    pub(crate) parent: Option<NestingId>,
    pub(crate) target: TargetId,
}

/// A class or module, as the file refers to it. Targets refer only to earlier targets.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    /// One that only running the code would tell.
    Unknown,
    Object,
    /// The class of the top-level `self`.
    Main,
    /// Made or reopened here, by a keyword or by `Name = Class.new`.
    Declared {
        path: ConstantPath,
        kind: Kind,
    },
    /// Made here and given no name.
    Anonymous(Kind),
    /// Whatever a constant names.
    Named(ConstantPath),
    Singleton(TargetId),
    /// Whichever classes come to mix in the module.
    Hosts(TargetId, Hook),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Module,
    Class { superclass: Option<TargetId> },
}

/// How a host takes a module in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Hook {
    Included,
    Extended,
}

/// `A::B::C`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ConstantPath {
    pub(crate) start: PathStart,
    pub(crate) segments: Vec<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PathStart {
    Lexical(NestingId),
    Within(TargetId),
}

/// One thing that the file does to a target.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Definition {
    /// A `tentative` method may never get defined, so it hides no other.
    Method {
        name: Name,
        source: MethodSource,
        visibility: Visibility,
        tentative: bool,
    },
    Alias {
        new: Name,
        old: Name,
        tentative: bool,
    },
    Visibility(Name, Visibility),
    /// Visibility is set by names that we cannot read.
    UnknownVisibility,
    ModuleFunction(Name),
    Mixin {
        module: TargetId,
        prepend: bool,
    },
    /// Somewhere it is mixed in by code that may never run.
    Optional,
    /// `alias` is what the value names, if it is written as a constant.
    Constant {
        name: Name,
        alias: Option<TargetId>,
    },
    /// A constant that exists, with a value that we do not see here.
    Autoload(Name),
    /// Methods with names that we can read only in part.
    OpenMethods(NamePattern),
    OpenConstants(NamePattern),
    /// Code that may put other methods, or other values, in the place of those that we know.
    Replaces(Replacement),
    /// `remove_method`, which uncovers an inherited method.
    Removes(Name),
    /// It undefines methods by computed names, so even those that every object has may be gone.
    BlankSlate,
    WritesVariable(Name),
    /// Its value is handed to code that names it by a symbol.
    ExposesVariable(Name),
    PrivateConstant(Name),
    /// Instance variables that code we cannot read may set.
    UnknownVariables(NamePattern),
    Macro(Macro),
    Expansion(Box<Expansion>),
    Schema(Box<Schema>),
}

/// What may take the place of a known method or variable.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Replacement {
    /// Whatever has a computed name. `within` is the method that computes it, from its arguments.
    Computed { names: NamePattern, within: Option<Name> },
    /// The methods of a module that a method mixes in, ahead of the receiver's own.
    Mixin(TargetId),
}

/// A call in a class body that no rewriter knows. It may define anything.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Macro {
    pub(crate) name: Name,
    /// The methods that it may wrap.
    pub(crate) mentions: Box<[Name]>,
    /// The macro in whose arguments or block it stands, or `lambda`.
    pub(crate) within: Option<Name>,
    /// An [`Expansion`] says what it does, if it is Rails's.
    pub(crate) is_expanded: bool,
}

/// Where a method's behaviour comes from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum MethodSource {
    Body(BodyId),
    /// Returns the instance variable or record member.
    Reader(Name),
    Writer(Name),
    /// The `initialize` of a `Struct` or `Data`.
    Record(Record),
    /// Calls `method` on the value of an instance variable.
    Delegate {
        variable: Name,
        method: Name,
    },
    /// Calls `method` on what the method or instance variable `to` gives.
    Forward {
        to: Name,
        method: Name,
    },
    /// Made by a macro. In `returns`, `instance` stands for one of the receiver's.
    Generated {
        arity: Arity,
        returns: Type,
    },
    /// A block that takes at least and at most so many arguments.
    Block(Arity),
    /// Acts as `Class#new`.
    Constructor,
    /// It exists, and that is all we know.
    Opaque,
    Undefined,
}

/// The members of a `Struct` or `Data`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) members: std::sync::Arc<[Name]>,
    /// `Data` needs every member.
    pub(crate) all_required: bool,
}

/// What inference needs to know of a body's surroundings, and callers of its parameters.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct BodyContext {
    pub(crate) nesting: NestingId,
    /// The class of `self`.
    pub(crate) this: TargetId,
    /// For a method, its name.
    pub(crate) method: Option<Name>,
    /// It stands under a test of the Ruby version or platform, so it may not be meant for ours.
    pub(crate) guarded: bool,
    pub(crate) interface: Interface,
}

/// Code that the file loads.
#[derive(Debug, PartialEq)]
pub(crate) enum Require {
    Feature(Box<str>),
    Relative(Box<str>),
    /// By a name that we cannot read.
    Unknown,
}
