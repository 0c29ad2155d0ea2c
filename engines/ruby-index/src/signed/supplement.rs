//! The outline of what only signatures declare.

use rigor_ruby_signatures::rbs::{self, MemberKind, MethodKind, MixinKind};
use rigor_ruby_signatures::{Side, Visibility};
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::Names;
use rustc_hash::{FxHashMap, FxHashSet};

use super::environment::{Environment, Section, accessors, split_constant};
use crate::hierarchy::{Callable, Constant, Lookup};
use crate::ids::Owner;
use crate::outline::{
    ConstantPath, Definition, Hook, MethodSource, ModuleKind, NamePattern, Outline, PathStart,
    Target, TargetId,
};

/// `None` if the Ruby defines all that is declared.
pub(super) fn outline(environment: &Environment) -> Option<Outline> {
    let mut supplement = Supplement {
        environment,
        outline: Outline::blank(),
        targets: FxHashMap::from_iter([(Owner::instance(name!("Object")), TargetId::OBJECT)]),
        methods: FxHashSet::default(),
        unread: None,
    };
    let mut stubs = FxHashSet::default();
    for section in &environment.sections {
        let is_stub = !environment.ruby.class_exists(section.owner.class);
        supplement.add_class(section, is_stub);
        if is_stub && stubs.insert(section.owner) {
            supplement.leave_open(section);
        }
    }
    environment.sections.iter().for_each(|section| supplement.add_members(section));
    for section in environment.sections.iter().filter(|section| stubs.contains(&section.owner)) {
        supplement.add_constructor(section);
    }
    for (full, _) in &environment.constants {
        supplement.add_constant(full, None);
    }
    for full in &environment.class_aliases {
        supplement.add_constant(full, environment.class_named(full, 0));
    }
    let outline = supplement.outline;
    (outline != Outline::blank()).then_some(outline)
}

struct Supplement<'e, 'a> {
    environment: &'e Environment<'a>,
    outline: Outline,
    targets: FxHashMap<Owner, TargetId>,
    methods: FxHashSet<(Owner, Name)>,
    /// A module that may define anything. Mixed in first, it is searched after what is declared.
    unread: Option<TargetId>,
}

impl Supplement<'_, '_> {
    fn add_class(&mut self, section: &Section, is_stub: bool) {
        let (ruby, class, object) = (self.environment.ruby, section.owner.class, name!("Object"));
        let takes_superclass =
            is_stub || ruby.builtin(class).is_none() && ruby.superclass(class) == Some(object);
        let superclass = section
            .superclass
            .as_ref()
            .filter(|_| takes_superclass)
            .map(|(scope, parent)| self.environment.within(scope).class(&parent.name))
            .filter(|&parent| parent != Some(object))
            .map(|parent| self.module(parent));
        if is_stub || superclass.is_some() {
            let kind = if section.is_module {
                ModuleKind::Module
            } else {
                ModuleKind::Class { superclass }
            };
            let target = self.outline.add_target(Target::Declared { path: path(class), kind });
            self.targets.entry(section.owner).or_insert(target);
        }
    }

    /// A class that only RBS declares stands for code that we have not read.
    fn leave_open(&mut self, section: &Section) {
        let module = *self.unread.get_or_insert_with(|| {
            let module = self.outline.add_target(Target::Anonymous(ModuleKind::Module));
            let openings =
                [Definition::OpenMethods, Definition::OpenConstants, Definition::UnknownVariables];
            let openings = openings.map(|open| (module, open(NamePattern::default())));
            self.outline.definitions.extend(openings);
            module
        });
        for singleton in [false, true] {
            self.define(section.side(singleton), Definition::Mixin { module, prepend: false });
        }
        if section.is_module {
            // Its hook may well extend its hosts.
            let stub = self.target(section.owner);
            let hosts = self.outline.add_target(Target::Hosts(stub, Hook::Included));
            let hosts = self.outline.add_target(Target::Singleton(hosts));
            self.outline.definitions.push((hosts, Definition::OpenMethods(NamePattern::default())));
        }
    }

    /// Openness would otherwise hide `new`, and with it a declared `initialize`.
    fn add_constructor(&mut self, section: &Section) {
        let is_plain = section.superclass.is_none()
            || self.methods.contains(&(section.owner, name!("initialize")));
        if !section.is_module && is_plain {
            let (source, visibility) = (MethodSource::Constructor, Visibility::Public);
            self.define_method(section.side(true), name!("new"), source, visibility);
        }
    }

    fn add_members(&mut self, section: &Section) {
        let mut default = None;
        for member in section.members {
            let visibility = |own: Option<_>, singleton: bool| {
                let is_private =
                    own.or(default.filter(|_| !singleton)) == Some(rbs::Visibility::Private);
                if is_private { Visibility::Private } else { Visibility::Public }
            };
            match &member.kind {
                MemberKind::Method(method) => {
                    for owner in section.sides(method.kind) {
                        let visibility = match (method.kind, owner.side) {
                            (MethodKind::ModuleFunction, Side::Instance) => Visibility::Private,
                            (_, side) => visibility(method.visibility, side == Side::Singleton),
                        };
                        self.add_method(owner, Name::new(&method.name), visibility);
                    }
                }
                MemberKind::Attribute(attribute) => {
                    let (reader, writer) = accessors(attribute);
                    let visibility = visibility(attribute.visibility, attribute.singleton);
                    for name in reader.into_iter().chain(writer) {
                        self.add_method(section.side(attribute.singleton), name, visibility);
                    }
                }
                MemberKind::Alias { new_name, singleton, .. } => {
                    let owner = section.side(*singleton);
                    self.add_method(owner, Name::new(new_name), Visibility::Public);
                }
                MemberKind::Mixin { kind, module } => self.add_mixin(section, *kind, &module.name),
                MemberKind::Visibility(visibility) => default = Some(*visibility),
                MemberKind::Variable { .. } | MemberKind::Declaration(_) => {}
            }
        }
    }

    fn add_mixin(&mut self, section: &Section, kind: MixinKind, written: &str) {
        let names = self.environment.within(&section.scope);
        let host = section.side(kind == MixinKind::Extend);
        if let Some(methods) = names.interface(written) {
            return methods
                .iter()
                .for_each(|&name| self.add_method(host, name, Visibility::Public));
        }
        let module = names.class(written);
        let chain = self.environment.ruby.chain(host);
        if module.is_none_or(|module| !chain.contains(&Owner::instance(module))) {
            let module = self.module(module);
            self.define(host, Definition::Mixin { module, prepend: kind == MixinKind::Prepend });
        }
    }

    /// A signature for a method that the Ruby defines or inherits adds no second candidate.
    fn add_method(&mut self, owner: Owner, name: Name, visibility: Visibility) {
        let found = self.environment.ruby.dispatch(owner, true, name);
        let is_defined = found.methods.iter().any(|method| {
            method.owner == owner
                || !matches!(method.callable, Callable::Builtin(_)) && !method.owner.is_universal()
        });
        if !is_defined {
            self.define_method(owner, name, MethodSource::Opaque, visibility);
        }
    }

    fn add_constant(&mut self, full: &str, alias: Option<Name>) {
        let (owner, name) = split_constant(full);
        let is_defined = match self.environment.ruby.constant_of(owner, name) {
            Lookup::Found(Constant::Value { owner: definer, .. }) => definer == owner,
            lookup => matches!(lookup, Lookup::Found(_)),
        };
        if !is_defined {
            let alias = alias.map(|class| self.target(Owner::instance(class)));
            self.define(Owner::instance(owner), Definition::Constant { name, alias });
        }
    }

    fn define_method(
        &mut self,
        owner: Owner,
        name: Name,
        source: MethodSource,
        visibility: Visibility,
    ) {
        if self.methods.insert((owner, name)) {
            self.define(owner, Definition::Method { name, source, visibility, tentative: false });
        }
    }

    fn define(&mut self, owner: Owner, definition: Definition) {
        let target = self.target(owner);
        self.outline.definitions.push((target, definition));
    }

    fn module(&mut self, class: Option<Name>) -> TargetId {
        class.map_or(TargetId::UNKNOWN, |class| self.target(Owner::instance(class)))
    }

    fn target(&mut self, owner: Owner) -> TargetId {
        if let Some(&known) = self.targets.get(&owner) {
            return known;
        }
        let target = match owner.side {
            Side::Instance => Target::Named(path(owner.class)),
            Side::Singleton => Target::Singleton(self.target(Owner::instance(owner.class))),
        };
        *self.targets.entry(owner).or_insert(self.outline.add_target(target))
    }
}

fn path(class: Name) -> ConstantPath {
    let segments = class.as_str().split("::").map(Name::new).collect();
    ConstantPath { start: PathStart::Within(TargetId::OBJECT), segments }
}
