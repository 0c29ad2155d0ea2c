//! Finding out which class each target of each outline is.
//!
//! Names depend on declarations and on ancestors, which depend on names, so one worklist goes
//! round until nothing more resolves.

use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Name, name};

use crate::hierarchy::{Class, Declaration, Hierarchy, Members};
use crate::ids::{FileId, Owner};
use crate::outline::{
    ConstantPath, Definition, ModuleKind, NamePattern, PathStart, Target, TargetId,
};

type PendingTarget = (FileId, TargetId);

impl Hierarchy {
    /// Declares every class and constant, and links superclasses and mixins.
    pub(super) fn resolve_targets(&mut self) {
        let mut targets: Vec<PendingTarget> = Vec::new();
        let mut links: Vec<(FileId, Link)> = Vec::new();
        for (file, placed) in self.order.iter().map(|&file| (file, self.placed(file))) {
            for (id, target) in (0..).map(TargetId).zip(&placed.outline.targets) {
                targets.push((file, id));
                if let Target::Declared { kind, .. } | Target::Anonymous(kind) = target
                    && let ModuleKind::Class { superclass: Some(parent) } = *kind
                {
                    links.push((file, Link::Superclass { class: id, parent }));
                }
            }
            links.extend(placed.outline.definitions.iter().filter_map(|(target, definition)| {
                let link = match *definition {
                    Definition::Mixin { module, prepend } => {
                        Link::Mixin { host: *target, module, prepend }
                    }
                    Definition::Constant { name, alias } => {
                        Link::Constant { owner: *target, name, alias }
                    }
                    _ => return None,
                };
                Some((file, link))
            }));
        }
        // Each stage guesses a little more than the last, so that no guess is made too early.
        for stage in [Stage::Simple, Stage::Compound, Stage::Names, Stage::Assume] {
            loop {
                let pending = targets.len() + links.len();
                targets.retain(|&item| !self.resolve_target(item, stage));
                links.retain(|&(file, link)| !self.link(file, link, false));
                if targets.len() + links.len() == pending {
                    break;
                }
            }
        }
        for (file, link) in links {
            self.link(file, link, true);
        }
    }

    fn resolve_target(&mut self, (file, id): PendingTarget, stage: Stage) -> bool {
        let outline = self.placed(file).outline.clone();
        let owner = match &outline.targets[id.0 as usize] {
            Target::Unknown => return true,
            Target::Object => Some(Owner::instance(name!("Object"))),
            Target::Main => Some(Owner::instance(self.ensure(Owner::main().class, false))),
            Target::Declared { path, kind } => {
                self.declare(file, path, *kind, stage).map(Owner::instance)
            }
            Target::Anonymous(kind) => {
                let name = Name::new(&format!("#<anonymous {}.{}>", self.placed(file).path, id.0));
                Some(Owner::instance(self.ensure(name, *kind == ModuleKind::Module)))
            }
            Target::Named(_) if stage < Stage::Names => None,
            Target::Named(path) => {
                self.module_at(file, path.start, &path.segments).map(Owner::instance)
            }
            Target::Singleton(of) => self.target(file, *of).and_then(Owner::singleton_class),
            Target::Hosts(module, hook) => {
                self.target(file, *module).map(|module| Owner::instance(self.hosts(module, *hook)))
            }
        };
        if let Some(placed) = &mut self.files[file.index()] {
            placed.targets[id.0 as usize] = owner;
        }
        owner.is_some()
    }

    fn declare(
        &mut self,
        file: FileId,
        path: &ConstantPath,
        kind: ModuleKind,
        stage: Stage,
    ) -> Option<Name> {
        let (&last, scope) = path.segments.split_last()?;
        let namespace = match (scope, stage) {
            ([], _) => self.path_owner(file, path.start)?,
            (_, Stage::Simple) => return None,
            (_, Stage::Assume) => self.assume_namespace(file, path.start, scope),
            _ => self.module_at(file, path.start, scope)?,
        };
        let name = self.add_namespace(file, namespace, last, kind == ModuleKind::Module);
        let is_gem = self.is_gem(file);
        let class = self.class_mut(name);
        class.declared |= !is_gem || class.builtin.is_none();
        class.from_gem |= is_gem && class.builtin.is_none();
        Some(name)
    }

    /// The class in which a constant with no scope of its own is defined.
    fn path_owner(&self, file: FileId, start: PathStart) -> Option<Name> {
        let target = match start {
            PathStart::Lexical(nesting) => {
                self.placed(file).outline.nestings[nesting.0 as usize].target
            }
            PathStart::Within(target) => target,
        };
        self.target(file, target).map(|owner| owner.class)
    }

    fn add_namespace(
        &mut self,
        file: FileId,
        namespace: Name,
        last: Name,
        is_module: bool,
    ) -> Name {
        if let Some(Declaration::Module(name)) = self.class_mut(namespace).constants.get(&last) {
            return *name;
        }
        let world = self.world.clone();
        // What a gem requires is not followed, so it may have loaded any library.
        let libraries = if self.is_gem(file) { &world.builtins.available } else { &world.loaded };
        let loaded =
            self.builtin(namespace).and_then(|class| libraries.constant(class, last.as_str()));
        let name = match loaded.and_then(|constant| constant.module()) {
            Some(class) => Name::new(class.name()),
            None if namespace == name!("Object") => last,
            None => Name::new(&format!("{namespace}::{last}")),
        };
        self.classes
            .entry(name)
            .or_insert_with(|| Class::new(is_module, libraries.class(name.as_str())));
        if self.class_mut(namespace).constants.insert(last, Declaration::Module(name)).is_some() {
            self.open_ancestry(name);
        }
        name
    }

    /// The `A` of `class A::B`, which nothing that we have read declares.
    fn assume_namespace(&mut self, file: FileId, start: PathStart, scope: &[Name]) -> Name {
        let mut namespace = name!("Object");
        for (position, &segment) in scope.iter().enumerate() {
            namespace = self.module_at(file, start, &scope[..=position]).unwrap_or_else(|| {
                let around = self.path_owner(file, start).filter(|_| position == 0);
                let autoloaded = self.autoloading_scope(around.unwrap_or(namespace), segment);
                let assumed =
                    self.add_namespace(file, autoloaded.unwrap_or(namespace), segment, true);
                match autoloaded {
                    Some(_) => self.class_mut(assumed).declared = true,
                    None => self.open_ancestry(assumed),
                }
                assumed
            });
        }
        namespace
    }

    /// The innermost of `scope` and the namespaces around it in which an autoloader makes `name`.
    fn autoloading_scope(&self, scope: Name, name: Name) -> Option<Name> {
        let mut scopes =
            std::iter::successors(Some(scope.as_str()), |it| Some(it.rsplit_once("::")?.0));
        let nested = scopes.find(|scope| self.world.autoloads(&format!("{scope}::{name}")));
        nested.map(Name::new).or(self.world.autoloads(name.as_str()).then(|| name!("Object")))
    }

    pub(super) fn module_at(
        &self,
        file: FileId,
        start: PathStart,
        segments: &[Name],
    ) -> Option<Name> {
        let owner_of = |target| self.target(file, target);
        self.module_in(&self.placed(file).outline, owner_of, start, segments, false)
    }

    /// Applies a link if its ends are known or, as a `last_resort`, with what is known.
    fn link(&mut self, file: FileId, link: Link, last_resort: bool) -> bool {
        let (from, to) = match link {
            Link::Superclass { class, parent } => (class, Some(parent)),
            Link::Mixin { host, module, .. } => (host, Some(module)),
            Link::Constant { owner, alias, .. } => (owner, alias),
        };
        let (from, resolved) = (self.target(file, from), to.and_then(|to| self.target(file, to)));
        if !last_resort && (from.is_none() || to.is_some() && resolved.is_none()) {
            return false;
        }
        let is_named = |to: TargetId| {
            matches!(self.placed(file).outline.targets[to.0 as usize], Target::Named(_))
        };
        if resolved.is_none() && to.is_some_and(is_named) && !matches!(link, Link::Constant { .. })
        {
            self.has_unread_code = true;
        }
        match (link, from) {
            (Link::Superclass { .. }, _) if self.is_gem_patch(file, from) => {}
            (Link::Mixin { prepend, .. }, _)
                if self.is_gem_patch(file, from)
                    && (prepend || resolved.is_none() || !self.takes_gem_mixins(from)) => {}
            (Link::Superclass { .. }, Some(class)) => self.set_superclass(class.class, resolved),
            (Link::Mixin { prepend, .. }, Some(host)) => self.mix(host, resolved, prepend),
            (Link::Constant { name, .. }, Some(owner)) => {
                self.add_constant(owner.class, name, resolved)
            }
            (Link::Constant { name, .. }, None) => _ = self.unplaced.constants.insert(name),
            (Link::Superclass { .. } | Link::Mixin { .. }, None) => {}
        }
        true
    }

    fn set_superclass(&mut self, class: Name, parent: Option<Owner>) {
        let parent = parent.map(|parent| parent.class).filter(|&parent| {
            !self.is_module(parent) && !self.superclasses(parent).any(|above| above == class)
        });
        match (parent, self.class_mut(class).superclass) {
            (Some(parent), None) => self.class_mut(class).superclass = Some(parent),
            (Some(parent), Some(earlier)) if parent == earlier => {}
            (None, None) => self.open_ancestry(class),
            (_, Some(_)) => self.contest(class),
        }
    }

    /// Programs that never run together each have a class of this name, so no method is sure.
    fn contest(&mut self, class: Name) {
        self.open_ancestry(class);
        let class = self.class_mut(class);
        class.instance.prepends.push(Owner::unknown());
        class.singleton.prepends.push(Owner::unknown());
    }

    fn mix(&mut self, host: Owner, module: Option<Owner>, prepend: bool) {
        let members = self.members_mut(host);
        let list = if prepend { &mut members.prepends } else { &mut members.includes };
        list.push(module.unwrap_or_else(Owner::unknown));
        if let Some(module) = module.filter(|_| !prepend) {
            self.class_mut(host.class).mixed.push((host.side, module));
        }
        // An unknown module's hook may well extend its host.
        if module.is_none() {
            self.members_mut(Owner::singleton(host.class)).includes.insert(0, Owner::unknown());
        }
    }

    fn add_constant(&mut self, owner: Name, name: Name, alias: Option<Owner>) {
        let constants = &mut self.class_mut(owner).constants;
        match (constants.get(&name).copied(), alias) {
            (None, Some(module)) => _ = constants.insert(name, Declaration::Alias(module.class)),
            (None, None) => _ = constants.insert(name, Declaration::Value { once: true }),
            (Some(Declaration::Module(class)), _) => {
                self.open_ancestry(class);
                // `class Alias` has reopened the original.
                for side in [Side::Instance, Side::Singleton] {
                    alias.inspect(|original| {
                        self.members_mut(Owner { class: original.class, side })
                            .prepends
                            .push(Owner { class, side })
                    });
                }
            }
            (Some(_), _) => _ = constants.insert(name, Declaration::Value { once: false }),
        }
    }

    /// The class has ancestors that we know nothing of.
    pub(super) fn open_ancestry(&mut self, name: Name) {
        let class = self.class_mut(name);
        class.instance.includes.insert(0, Owner::unknown());
        class.singleton.includes.insert(0, Owner::unknown());
        class.open_constants.insert(NamePattern::default());
    }

    pub(super) fn ensure(&mut self, name: Name, is_module: bool) -> Name {
        self.classes.entry(name).or_insert_with(|| Class::new(is_module, None));
        name
    }

    pub(super) fn class_mut(&mut self, name: Name) -> &mut Class {
        self.classes
            .entry(name)
            .or_insert_with(|| Class::new(false, self.world.builtins.class(name)))
    }

    pub(super) fn members_mut(&mut self, owner: Owner) -> &mut Members {
        let class = self.class_mut(owner.class);
        match owner.side {
            Side::Instance => &mut class.instance,
            Side::Singleton => &mut class.singleton,
        }
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    /// `class A`
    Simple,
    /// `class A::B`
    Compound,
    /// References to constants.
    Names,
    /// `class A::B`, with no `A` to be found.
    Assume,
}

#[derive(Clone, Copy)]
enum Link {
    Superclass { class: TargetId, parent: TargetId },
    Mixin { host: TargetId, module: TargetId, prepend: bool },
    Constant { owner: TargetId, name: Name, alias: Option<TargetId> },
}
