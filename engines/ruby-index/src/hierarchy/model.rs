//! The tables of the hierarchy, and the simplest questions to them.

use std::sync::Arc;

use rigor_ruby_signatures as builtin;
use rigor_ruby_signatures::{Builtins, Side};
use rigor_ruby_syntax::Name;
use rigor_ruby_types::Type;
use rustc_hash::{FxHashMap, FxHashSet};

use super::caches::{Caches, MethodCaches};
use super::class::{Class, Members, Unplaced};
use super::tables::Definers;
use super::watch::MethodWatch;
use super::{Callable, ExpectedCall, Landmark};
use crate::calls::calls_named;
use crate::declared::Declarations;
use crate::dependencies::ProjectKind;
use crate::doubt::Cause;
use crate::file::RubyFile;
use crate::ids::{BodyRef, FileId, Owner};
use crate::numbering::Numbering;
use crate::outline::{BodyContext, Hook, ModuleKind, Outline, Target, TargetId};
use crate::shared::Shared;
use crate::world::World;

/// The classes, with their ancestors, methods and constants. It knows no inferred type.
#[derive(Clone)]
pub struct Hierarchy {
    pub world: Arc<World>,
    /// Empty while the hierarchy is built, since signatures name its classes.
    pub declared: Shared<Declarations>,
    pub(crate) classes: FxHashMap<Name, Shared<Class>>,
    /// By [`FileId`].
    pub(crate) files: Vec<Option<Shared<Placed>>>,
    /// The order in which they are merged: the project's, its gems', and the supplement.
    pub(crate) order: Arc<[FileId]>,
    pub(crate) unplaced: Shared<Unplaced>,
    pub(crate) definers: Definers,
    /// For each owner, the project's owners that inherit from it or mix it in.
    pub(crate) heirs: Shared<FxHashMap<Owner, Vec<Owner>>>,
    /// For a module's hook, the made-up module that holds what it does to a host.
    pub(crate) hooks: FxHashMap<(Owner, Hook), Name>,
    /// Each method that a macro has made, with the macro's file and its place among that file's.
    pub(crate) generated: Shared<Vec<(Owner, Name, FileId, u32)>>,
    /// The names of the calls whose arguments it was built from, besides those in the outlines.
    pub(crate) watched_calls: FxHashSet<Name>,
    /// The paths of the files that it was built from as a whole.
    pub(crate) watched_files: FxHashSet<Name>,
    /// What frameworks have recorded, by a scope and a name of their choosing.
    pub(crate) tags: Shared<FxHashMap<(Name, Name), Type>>,
    pub(crate) expected_calls: Shared<Vec<ExpectedCall>>,
    pub(crate) landmarks: Shared<Vec<Landmark>>,
    pub(crate) watch: MethodWatch,
    pub(crate) caches: Arc<Caches>,
    pub(crate) method_caches: MethodCaches,
}

/// An outline, and what its targets turned out to be.
#[derive(Clone)]
pub(crate) struct Placed {
    pub(crate) path: Name,
    pub(crate) is_test: bool,
    pub(crate) outline: Arc<Outline>,
    pub(crate) numbering: Arc<Numbering>,
    pub(crate) targets: Vec<Option<Owner>>,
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
        self.classes.get(&class).is_some_and(|it| is_new(it)) && !self.world.may_define(class)
    }

    /// Whether the project is the library that has this class, which may be built in as well.
    pub fn is_written_here(&self, class: Name) -> bool {
        let is_of_library =
            self.builtin(class).is_none_or(|it| !it.is_core() && !it.is_of_framework());
        self.world.kind != ProjectKind::Application
            && is_of_library
            && self.classes.get(&class).is_some_and(|it| it.declared && !it.from_gem)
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

    /// Whether a framework has made a method of this name.
    pub fn is_generated(&self, name: Name) -> bool {
        let entries = self.definers(name).iter().filter_map(|&it| self.entry(it, name));
        entries.flat_map(|it| &it.callables).any(|it| matches!(it, Callable::Generated { .. }))
    }

    pub fn tag(&self, scope: Name, name: Name) -> Option<Type> {
        self.tags.get(&(scope, name)).copied()
    }

    /// The names that have a tag in this scope, in no order.
    pub fn tagged_names(&self, scope: Name) -> impl Iterator<Item = &'static str> {
        self.tags.keys().filter(move |key| key.0 == scope).map(|key| key.1.as_str())
    }

    pub fn expected_calls_in(&self, file: FileId) -> impl Iterator<Item = &ExpectedCall> {
        self.expected_calls.iter().filter(move |call| call.file == file)
    }

    pub fn landmarks(&self) -> &[Landmark] {
        &self.landmarks
    }

    pub fn is_from_gem(&self, class: Name) -> bool {
        self.classes.get(&class).is_some_and(|class| class.from_gem)
    }

    /// Whether a gem may give a method of this name to a class that is not its own.
    pub fn is_added_by_gem(&self, name: Name) -> bool {
        self.unplaced.by_gems.contains(&name)
            || self.world.installed.names_method(name)
            || self.world.listed.patch(name)
    }

    /// Whether a framework has said that the owner may answer anything.
    pub fn is_left_open(&self, owner: Owner) -> bool {
        self.members(owner)
            .is_some_and(|it| it.doubts.iter().any(|it| matches!(it.cause, Cause::Stated { .. })))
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

    pub(crate) fn class_mut(&mut self, name: Name) -> &mut Class {
        self.classes
            .entry(name)
            .or_insert_with(|| Class::new(false, self.world.builtins.class(name)))
    }

    pub(crate) fn members_mut(&mut self, owner: Owner) -> &mut Members {
        let class = self.class_mut(owner.class);
        match owner.side {
            Side::Instance => &mut class.instance,
            Side::Singleton => &mut class.singleton,
        }
    }

    /// Whether a method of this name may have been given to any one object.
    pub fn may_be_on_any_object(&self, name: Name) -> bool {
        self.unplaced.methods.contains(&name) || self.unplaced.patterns.matches(name)
    }

    pub fn may_be_in_any_scope(&self, name: Name) -> bool {
        self.unplaced.constants.contains(&name)
    }

    pub fn is_test(&self, file: FileId) -> bool {
        self.placed(file).is_test
    }

    /// Whether only tests define the class, or it is one that a library offers for tests.
    pub fn is_of_tests(&self, class: Name) -> bool {
        match self.classes.get(&class) {
            Some(it) if it.builtin.is_none() => it.in_tests && !it.outside_tests,
            _ => class.as_str().contains("Test"),
        }
    }

    /// Whether tests open a class that is not their own.
    pub fn is_reopened_by_tests(&self, class: Name) -> bool {
        self.classes.get(&class).is_some_and(|it| it.in_tests && it.outside_tests && !it.is_module)
    }

    /// Whether a test may give a method of this name to a class that is not its own.
    pub fn is_added_by_test(&self, name: Name) -> bool {
        self.unplaced.by_tests.contains(&name)
    }

    /// Whether Ruby, a framework or a gem has a method of this name.
    pub fn is_defined_by_library(&self, name: Name) -> bool {
        self.world.builtins.defines(name)
            || self.is_added_by_gem(name)
            || self.world.listed.define(name)
            || self.definers(name).iter().any(|it| self.is_from_gem(it.class))
    }

    pub(crate) fn drop_caches(&mut self) {
        (self.caches, self.method_caches) = Default::default();
    }

    pub(crate) fn drop_caches_but_chains(&mut self) {
        let chains = Arc::get_mut(&mut self.caches).map(|it| std::mem::take(&mut it.chains));
        self.caches = Arc::new(Caches { chains: chains.unwrap_or_default(), ..Caches::default() });
        self.method_caches = MethodCaches::default();
    }

    /// Whether an edit of a file changes a call that the hierarchy was built from.
    pub fn watches_change(&self, old: &RubyFile, new: &RubyFile) -> bool {
        Name::existing(&old.path).is_some_and(|path| self.watched_files.contains(&path))
            // `&:name` is a use too, and has no arguments to compare.
            || self.watched_calls.iter().any(|&it| old.vocabulary.uses(it) != new.vocabulary.uses(it))
            || calls_named(old, &self.watched_calls) != calls_named(new, &self.watched_calls)
    }
}
