//! The definitions that nothing uses, as far as can be told.

use rayon::prelude::*;
use rigor_ruby_frameworks::MacroKind;
use rigor_ruby_index::{
    Callable, Constant, Definition, FileId, Lookup, Method, MethodSource, Owner, ProjectKind,
};
use rigor_ruby_infer::CallTarget;
use rigor_ruby_inflector::Inflector;
use rigor_ruby_signatures::{Side, Visibility};
use rigor_ruby_syntax::{Expr, Name, name};
use rustc_hash::FxHashSet;

use super::constant_uses::CONSTANT_FINDERS;
use super::entity::{Entity, EntityKind};
use super::navigator::Navigator;
use super::place::{Use, UseRole};
use super::references::distinct;
use super::symbols::NamedLocation;
use super::syntax::stem;

impl Navigator<'_> {
    /// The methods, scopes, classes and constants in the `wanted` files that have no use, not even
    /// a possible one. Tests are left out, and so is all that a library offers to its users.
    pub fn unused(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<NamedLocation> {
        let (model, unanalysed, called) = (self.model, self.unanalysed, self.called());
        let files = model.files.iter().filter(|(id, file)| {
            is_wanted(&file.path) && !self.index.is_test(*id) && file.syntax.errors.is_empty()
        });
        let is_called = |entity: &Entity| match entity.kind {
            EntityKind::Method(owner) => called.contains(&(owner, entity.name)),
            _ => false,
        };
        let mut seen = FxHashSet::default();
        let candidates: Vec<_> = files
            .flat_map(|(id, _)| self.candidates(id).into_iter().map(move |it| (id, it)))
            .filter(|(_, it)| !is_called(it))
            .filter(|(_, it)| seen.insert(it.to_string()))
            .collect();
        let report = |navigator: &mut Navigator<'_>, (file, entity): (FileId, Entity)| {
            let path = &model.files.get(file).path;
            navigator.is_unused(entity, path).then_some(())?;
            let spot = navigator.definitions(entity).into_iter().find(|it| it.path == path)?;
            Some(navigator.named(entity, spot))
        };
        let found =
            candidates.into_par_iter().map_init(|| Navigator::new(model, unanalysed), report);
        let mut found: Vec<_> = found.flatten().collect();
        found.sort_by(|a, b| {
            (&a.location.path, a.location.range.start)
                .cmp(&(&b.location.path, b.location.range.start))
        });
        found
    }

    /// The methods that inference has seen another method call. They need no search for uses.
    fn called(&self) -> FxHashSet<(Owner, Name)> {
        let (model, mut called) = (self.model, FxHashSet::default());
        for (at, body) in model.files.ids().iter().flat_map(|&file| model.files.bodies(file)) {
            let caller = self.index.context(at).method;
            for edge in model.solution.calls_in(at) {
                if let CallTarget::Method(owner) = edge.target()
                    && (caller != Some(edge.name) || matches!(body[edge.expr], Expr::Super { .. }))
                {
                    called.insert((owner, edge.name));
                }
            }
        }
        called
    }

    fn candidates(&self, file: FileId) -> Vec<Entity> {
        let modules = self.index.declared_in(file).map(|(class, _)| Entity::module(class));
        let definitions = self.model.files.get(file).outline.definitions.iter();
        let members = definitions.filter_map(|(target, definition)| {
            let owner = self.index.target(file, *target).filter(|it| !it.is_anonymous())?;
            match definition {
                Definition::Method {
                    name,
                    source:
                        MethodSource::Body(_) | MethodSource::Reader(_) | MethodSource::Writer(_),
                    ..
                }
                | Definition::Alias { new: name, .. } => Some(Entity::method(owner, *name)),
                Definition::Macro(written) if MacroKind::of(written) == Some(MacroKind::Scope) => {
                    let name = written.call.arguments.first()?.name()?;
                    Some(Entity::method(Owner::singleton(owner.class), name))
                }
                &Definition::Constant { name, .. } => {
                    match self.index.constant_of(owner.class, name) {
                        Lookup::Found(it @ Constant::Value { .. }) => {
                            Some(Entity { name, kind: EntityKind::Constant(it) })
                        }
                        _ => None,
                    }
                }
                _ => None,
            }
        });
        modules.chain(members).filter(|&it| !self.is_of_test_case(it)).collect()
    }

    /// Whether it is, or belongs to, a test case. Outside the test folders, a script may hold one.
    fn is_of_test_case(&self, entity: Entity) -> bool {
        let (EntityKind::Method(Owner { class, .. })
        | EntityKind::Constant(Constant::Module(class))) = entity.kind
        else {
            return false;
        };
        self.index
            .superclasses(class)
            .any(|it| self.index.is_of_tests(it) && !self.index.is_own(it))
    }

    fn is_unused(&self, entity: Entity, path: &str) -> bool {
        match entity.kind {
            EntityKind::Method(owner) => self.is_unused_method(owner, entity.name, path),
            EntityKind::Constant(constant) => {
                !self.may_be_found(constant, entity.name, path)
                    && !distinct(self.uses(entity), &self.definitions(entity)).iter().any(is_use)
            }
            EntityKind::InstanceVariable(_) | EntityKind::Local(..) => false,
        }
    }

    fn is_unused_method(&self, owner: Owner, name: Name, path: &str) -> bool {
        let methods = self.own_methods(owner, name);
        let is_offered = methods.iter().any(|it| it.visibility != Visibility::Private);
        // A library's users call its methods, and a library calls those of the classes below its own.
        let is_called_from_outside = self.index.world.kind == ProjectKind::Library
            || owner.side == Side::Instance && self.builds_on_unread(owner.class);
        if methods.is_empty()
            || is_offered && is_called_from_outside
            || self.may_patch_library(owner, name)
            || self.method_reliance(owner, name, path).is_some_and(|it| it.is_use)
        {
            return false;
        }
        match methods[0].callable {
            // A record's members are read in other ways too.
            Callable::Reader(it) | Callable::Writer(it) if !it.as_str().starts_with('@') => false,
            // The two halves of an accessor count as one, under the reader's name.
            Callable::Writer(_) if self.index.defines(owner, Name::new(stem(name))) => false,
            Callable::Reader(_) => {
                let writer = Name::new(&format!("{name}="));
                let is_written = self.index.defines(owner, writer) && self.is_called(owner, writer);
                !is_written && !self.is_called(owner, name)
            }
            _ => !self.is_called(owner, name),
        }
    }

    /// Whether the method may be on a library's class, whose private methods we do not all know.
    fn may_patch_library(&self, owner: Owner, name: Name) -> bool {
        let index = self.index;
        let is_foreign =
            |it: &Owner| !it.is_made_up() && !it.is_anonymous() && !index.is_own(it.class);
        let is_mixed_in = index.is_mixin(owner) && self.sharing_body(owner, name).len() == 1;
        let hosts = |module| index.heirs(module).iter().filter(|it| !index.is_module(it.class));
        // A patch makes its own classes for the library to use.
        let namespace = owner.class.as_str().rsplit_once("::").map(|it| Name::new(it.0));
        let is_patch = |it| {
            index.is_own(it) && index.is_module(it) && hosts(Owner::instance(it)).any(is_foreign)
        };
        owner.class != name!("Object") && is_foreign(&owner)
            || namespace.is_some_and(is_patch)
            || is_mixed_in
                && !owner.is_hosts()
                && (hosts(owner).next().is_none() || hosts(owner).any(is_foreign))
    }

    /// Whether the first superclass that is not the project's was not read.
    fn builds_on_unread(&self, class: Name) -> bool {
        let index = self.index;
        let mut above = index.superclasses(class).skip_while(|&it| index.is_own(it));
        let has_unread_link =
            || index.chain(Owner::instance(class)).iter().any(|it| self.is_unread(it.class));
        above
            .next()
            .is_some_and(|it| self.is_unread(it) || it == name!("Object") && has_unread_link())
    }

    /// Whether anything but itself may call a method of the family.
    fn is_called(&self, owner: Owner, name: Name) -> bool {
        let family = self.family(owner, name);
        let definitions: Vec<_> =
            family.iter().flat_map(|&it| self.definitions(Entity::method(it, name))).collect();
        let is_generated = |&it: &Owner| {
            it != owner && self.written_methods(name, |other| other == Some(it)).is_empty()
        };
        let is_recursive = |used: &Use<'_>| {
            used.code.is_some_and(|(at, _)| {
                let is_own_body =
                    |it: &Method| it.name == name && it.callable == Callable::Body(at);
                self.own_methods(owner, name).iter().any(is_own_body)
            })
        };
        let uses = distinct(self.method_uses(name, &family, &family), &definitions);
        family.iter().any(is_generated) || uses.iter().any(|it| is_use(it) && !is_recursive(it))
    }

    /// Whether code may come by the constant without its name being written.
    fn may_be_found(&self, constant: Constant, name: Name, path: &str) -> bool {
        let (index, usage) = (self.index, &self.model.usage);
        let is_used = |method: &str| usage.count(Name::new(method)) > 0;
        let class = match constant {
            Constant::Module(class) => class,
            Constant::Value { owner, .. } => {
                let is_private = index.is_private_constant(owner, name);
                return index.world.kind == ProjectKind::Library && !is_private
                    || owner != name!("Object") && !index.is_own(owner)
                    || self.builds_on_unread(owner)
                    || index.superclasses(owner).any(|it| index.is_from_gem(it))
                    || name == name!("VERSION")
                    || owner == name!("Object") && self.class_reliance(name, path).is_some();
            }
            Constant::Builtin(_) => return true,
        };
        let parents = || index.superclasses(class).skip(1);
        let is_registered = |parent: Name| {
            index.is_from_gem(parent)
                || index.defines(Owner::singleton(parent), name!("inherited"))
                || index.is_own(parent) && self.lists_heirs(parent)
        };
        let word = Name::new(&Inflector::default().underscore(name.as_str()));
        let is_namespace = |inner: &str| {
            let inner = index.constant_of(class, Name::new(inner)).module();
            inner.is_some_and(|it| {
                it.as_str().strip_prefix(class.as_str()).is_some_and(|it| it.starts_with("::"))
            })
        };
        index.world.kind == ProjectKind::Library
            || !index.is_own(class)
            || class
                .as_str()
                .split_once("::")
                .is_some_and(|it| index.builtin(Name::new(it.0)).is_some())
            || self.builds_on_unread(class)
            || self.class_reliance(class, path).is_some_and(|it| it.is_use)
            || parents().any(is_registered)
            || CONSTANT_FINDERS.into_iter().any(is_used) && usage.mentions(word) > 0
            || index.constant_names(class).into_iter().any(is_namespace)
    }

    /// Whether a file that names the class asks some class for those below it.
    fn lists_heirs(&self, class: Name) -> bool {
        let name = Entity::module(class).name;
        self.model.files.iter().map(|(_, file)| &file.vocabulary).any(|words| {
            words.uses(name)
                && (words.uses(name!("descendants")) || words.uses(name!("subclasses")))
        })
    }
}

fn is_use(used: &Use<'_>) -> bool {
    used.role != UseRole::Mention
}
