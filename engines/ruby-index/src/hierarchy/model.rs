//! The tables of the hierarchy, and the simplest questions to them.

use std::sync::{Arc, OnceLock};

use rigor_ruby_signatures as builtin;
use rigor_ruby_signatures::{Builtins, Side};
use rigor_ruby_syntax::{Memo, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::class::{Class, Family, Members, Unplaced};
use super::dispatch::Dispatch;
use super::lookup::Lookup;
use crate::calls::calls_named;
use crate::declared::Declarations;
use crate::file::RubyFile;
use crate::ids::{BodyRef, FileId, Owner};
use crate::numbering::Numbering;
use crate::outline::{BodyContext, Hook, ModuleKind, Outline, Target, TargetId};
use crate::world::World;

/// The classes, with their ancestors, methods and constants. It knows no inferred type.
pub struct Hierarchy {
    pub world: Arc<World>,
    /// Empty while the hierarchy is built, since signatures name its classes.
    pub declared: Declarations,
    /// Code that we have not read runs in the same process, and may patch anything.
    pub has_unread_code: bool,
    pub(crate) classes: FxHashMap<Name, Class>,
    /// By [`FileId`].
    pub(crate) files: Vec<Option<Placed>>,
    /// The order in which they are merged: the project's, its gems', and the supplement.
    pub(crate) order: Arc<[FileId]>,
    pub(crate) unplaced: Unplaced,
    /// For each method name, the project's owners that define it.
    pub(crate) definers: FxHashMap<Name, Vec<Owner>>,
    /// For each owner, the project's owners that inherit from it or mix it in.
    pub(crate) heirs: FxHashMap<Owner, Vec<Owner>>,
    /// For a module's hook, the made-up module that holds what it does to a host.
    pub(crate) hooks: FxHashMap<(Owner, Hook), Name>,
    /// Each method that a macro has made, with the macro's file and its place among that file's.
    pub(crate) generated: Vec<(Owner, Name, FileId, u32)>,
    /// The names of the calls whose arguments it was built from, besides those in the outlines.
    pub(crate) watched_calls: FxHashSet<Name>,
    pub(crate) caches: Caches,
}

/// An outline, and what its targets turned out to be.
pub(crate) struct Placed {
    pub(crate) path: Name,
    pub(crate) outline: Arc<Outline>,
    pub(crate) numbering: Arc<Numbering>,
    pub(crate) targets: Vec<Option<Owner>>,
}

/// Answers that have been worked out. They are dropped when the tables change.
#[derive(Default)]
pub(crate) struct Caches {
    pub(crate) chains: Memo<Owner, Box<[Owner]>>,
    pub(crate) families: Memo<Owner, Family>,
    pub(crate) dispatches: Memo<(Owner, bool, Name), Dispatch>,
    pub(crate) catchers: Memo<Owner, bool>,
    pub(crate) supers: Memo<(Owner, Name), Dispatch>,
    pub(crate) lookups: Memo<(FileId, u32, Name), Lookup>,
    /// The last segment of each constant of the project.
    pub(crate) constant_names: OnceLock<FxHashSet<Name>>,
}

impl Hierarchy {
    pub fn builtins(&self) -> &Builtins {
        &self.world.builtins.available
    }

    /// Ruby's own class of this name, unless the project's is another that merely shares it.
    pub fn builtin(&self, class: Name) -> Option<builtin::Class> {
        match self.classes.get(&class) {
            Some(class) => class.builtin,
            None => self.world.builtins.class(class),
        }
    }

    pub fn is_module(&self, class: Name) -> bool {
        match self.classes.get(&class) {
            Some(class) => class.is_module,
            None => self.builtin(class).is_some_and(|class| class.is_module()),
        }
    }

    pub fn class_exists(&self, class: Name) -> bool {
        self.classes.contains_key(&class) || self.builtin(class).is_some()
    }

    /// Whether the class is the project's alone, and not one of Ruby's or of a gem's reopened.
    pub fn is_own(&self, class: Name) -> bool {
        let is_new = |class: &Class| class.declared && class.builtin.is_none() && !class.from_gem;
        self.classes.get(&class).is_some_and(is_new) && !self.world.may_define(class)
    }

    #[inline]
    pub(crate) fn placed(&self, file: FileId) -> &Placed {
        self.files[file.index()].as_ref().expect("only files that exist are asked of")
    }

    pub fn is_gem(&self, file: FileId) -> bool {
        (1..=self.world.installed.files().len()).contains(&file.index())
    }

    /// Those of the project's files, then those of the gems'.
    pub fn written_outlines(&self) -> impl Iterator<Item = (FileId, &Outline)> {
        let written = self.order.iter().filter(|&&file| file != FileId::SUPPLEMENT);
        written.map(|&file| (file, &*self.placed(file).outline))
    }

    /// The macros that make a method of this name: the method's owner, the macro's file, and its
    /// place among that file's macros.
    pub fn generators_of(&self, name: Name) -> impl Iterator<Item = (Owner, FileId, usize)> {
        let wanted = self.generated.iter().filter(move |it| it.1 == name);
        wanted.map(|&(owner, _, file, ordinal)| (owner, file, ordinal as usize))
    }

    pub fn is_from_gem(&self, class: Name) -> bool {
        self.classes.get(&class).is_some_and(|class| class.from_gem)
    }

    /// Whether a gem may give a method of this name to a class that is not its own.
    pub fn is_added_by_gem(&self, name: Name) -> bool {
        self.unplaced.by_gems.contains(&name) || self.world.installed.names_method(name)
    }

    /// Whether a framework has said that the owner may answer anything.
    pub fn is_left_open(&self, owner: Owner) -> bool {
        self.members(owner).is_some_and(|members| members.answers_anything)
    }

    /// Whether the owner itself has a method of this name.
    pub fn defines(&self, owner: Owner, name: Name) -> bool {
        self.members(owner).is_some_and(|members| members.methods.contains_key(&name))
    }

    /// The project's classes and its gems', by name.
    pub fn sorted_classes(&self) -> Vec<Name> {
        let mut classes: Vec<_> = self.classes.keys().copied().collect();
        classes.sort_by_cached_key(|class| class.as_str());
        classes
    }

    #[inline]
    pub fn context(&self, body: BodyRef) -> &BodyContext {
        let Placed { outline, numbering, .. } = self.placed(body.file);
        let position =
            numbering.position(body.number).expect("only bodies that exist are asked of");
        &outline.bodies[position.index()]
    }

    /// The class of a body's `self`.
    pub fn this(&self, body: BodyRef) -> Option<Owner> {
        self.target(body.file, self.context(body).this)
    }

    /// The classes and modules that a file declares.
    pub fn declared_in(&self, file: FileId) -> impl Iterator<Item = (Name, ModuleKind)> {
        let targets = (0..).map(TargetId).zip(&self.placed(file).outline.targets);
        targets.filter_map(move |(id, target)| match *target {
            Target::Declared { kind, .. } => Some((self.target(file, id)?.class, kind)),
            _ => None,
        })
    }

    pub fn target(&self, file: FileId, target: TargetId) -> Option<Owner> {
        self.placed(file).targets[target.0 as usize]
    }

    pub(crate) fn members(&self, owner: Owner) -> Option<&Members> {
        let class = self.classes.get(&owner.class)?;
        Some(match owner.side {
            Side::Instance => &class.instance,
            Side::Singleton => &class.singleton,
        })
    }

    /// Whether a method of this name may have been given to any one object.
    pub fn may_be_on_any_object(&self, name: Name) -> bool {
        self.unplaced.methods.contains(&name) || self.unplaced.patterns.matches(name)
    }

    pub fn may_be_in_any_scope(&self, name: Name) -> bool {
        self.unplaced.constants.contains(&name)
    }

    /// Whether the project defines things with unknown names on unknown classes.
    pub fn has_unbounded_definition(&self) -> bool {
        self.unplaced.is_unbounded
    }

    /// Whether the project has a method of this name.
    pub fn project_defines(&self, name: Name) -> bool {
        self.definers.contains_key(&name)
    }

    /// The project's owners that have a method of this name.
    pub fn definers(&self, name: Name) -> &[Owner] {
        self.definers.get(&name).map_or(&[], Vec::as_slice)
    }

    /// Whether any class that we know has a method of this name.
    pub fn is_defined_anywhere(&self, name: Name) -> bool {
        self.project_defines(name)
            || self.world.builtins.defines(name)
            || self.may_be_on_any_object(name)
            || self.is_added_by_gem(name)
    }

    /// Whether an edit of a file changes a call that the hierarchy was built from.
    pub fn watches_change(&self, old: &RubyFile, new: &RubyFile) -> bool {
        calls_named(old, &self.watched_calls) != calls_named(new, &self.watched_calls)
    }
}
