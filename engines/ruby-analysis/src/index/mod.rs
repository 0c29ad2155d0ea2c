//! The project's classes, merged from all outlines and from what Ruby itself defines.
//!
//! The index knows what exists and where. It knows no types.

mod ancestry;
mod calls;
mod constants;
mod difference;
mod gems;
mod hooks;
mod inquiry;
mod macros;
mod merge;
mod methods;
mod rails;
mod replacements;
mod targets;
mod variables;
mod world;

use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use rigor_ruby_signatures::{self as builtin, Builtins, Side, Visibility};
use rigor_ruby_syntax::{BodyId, Name, name};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub(crate) use constants::{Constant, Lookup};
pub(crate) use difference::Difference;
pub(crate) use inquiry::{Inquiry, Question};
pub(crate) use methods::{Dispatch, Method};
pub(crate) use world::World;

use crate::file::RubyFile;
use crate::memo::Memo;
use crate::outline::{Arity, BodyContext, Kind, Outline, Patterns, Record, Target, TargetId};
use crate::types::{Bound, Data, Type};

/// One table of methods: that of a class's instances, or of the class itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Owner {
    pub(crate) class: Name,
    pub(crate) side: Side,
}

/// A file, by its position among the project's sorted paths, which those of its gems follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BodyRef {
    pub(crate) file: FileId,
    pub(crate) body: BodyId,
}

/// A [`Hierarchy`], whose methods it offers too, and who sets each instance variable.
pub(crate) struct Index {
    hierarchy: Arc<Hierarchy>,
    variables: variables::Variables,
}

/// The classes, with their ancestors, methods and constants.
pub(crate) struct Hierarchy {
    pub(crate) world: World,
    /// Empty while the index is built, since signatures name its classes.
    pub(crate) declared: crate::declared::Declarations,
    classes: FxHashMap<Name, Class>,
    files: Vec<Placed>,
    gem_files: Range<FileId>,
    /// That of the last migration that the schema reflects; `None` with no schema.
    pub(crate) schema_version: Option<i64>,
    /// What is defined on objects that we could not identify, and so may exist on any.
    strays: Strays,
    /// For each method name, the project's owners that define it.
    definers: FxHashMap<Name, Vec<Owner>>,
    /// For each owner, the project's owners that inherit from it or mix it in.
    heirs: FxHashMap<Owner, Vec<Owner>>,
    /// The names of the calls whose arguments it was built from, besides those in the outlines.
    watched_calls: FxHashSet<Name>,
    /// The last segment of each constant of the project.
    constant_names: OnceLock<FxHashSet<Name>>,
    chains: Memo<Owner, Box<[Owner]>>,
    families: Memo<Owner, ancestry::Family>,
    dispatches: Memo<(Owner, bool, Name), Dispatch>,
    catchers: Memo<Owner, bool>,
    supers: Memo<(Owner, Name), Dispatch>,
    builtin_classes: Memo<Name, Option<builtin::Class>>,
    builtin_methods: Memo<(builtin::Class, Side), methods::BuiltinMethods>,
    builtin_heirs: Memo<Name, Box<[Name]>>,
    builtin_names: Memo<Name, bool>,
    lookups: Memo<(FileId, u32, Name), Lookup>,
}

/// An outline, and what its targets turned out to be.
struct Placed {
    outline: Arc<Outline>,
    targets: Vec<Option<Owner>>,
}

/// A class or module that the project defines or reopens.
struct Class {
    is_module: bool,
    /// Ruby's own class of this name, which the project's adds to.
    builtin: Option<builtin::Class>,
    superclass: Option<Name>,
    /// Whether a `class` or `module` keyword, or the like, makes it in this project.
    declared: bool,
    /// Whether a gem does.
    from_gem: bool,
    instance: Members,
    singleton: Members,
    /// What it includes and extends, in the order written.
    mixed: Vec<(Side, Owner)>,
    constants: FxHashMap<Name, constants::Declaration>,
    open_constants: Patterns,
    private_constants: Vec<Name>,
}

#[derive(Default)]
struct Members {
    methods: FxHashMap<Name, Entry>,
    /// In the order mixed in: the last is searched first.
    includes: Vec<Owner>,
    prepends: Vec<Owner>,
    open: Patterns,
    open_variables: Patterns,
    exposed_variables: Vec<Name>,
    /// The methods that metaprogramming may put others in the place of.
    replaced: FxHashSet<Name>,
    replaced_patterns: Patterns,
    /// Any of its inherited methods may be gone, or be replaced for one instance.
    is_blank_slate: bool,
    unknown_visibility: bool,
    /// It acts as if it had a `method_missing`.
    answers_anything: bool,
    made_public: Vec<Name>,
    /// It may not be among the ancestors that list it.
    optional: bool,
    is_loose: bool,
}

/// All definitions of one name in one owner. With none, it only sets an inherited method's visibility.
#[derive(Clone, PartialEq)]
struct Entry {
    callables: SmallVec<[Callable; 1]>,
    visibility: Visibility,
    tentative: bool,
}

/// Where a method's behaviour comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Callable {
    Body(BodyRef),
    Builtin(builtin::Method),
    Reader(Name),
    Writer(Name),
    Record(Record),
    Delegate {
        variable: Name,
        method: Name,
    },
    Forward {
        to: Name,
        method: Name,
    },
    Generated {
        arity: Arity,
        returns: Type,
    },
    Block(Arity),
    Constructor,
    Opaque,
    /// Never the answer of a lookup: another name for an inherited method.
    Alias(Name),
    /// Never the answer of a lookup: it ends the search.
    Undefined,
}

#[derive(Default)]
struct Strays {
    methods: FxHashSet<Name>,
    patterns: Patterns,
    constants: FxHashSet<Name>,
    /// The methods that may be replaced on any object.
    replaced: FxHashSet<Name>,
    /// The instance variables that may be set on any object.
    variables: FxHashSet<Name>,
    /// Methods or constants with wholly unknown names go to wholly unknown classes.
    wild: bool,
    /// The methods that gems may add to, or replace in, classes that are not their own.
    by_gems: FxHashSet<Name>,
}

impl Owner {
    pub(crate) fn instance(class: Name) -> Self {
        Self { class, side: Side::Instance }
    }

    pub(crate) fn singleton(class: Name) -> Self {
        Self { class, side: Side::Singleton }
    }

    /// Stands in an ancestry for a class or module that we know nothing of.
    fn unknown() -> Self {
        Self::instance(name!("<unknown>"))
    }

    /// The class of the top-level `self`.
    pub(crate) fn main() -> Self {
        Self::instance(name!("main"))
    }

    /// Where a member of a union finds its methods.
    pub(crate) fn of(member: Type) -> Option<Self> {
        if member.is_unknown() {
            return None;
        }
        member.class().map(Self::instance).or_else(|| match member.data() {
            Data::Singleton { class, .. } => Some(Self::singleton(*class)),
            _ => None,
        })
    }

    /// The type of the values that have these methods.
    pub(crate) fn ty(self, bound: Bound) -> Type {
        match self.side {
            Side::Instance => Type::instance(self.class, bound),
            Side::Singleton => Type::singleton(self.class, bound),
        }
    }

    /// Whether nearly every object, or every class, has these methods.
    pub(crate) fn is_universal(self) -> bool {
        self.side == Side::Instance
            && matches!(
                self.class.as_str(),
                "Object" | "BasicObject" | "Kernel" | "Module" | "Class"
            )
    }

    /// Whether no constant names its class.
    pub(crate) fn is_anonymous(self) -> bool {
        self.class.as_str().starts_with('#')
    }

    /// `Class#name` or `Class.name`.
    pub(crate) fn label(self, method: Name) -> String {
        match (self.class.as_str(), self.side) {
            ("Object" | "main", Side::Instance) => method.to_string(),
            (class, Side::Instance) => format!("{class}#{method}"),
            (class, Side::Singleton) => format!("{class}.{method}"),
        }
    }
}

impl Index {
    pub(crate) fn new(hierarchy: Arc<Hierarchy>, files: &[Arc<RubyFile>]) -> Self {
        Self { variables: variables::Variables::new(&hierarchy, files), hierarchy }
    }

    /// The index of files that differ from this one's only in the variables that they set.
    pub(crate) fn with_variables_of(&self, files: &[Arc<RubyFile>]) -> Self {
        Self::new(self.hierarchy.clone(), files)
    }
}

impl Deref for Index {
    type Target = Hierarchy;

    fn deref(&self) -> &Hierarchy {
        &self.hierarchy
    }
}

impl Hierarchy {
    fn builtins(&self) -> &Builtins {
        &self.world.available
    }

    /// Ruby's own class of this name, unless the project's is another that merely shares it.
    pub(crate) fn builtin(&self, class: Name) -> Option<builtin::Class> {
        match self.classes.get(&class) {
            Some(class) => class.builtin,
            None => self.builtin_classes.get(class, || self.builtins().class(class.as_str())),
        }
    }

    pub(crate) fn is_module(&self, class: Name) -> bool {
        match self.classes.get(&class) {
            Some(class) => class.is_module,
            None => self.builtin(class).is_some_and(|class| class.is_module()),
        }
    }

    pub(crate) fn class_exists(&self, class: Name) -> bool {
        self.classes.contains_key(&class) || self.builtin(class).is_some()
    }

    /// Whether the class is the project's alone, and not one of Ruby's or of a gem's reopened.
    pub(crate) fn is_own(&self, class: Name) -> bool {
        let is_new = |class: &Class| class.declared && class.builtin.is_none() && !class.from_gem;
        self.classes.get(&class).is_some_and(is_new) && !self.world.may_define(class)
    }

    pub(crate) fn context(&self, body: BodyRef) -> &BodyContext {
        &self.files[body.file.0 as usize].outline.bodies[body.body.index()]
    }

    /// The class of a body's `self`.
    pub(crate) fn this(&self, body: BodyRef) -> Option<Owner> {
        self.target(body.file, self.context(body).this)
    }

    /// The classes and modules that a file declares.
    pub(crate) fn declared_in(&self, file: FileId) -> impl Iterator<Item = (Name, Kind)> {
        let targets = (0..).map(TargetId).zip(&self.files[file.0 as usize].outline.targets);
        targets.filter_map(move |(id, target)| match *target {
            Target::Declared { kind, .. } => Some((self.target(file, id)?.class, kind)),
            _ => None,
        })
    }

    pub(crate) fn target(&self, file: FileId, target: TargetId) -> Option<Owner> {
        self.files[file.0 as usize].targets[target.0 as usize]
    }

    fn members(&self, owner: Owner) -> Option<&Members> {
        let class = self.classes.get(&owner.class)?;
        Some(match owner.side {
            Side::Instance => &class.instance,
            Side::Singleton => &class.singleton,
        })
    }

    /// Whether a method of this name may have been given to any one object.
    pub(crate) fn is_stray(&self, name: Name) -> bool {
        self.strays.methods.contains(&name) || self.strays.patterns.matches(name)
    }

    pub(crate) fn is_stray_constant(&self, name: Name) -> bool {
        self.strays.constants.contains(&name)
    }

    /// Whether the project defines things with unknown names on unknown classes.
    pub(crate) fn is_wild(&self) -> bool {
        self.strays.wild
    }

    /// Whether the project has a method of this name.
    pub(crate) fn project_defines(&self, name: Name) -> bool {
        self.definers.contains_key(&name)
    }

    /// The project's owners that have a method of this name.
    pub(crate) fn definers(&self, name: Name) -> &[Owner] {
        self.definers.get(&name).map_or(&[], Vec::as_slice)
    }

    /// Whether any class that we know has a method of this name.
    pub(crate) fn is_defined_anywhere(&self, name: Name) -> bool {
        self.project_defines(name)
            || self.builtin_names.get(name, || self.builtins().defines_method_named(name.as_str()))
            || self.is_stray(name)
            || self.is_added_by_gem(name)
    }

    /// Whether an edit of a file changes a call that the hierarchy was built from.
    pub(crate) fn watches_change(&self, old: &RubyFile, new: &RubyFile) -> bool {
        calls::calls_named(old, &self.watched_calls) != calls::calls_named(new, &self.watched_calls)
    }
}
