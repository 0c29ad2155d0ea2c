//! Finding out which class each target of each outline is.
//!
//! Names depend on declarations and on ancestors, which depend on names, so one worklist goes
//! round until nothing more resolves.

use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Name, name};

use crate::doubt::Cause;
use crate::hierarchy::{Class, Declaration, Hierarchy};
use crate::ids::{FileId, Owner};
use crate::outline::{ConstantPath, Definition, ModuleKind, PathStart, Target, TargetId};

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
            Target::Unknown | Target::Chosen | Target::View => return true,
            Target::MadeUp(name) => Some(Owner::instance(self.ensure(*name, true))),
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
        let makes_class = matches!(
            outline.targets[id.0 as usize],
            Target::Declared { .. } | Target::Anonymous(_) | Target::Hosts(..)
        );
        if let Some(owner) = owner.filter(|_| makes_class) {
            let is_test = self.is_test(file);
            let is_main = self.is_main_code(file);
            let class = self.class_mut(owner.class);
            class.in_main_code |= is_main;
            *if is_test { &mut class.in_tests } else { &mut class.outside_tests } = true;
        }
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
            self.open_ancestry(name, Cause::MadeElsewhere, Some(file));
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
                    None => self.open_ancestry(assumed, Cause::MadeElsewhere, Some(file)),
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
        let path = to.filter(|_| resolved.is_none()).and_then(|to| self.written_path(file, to));
        match (link, from) {
            (Link::Superclass { .. } | Link::Mixin { .. }, _) if self.is_test_patch(file, from) => {
            }
            (Link::Superclass { .. }, _) if self.is_gem_patch(file, from) => {}
            (Link::Mixin { prepend, .. }, _)
                if self.is_gem_patch(file, from)
                    && (prepend || resolved.is_none() || !self.takes_gem_mixins(from)) => {}
            (Link::Superclass { .. }, Some(class))
                if self.classes[&class.class].in_main_code && !self.is_main_code(file) =>
            {
                self.class_mut(class.class).shadowed_in.push(file);
            }
            (Link::Superclass { .. }, Some(class)) => {
                self.set_superclass(file, class.class, resolved, path)
            }
            (Link::Mixin { prepend, .. }, Some(host)) => match resolved {
                Some(module) => self.mix(host, module, prepend),
                None if to.is_some_and(|it| {
                    self.placed(file).outline.targets[it.0 as usize] == Target::Chosen
                }) =>
                {
                    self.mix_chosen(file, host)
                }
                None => self.mix_unread(file, host, path, prepend),
            },
            (Link::Constant { name, .. }, Some(owner))
                if self.is_test_patch(file, from) && self.declares(owner.class, name) => {}
            (Link::Constant { name, .. }, Some(owner)) => {
                self.add_constant(owner.class, name, resolved)
            }
            (Link::Constant { name, .. }, None) => _ = self.unplaced.constants.insert(name),
            (Link::Superclass { .. } | Link::Mixin { .. }, None) => {}
        }
        true
    }

    fn set_superclass(
        &mut self,
        file: FileId,
        class: Name,
        parent: Option<Owner>,
        path: Option<Name>,
    ) {
        let parent = parent.map(|parent| parent.class).filter(|&parent| {
            !self.is_module(parent) && !self.superclasses(parent).any(|above| above == class)
        });
        match (parent, self.class_mut(class).superclass) {
            (Some(parent), None) => self.class_mut(class).superclass = Some(parent),
            (Some(parent), Some(earlier)) if parent == earlier => {}
            (None, None) => self.open_ancestry(class, Cause::Ancestor(path), Some(file)),
            (_, Some(_)) => self.contest(file, class),
        }
    }

    /// Programs that never run together each have a class of this name, so no method is sure.
    fn contest(&mut self, file: FileId, class: Name) {
        self.open_ancestry(class, Cause::MadeElsewhere, Some(file));
        let class = self.class_mut(class);
        class.instance.prepends.push(Owner::unknown());
        class.singleton.prepends.push(Owner::unknown());
    }

    fn mix(&mut self, host: Owner, module: Owner, prepend: bool) {
        if prepend {
            return self.members_mut(host).prepends.push(module);
        }
        self.members_mut(host).includes.push(module);
        self.class_mut(host.class).mixed.push((host.side, module));
    }

    /// Whether the file is of those that a project loads together, as a script or a migration is not.
    fn is_main_code(&self, file: FileId) -> bool {
        self.placed(file).path.as_str().split('/').any(|folder| folder == "app" || folder == "lib")
            && !self.is_test(file)
    }

    /// The path by which a file refers to a target, as written.
    fn written_path(&self, file: FileId, target: TargetId) -> Option<Name> {
        let Target::Named(path) = &self.placed(file).outline.targets[target.0 as usize] else {
            return None;
        };
        Some(Name::new(&path.segments.iter().map(|it| it.as_str()).collect::<Vec<_>>().join("::")))
    }

    fn add_constant(&mut self, owner: Name, name: Name, alias: Option<Owner>) {
        let constants = &mut self.class_mut(owner).constants;
        match (constants.get(&name).copied(), alias) {
            (None, Some(module)) => _ = constants.insert(name, Declaration::Alias(module.class)),
            (None, None) => _ = constants.insert(name, Declaration::Value { once: true }),
            (Some(Declaration::Module(class)), _) => {
                self.open_ancestry(class, Cause::MadeElsewhere, None);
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

    pub(super) fn ensure(&mut self, name: Name, is_module: bool) -> Name {
        self.classes.entry(name).or_insert_with(|| Class::new(is_module, None));
        name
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
