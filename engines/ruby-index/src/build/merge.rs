//! Putting each definition in its class.

use rayon::prelude::*;
use rigor_ruby_signatures::{Side, Visibility};
use rigor_ruby_syntax::{Name, name};
use smallvec::smallvec;

use crate::doubt::Cause;
use crate::hierarchy::{Callable, Declaration, Hierarchy, MAX_ANCESTORS, MethodEntry};
use crate::ids::{BodyRef, FileId, Owner};
use crate::outline::{Definition, MethodSource, NamePattern};

impl Hierarchy {
    /// This also ends any cycle that was too long to be noticed while linking.
    pub(super) fn cut_long_ancestries(&mut self) {
        let is_long = |hierarchy: &Self, name| hierarchy.superclasses(name).count() > MAX_ANCESTORS;
        let mut long: Vec<_> =
            self.classes.keys().copied().filter(|&it| is_long(self, it)).collect();
        long.sort_unstable();
        for name in long {
            if is_long(self, name) {
                self.class_mut(name).superclass = None;
                self.open_ancestry(name, Cause::Ancestor(None), None);
            }
        }
    }

    /// `class Rack::Request` in another gem's namespace only adds to what we have not read.
    pub(super) fn open_borrowed_classes(&mut self) {
        let world = &self.world;
        let is_in_foreign_namespace = |name: Name| {
            let root = name.as_str().split("::").next().unwrap_or_default();
            let is_unlisted = world
                .loaded
                .class(root)
                .is_some_and(|root| world.loaded.has_hidden_constants(root));
            let is_of_framework = world.loaded.class(root).is_some_and(|it| it.is_of_framework())
                && root != name.as_str();
            (is_unlisted || is_of_framework || world.may_define(name))
                && !world.has_file_for(Name::new(root))
        };
        // A patch to a gem's class is often named after it too, as in `patches/gpgme/key.rb`.
        let has_own_file = |name: Name, is_module: bool| {
            world.has_file_for(name)
                && !world.may_define(name)
                && (is_module || !world.has_framework)
        };
        let borrowed = self.classes.iter().filter(|&(&name, class)| {
            class.declared
                && class.builtin.is_none()
                && class.superclass.is_none()
                // A gem may mix such a module into one of Ruby's classes, which would then be open.
                && !(class.from_gem && class.is_module)
                && (is_in_foreign_namespace(name) && !has_own_file(name, class.is_module)
                    || world.is_beside_own(name))
        });
        for name in borrowed.map(|(name, _)| *name).collect::<Vec<_>>() {
            self.open_ancestry(name, Cause::MadeElsewhere, None);
        }
    }

    /// Whether a method that the file defines on the owner simply goes into the owner's table.
    pub(super) fn takes_plainly(&self, file: FileId, owner: Option<Owner>) -> bool {
        owner.is_some() && !self.is_test_patch(file, owner) && !self.is_gem_patch(file, owner)
    }

    /// The watch notes all but the plain methods, which are the ones that an edit can replace.
    pub(super) fn merge_definition(
        &mut self,
        file: FileId,
        owner: Option<Owner>,
        definition: &Definition,
    ) {
        if matches!(definition, Definition::Method { .. }) && self.takes_plainly(file, owner) {
            let was_on = std::mem::replace(&mut self.watch.is_on, false);
            self.add_definition(file, owner, definition);
            self.watch.is_on = was_on;
        } else {
            definition.method().inspect(|&name| self.watch.note(name));
            self.add_written(file, owner, definition);
        }
    }

    pub(super) fn add_written(
        &mut self,
        file: FileId,
        owner: Option<Owner>,
        definition: &Definition,
    ) {
        if self.is_test_patch(file, owner) {
            return self.add_test_patch(definition);
        }
        match definition {
            _ if self.is_gem_patch(file, owner) => self.add_gem_patch(file, owner, definition),
            // The calls of a gem's macro are doubted where they stand.
            Definition::NamedByCallers { .. } => {}
            _ => self.add_definition(file, owner, definition),
        }
    }

    fn add_test_patch(&mut self, definition: &Definition) {
        match *definition {
            Definition::Autoload(name) => _ = self.unplaced.constants.insert(name),
            Definition::Visibility(name, _) => _ = self.unplaced.by_tests.insert(name),
            _ => self.unplaced.by_tests.extend(definition.method()),
        }
    }

    pub(super) fn add_definition(
        &mut self,
        file: FileId,
        owner: Option<Owner>,
        definition: &Definition,
    ) {
        let Some(owner) = owner else { return self.add_unplaced(definition) };
        match definition {
            Definition::Method { name, source, visibility, tentative } => {
                let callable = match source {
                    MethodSource::Body(body) => Callable::Body(BodyRef {
                        file,
                        number: self.placed(file).numbering.number(*body),
                    }),
                    MethodSource::Reader(variable) => Callable::Reader(*variable),
                    MethodSource::Writer(variable) => Callable::Writer(*variable),
                    MethodSource::Record(record) => Callable::Record(record.clone()),
                    &MethodSource::Delegate { variable, method } => {
                        Callable::Delegate { variable, method }
                    }
                    &MethodSource::Forward { to, method } => Callable::Forward { to, method },
                    &MethodSource::Generated { arity, returns } => {
                        Callable::Generated { arity, returns }
                    }
                    MethodSource::Stored => Callable::Stored,
                    MethodSource::Block(arity) => Callable::Block(*arity),
                    MethodSource::Constructor => Callable::Constructor,
                    MethodSource::Opaque => Callable::Opaque,
                    MethodSource::Undefined => Callable::Undefined,
                };
                let entry = MethodEntry {
                    callables: smallvec![callable],
                    visibility: *visibility,
                    tentative: *tentative,
                };
                self.add_method(owner, *name, entry);
            }
            Definition::Alias { new, old, tentative } => {
                let entry = match self.entry(owner, *old) {
                    Some(entry) if !entry.tentative => entry.clone(),
                    _ => MethodEntry {
                        callables: smallvec![Callable::Alias(*old)],
                        visibility: Visibility::Public,
                        tentative: false,
                    },
                };
                self.add_method(owner, *new, MethodEntry { tentative: *tentative, ..entry });
            }
            Definition::Autoload(name) => {
                let declared = self
                    .class_mut(owner.class)
                    .constants
                    .entry(*name)
                    .or_insert(Declaration::Unknown);
                if matches!(declared, Declaration::Value { .. }) {
                    *declared = Declaration::Unknown;
                }
            }

            Definition::OpenMethods(names) => {
                self.open(owner, names, Cause::ComputedNames, Some(file))
            }
            Definition::OpenConstants(pattern) => {
                self.class_mut(owner.class).open_constants.insert(pattern.clone())
            }
            Definition::ExposesVariable(variable) => {
                self.members_mut(owner).exposed_variables.push(*variable)
            }
            Definition::PrivateConstant(name) => {
                self.class_mut(owner.class).private_constants.push(*name)
            }
            Definition::UnknownVariables(pattern) => {
                self.members_mut(owner).open_variables.insert(pattern.clone())
            }
            Definition::BlankSlate => self.members_mut(owner).is_blank_slate = true,
            Definition::Optional => self.members_mut(owner).optional = true,
            Definition::UnknownVisibility => self.members_mut(owner).unknown_visibility = true,
            Definition::Visibility(..)
            | Definition::ModuleFunction(_)
            | Definition::WritesVariable(_)
            | Definition::Replaces(_)
            | Definition::Removes(_)
            | Definition::Macro(_)
            | Definition::NamedByCallers { .. }
            | Definition::Mixin { .. }
            | Definition::Constant { .. } => {}
        }
    }

    fn add_unplaced(&mut self, definition: &Definition) {
        let unplaced = &mut self.unplaced;
        match definition {
            Definition::Method { name, .. } if name.as_str() == "method_missing" => {
                unplaced.has_computed_names = true
            }
            Definition::Method { name, .. }
            | Definition::Alias { new: name, .. }
            | Definition::Visibility(name, Visibility::Public) => {
                _ = unplaced.methods.insert(*name)
            }
            Definition::Autoload(name) => _ = unplaced.constants.insert(*name),
            Definition::OpenMethods(pattern) if !pattern.is_vague() => {
                unplaced.patterns.insert(pattern.clone())
            }
            Definition::OpenMethods(_) => unplaced.has_computed_names = true,
            Definition::OpenConstants(_) => unplaced.has_computed_constants = true,
            _ => {}
        }
    }

    /// What needs every method to be in place.
    pub(super) fn adjust_definition(
        &mut self,
        file: FileId,
        owner: Option<Owner>,
        definition: &Definition,
    ) {
        match (owner, definition) {
            _ if self.is_test_patch(file, owner) => {}
            (_, Definition::Visibility(name, _) | Definition::ModuleFunction(name))
                if self.is_gem_patch(file, owner) =>
            {
                self.unplaced.by_gems.insert(*name);
            }
            (Some(owner), &Definition::Visibility(name, visibility)) => {
                let blank = MethodEntry { callables: smallvec![], visibility, tentative: true };
                self.slot(owner, name).or_insert(blank).visibility = visibility;
                // Whether it is ever made private again is a matter of timing.
                if visibility == Visibility::Public {
                    self.members_mut(owner).made_public.push(name);
                }
            }
            (Some(owner), &Definition::ModuleFunction(name)) => {
                let opaque = MethodEntry {
                    callables: smallvec![Callable::Opaque],
                    visibility: Visibility::Public,
                    tentative: false,
                };
                let entry = self.entry(owner, name).cloned().unwrap_or(opaque);
                let singleton = Owner::singleton(owner.class);
                self.add_method(
                    singleton,
                    name,
                    MethodEntry { visibility: Visibility::Public, ..entry },
                );
                push_new(self.heirs.entry(owner).or_default(), singleton);
            }
            _ => {}
        }
    }

    /// Follows a mixin that is in no ancestry. It needs all methods in place, generated ones too.
    pub(super) fn loosen_mixin(
        &mut self,
        file: FileId,
        host: Option<Owner>,
        definition: &Definition,
    ) {
        let &Definition::Mixin { module, .. } = definition else { return };
        match self.target(file, module) {
            module if self.is_test_patch(file, host) => {
                let names = self.names_brought_by(module);
                self.unplaced.by_tests.extend(names);
                module.filter(|it| self.is_of_tests(it.class)).inspect(|&it| self.mark_loose(it));
            }
            module if self.is_gem_patch(file, host) => {
                let names = self.names_brought_by(module);
                self.unplaced.by_gems.extend(names);
            }
            module if host.is_none() => self.loosen_module(module),
            _ => {}
        }
    }

    /// The module is mixed into objects that we cannot identify.
    fn loosen_module(&mut self, module: Option<Owner>) {
        let Some(module) = module else {
            self.unplaced.has_computed_mixins = true;
            return;
        };
        self.mark_loose(module);
        for link in self.links_brought_by(module) {
            let names: Vec<_> = self.own_method_names(link).map(Name::new).collect();
            let open = self.members(link).map(|members| members.open.clone()).unwrap_or_default();
            self.unplaced.has_computed_names |= link == Owner::unknown()
                || names.iter().any(|name| name.as_str() == "method_missing");
            self.unplaced.methods.extend(names);
            open.iter().for_each(|pattern| self.add_unplaced(&Definition::OpenMethods(pattern)));
        }
    }

    fn mark_loose(&mut self, module: Owner) {
        if !std::mem::replace(&mut self.members_mut(module).is_loose, true) {
            self.heirs.entry(module).or_default().push(Owner::unknown());
        }
    }

    /// One unreadable line about Object or Kernel would leave every class open. It is nearly always
    /// for the top level, so open that, and ask for more evidence elsewhere.
    pub(super) fn close_roots(&mut self) {
        for root in self.linearize(Owner::singleton(name!("Object"))) {
            let Some(class) = self
                .classes
                .get_mut(&root.class)
                .filter(|_| root != Owner::unknown())
                .map(|it| &mut **it)
            else {
                continue;
            };
            let members = if root.side == Side::Instance {
                &mut class.instance
            } else {
                &mut class.singleton
            };
            let mixins = members.includes.len() + members.prepends.len();
            members.includes.retain(|module| *module != Owner::unknown());
            members.prepends.retain(|module| *module != Owner::unknown());
            (members.open_variables, members.replaced_patterns) = Default::default();
            (members.unknown_visibility, members.is_blank_slate) = (false, false);
            let doubts: Vec<_> = members.doubts.extract_if(.., |it| it.covers_all()).collect();
            let has_computed_names = members.open.remove_universal();
            self.unplaced.has_computed_names |= has_computed_names;
            self.unplaced.has_computed_constants |= class.open_constants.remove_universal();
            if has_computed_names || members.includes.len() + members.prepends.len() < mixins {
                self.drop_caches();
            }
            for doubt in doubts {
                self.unplaced.has_computed_mixins |= matches!(doubt.cause, Cause::Ancestor(_));
                self.open(Owner::main(), &NamePattern::default(), doubt.cause, doubt.file);
            }
        }
    }

    pub(super) fn list_heirs(&mut self) {
        let sides = |class| [Owner::instance(class), Owner::singleton(class)];
        let heirs = self.sorted_classes().into_par_iter().flat_map_iter(sides);
        let pairs: Vec<_> = heirs
            .flat_map_iter(|heir| self.links_that_list(heir).map(move |link| (link, heir)))
            .collect();
        for (link, heir) in pairs {
            self.heirs.entry(link).or_default().push(heir);
        }
    }

    /// The ancestors that count it among their heirs.
    fn links_that_list(&self, heir: Owner) -> impl Iterator<Item = Owner> {
        let is_of_tests = self.is_of_tests(heir.class);
        self.chain(heir).iter().copied().filter(move |&link| {
            let is_double = || is_of_tests && !self.is_of_tests(link.class);
            link != heir && link != Owner::unknown() && !link.is_universal() && !is_double()
        })
    }
}

fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.iter().rev().any(|known| *known == item) {
        list.push(item);
    }
}
