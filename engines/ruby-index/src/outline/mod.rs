//! What one file defines, exactly as written.
//!
//! An outline holds no positions, so most edits leave it equal and the index stands. It resolves
//! nothing either: `include Foo` records the path `Foo`, and the index finds out what that is.

mod assignments;
mod dialect;
mod interface;
mod literal;
mod names;
mod origins;
mod place;
mod references;
mod rewriters;
mod salvage;
mod walk;
mod written_call;

pub use dialect::{BlockCall, BlockScope, Dialect, Enclosure, GivenModule};
pub use interface::{Arity, BlockUse, Interface, arity, keeps_self};
pub use literal::Literal;
pub(crate) use names::Patterns;
pub use names::{HOLE, NamePattern, Spelling};
pub use origins::{Origin, Origins};

use std::sync::Arc;

use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::{BodyId, ExprId, Name, SourceFile};
use rigor_ruby_types::Type;
use walk::{Walker, walk_file};
pub use written_call::WrittenCall;

/// The definitions of one file.
#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    pub targets: Vec<Target>,
    /// The first is the top level.
    pub nestings: Vec<Nesting>,
    pub definitions: Vec<(TargetId, Definition)>,
    /// One for each body of the file.
    pub bodies: Vec<BodyContext>,
    pub requires: Vec<Require>,
}

impl Outline {
    pub fn of(file: &SourceFile, dialect: Dialect) -> Self {
        walk_file(file, dialect, None).outline
    }

    pub(crate) fn with_class_blocks(
        file: &SourceFile,
        dialect: Dialect,
    ) -> (Self, Box<[ClassBlock]>) {
        let Walker { outline, mut class_blocks, .. } = walk_file(file, dialect, None);
        class_blocks.sort_unstable_by_key(|it| (it.body, it.block));
        (outline, class_blocks.into())
    }

    /// The classes whose keywords stand around a place, innermost first, without the top level.
    pub fn scopes(&self, nesting: NestingId) -> impl Iterator<Item = TargetId> + Clone {
        let at = |nesting: NestingId| &self.nestings[nesting.0 as usize];
        std::iter::successors(Some(at(nesting)), move |nesting| nesting.parent.map(at))
            .filter(|nesting| nesting.parent.is_some())
            .map(|nesting| nesting.target)
    }

    /// What it requires by name.
    pub fn features(&self) -> impl Iterator<Item = &str> {
        self.requires.iter().filter_map(|require| match require {
            Require::Feature(feature) => Some(&**feature),
            _ => None,
        })
    }

    /// Its macros, in order.
    pub fn macros(&self) -> impl Iterator<Item = (TargetId, &Macro)> {
        self.definitions.iter().filter_map(|(target, definition)| match definition {
            Definition::Macro(written) => Some((*target, &**written)),
            _ => None,
        })
    }

    /// Whether the two differ in nothing but the instance variables that their code sets.
    pub fn has_hierarchy_of(&self, other: &Self) -> bool {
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
pub struct TargetId(pub u32);

impl TargetId {
    pub(crate) const UNKNOWN: Self = Self(0);
    pub(crate) const OBJECT: Self = Self(1);
    pub(crate) const MAIN: Self = Self(2);
    /// Only a template has it.
    pub(crate) const VIEW: Self = Self(3);
}

/// A position in [`Outline::nestings`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NestingId(pub u32);

/// One level of `class` or `module` keywords, through which constants are looked up.
#[derive(Debug, PartialEq)]
pub struct Nesting {
    pub parent: Option<NestingId>,
    pub target: TargetId,
}

/// A class or module, as the file refers to it. Targets refer only to earlier targets.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// One that only running the code would tell.
    Unknown,
    /// The same, but it is picked from those that exist.
    Chosen,
    /// A module that a framework makes.
    MadeUp(Name),
    /// The class of a template's `self`, which is for a framework to say.
    View,
    Object,
    /// The class of the top-level `self`.
    Main,
    /// Made or reopened here, by a keyword or by `Name = Class.new`.
    Declared {
        path: ConstantPath,
        kind: ModuleKind,
    },
    /// Made here and given no name.
    Anonymous(ModuleKind),
    /// Whatever a constant names.
    Named(ConstantPath),
    Singleton(TargetId),
    /// Whichever classes come to mix in the module.
    Hosts(TargetId, Hook),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ModuleKind {
    Module,
    Class { superclass: Option<TargetId> },
}

/// How a host takes a module in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hook {
    Included,
    Extended,
}

/// `A::B::C`.
#[derive(Clone, Debug, PartialEq)]
pub struct ConstantPath {
    pub start: PathStart,
    pub segments: Vec<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PathStart {
    Lexical(NestingId),
    Within(TargetId),
}

/// One thing that the file does to a target.
#[derive(Clone, Debug, PartialEq)]
pub enum Definition {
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
    /// The same, in a method that takes the unknown part from its arguments.
    NamedByCallers {
        names: NamePattern,
        within: Name,
    },
    OpenConstants(NamePattern),
    /// Code that may put other methods, or other values, in the place of those that we know.
    Replaces(Overwrite),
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
    Macro(Box<Macro>),
}

impl Definition {
    /// The method that it makes, if it names that exactly.
    pub fn method(&self) -> Option<Name> {
        match self {
            Self::Method { name, .. } | Self::Alias { new: name, .. } => Some(*name),
            _ => None,
        }
    }
}

/// A block that is run as a class body. It has a position, so it is kept beside the outline.
#[derive(Clone, Copy)]
pub struct ClassBlock {
    pub body: BodyId,
    pub block: ExprId,
    /// The class of `self`.
    pub this: TargetId,
}

/// What may take the place of a known method or variable.
#[derive(Clone, Debug, PartialEq)]
pub enum Overwrite {
    /// Whatever has a computed name. `within` is the method that computes it, from its arguments.
    Computed { names: NamePattern, within: Option<Name> },
    /// The methods of a module that a method mixes in, ahead of the receiver's own.
    Mixin(TargetId),
}

/// A call on a class that no rewriter knows. Unless a framework does, it may define anything.
#[derive(Clone, Debug, PartialEq)]
pub struct Macro {
    pub call: WrittenCall,
    pub nesting: NestingId,
    /// The macro in whose arguments or block it stands, or `lambda`.
    pub within: Option<Name>,
    /// The `def` that it stands in.
    pub method: Option<Name>,
    /// Otherwise it is outlined only because the [`Dialect`] knows its name.
    pub is_in_class_body: bool,
    /// It may never run.
    pub tentative: bool,
    pub in_unknown_block: bool,
}

/// Where a method's behaviour comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum MethodSource {
    Body(BodyId),
    /// Returns the instance variable or record member.
    Reader(Name),
    Writer(Name),
    /// The `initialize` of a `Struct` or `Data`.
    Record(Arc<Record>),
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
    /// Gives what a block gave, which inference has stored under the method's name.
    Stored,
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
pub struct Record {
    pub members: Box<[Name]>,
    /// `Data` needs every member.
    pub all_required: bool,
}

/// What inference needs to know of a body's surroundings, and callers of its parameters.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BodyContext {
    pub nesting: NestingId,
    /// The class of `self`.
    pub this: TargetId,
    /// For a method, its name.
    pub method: Option<Name>,
    /// It stands under a test of the Ruby version or platform, so it may not be meant for ours.
    pub guarded: bool,
    pub interface: Interface,
}

/// Code that the file loads.
#[derive(Debug, PartialEq)]
pub enum Require {
    Feature(Box<str>),
    Relative(Box<str>),
    /// By a name that we cannot read.
    Unknown,
}
