//! Everything that the signatures name, and what a name means where it is written.

use std::cell::RefCell;
use std::rc::Rc;

use rigor_ruby_signatures::rbs::{self, DeclarationKind, MemberKind};
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::{Converter, Names, RubyNames, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::declared::{Annotated, Annotation};
use crate::file::RubyFile;
use crate::files::Files;
use crate::hierarchy::{Constant, Hierarchy, Lookup};
use crate::ids::{BodyRef, FileId, Owner};

const MAX_ALIAS_HOPS: usize = 8;

pub(super) struct Environment<'a> {
    /// Of the Ruby alone.
    pub(super) ruby: &'a Hierarchy,
    pub(super) sections: Vec<Section<'a>>,
    /// How many of them, from the first, are those of gems.
    pub(super) gem_sections: usize,
    pub(super) constants: Vec<(String, Scoped<'a, &'a rbs::Type>)>,
    pub(super) annotations: Vec<(BodyRef, Scoped<'a, &'a Annotation>)>,
    pub(super) class_aliases: Vec<String>,
    classes: FxHashSet<String>,
    alias_targets: FxHashMap<String, Scoped<'a, &'a str>>,
    type_aliases: FxHashMap<String, Scoped<'a, (&'a [rbs::TypeParam], &'a rbs::Type)>>,
    interfaces: FxHashMap<String, Section<'a>>,
    /// Type aliases by name and depth, since a recursive one is met many times over.
    expanded: RefCell<FxHashMap<(String, usize), Type>>,
}

/// One `class`, `module` or `interface` declaration, or the members in a Ruby class's comments.
pub(super) struct Section<'a> {
    pub(super) owner: Owner,
    pub(super) is_module: bool,
    pub(super) type_params: &'a [rbs::TypeParam],
    pub(super) superclass: Option<Scoped<'a, &'a rbs::Named>>,
    pub(super) members: &'a [rbs::Member],
    pub(super) scope: Rc<RbsScope<'a>>,
}

pub(super) type Scoped<'a, T> = (Rc<RbsScope<'a>>, T);

/// Where some RBS is written.
#[derive(Default)]
pub(super) struct RbsScope<'a> {
    uses: &'a [rbs::Use],
    /// The classes around it, innermost first.
    nesting: Vec<Name>,
    /// A Ruby class's type parameters, which the reader of comments takes for classes.
    variables: &'a [rbs::TypeParam],
}

/// The names that one scope sees.
#[derive(Clone, Copy)]
pub(super) struct Resolver<'e, 'a> {
    environment: &'e Environment<'a>,
    scope: &'e RbsScope<'a>,
}

impl<'a> Environment<'a> {
    pub(super) fn new(
        ruby: &'a Hierarchy,
        files: &'a Files,
        of_gems: impl Iterator<Item = &'a RubyFile>,
    ) -> Self {
        let mut environment = Self {
            ruby,
            sections: Vec::new(),
            gem_sections: 0,
            constants: Vec::new(),
            annotations: Vec::new(),
            class_aliases: Vec::new(),
            classes: FxHashSet::default(),
            alias_targets: FxHashMap::default(),
            type_aliases: FxHashMap::default(),
            interfaces: FxHashMap::default(),
            expanded: RefCell::default(),
        };
        of_gems.for_each(|file| environment.add_file(&file.signatures.rbs));
        environment.gem_sections = environment.sections.len();
        for (id, file) in files.iter() {
            environment.add_file(&file.signatures.rbs);
            environment.add_annotations(id, file);
        }
        environment
    }

    fn add_file(&mut self, rbs: &'a rbs::File) {
        let top = Rc::new(RbsScope { uses: &rbs.uses, ..RbsScope::default() });
        rbs.declarations.iter().for_each(|declaration| self.declare(declaration, &top));
    }

    pub(super) fn within<'e>(&'e self, scope: &'e RbsScope<'a>) -> Resolver<'e, 'a> {
        Resolver { environment: self, scope }
    }

    fn add_annotations(&mut self, id: FileId, file: &'a RubyFile) {
        let mut generics: FxHashMap<Name, &[rbs::TypeParam]> = FxHashMap::default();
        // A class's own annotation is found in the body around it, and so before any inside it.
        for annotation in &file.signatures.annotations {
            let body = BodyRef { file: id, number: file.numbering.number(annotation.body) };
            let Some(owners) = self.ruby.lexical_scopes(body).collect::<Option<Vec<_>>>() else {
                continue;
            };
            let owner = owners.first().copied().unwrap_or(Owner::instance(name!("Object")));
            let (members, type_params) =
                (&annotation.inline.members, &annotation.inline.type_params);
            if matches!(annotation.subject, Annotated::Class) {
                generics.insert(owner.class, type_params);
            }
            let scope = Rc::new(RbsScope {
                uses: &[],
                nesting: owners.iter().map(|owner| owner.class).collect(),
                variables: generics.get(&owner.class).copied().unwrap_or_default(),
            });
            if matches!(annotation.subject, Annotated::Class | Annotated::Members) {
                let is_module = self.ruby.is_module(owner.class);
                self.add(Section {
                    owner,
                    is_module,
                    type_params,
                    superclass: None,
                    members,
                    scope,
                });
            } else {
                self.annotations.push((body, (scope, annotation)));
            }
        }
    }

    fn declare(&mut self, declaration: &'a rbs::Declaration, outer: &Rc<RbsScope<'a>>) {
        let section = |name: &str, type_params, members| {
            let class = Name::new(&outer.qualify(name));
            let nesting = [class].into_iter().chain(outer.nesting.iter().copied()).collect();
            let scope = Rc::new(RbsScope { uses: outer.uses, nesting, variables: &[] });
            let owner = Owner::instance(class);
            Section { owner, is_module: true, type_params, superclass: None, members, scope }
        };
        match &declaration.kind {
            DeclarationKind::Class { name, type_params, superclass, members } => {
                self.add(Section {
                    is_module: false,
                    superclass: superclass.as_ref().map(|parent| (outer.clone(), parent)),
                    ..section(name, type_params, members)
                })
            }
            DeclarationKind::Module { name, type_params, members, .. } => {
                self.add(section(name, type_params, members));
            }
            DeclarationKind::Interface { name, type_params, members } => {
                self.interfaces.insert(outer.qualify(name), section(name, type_params, members));
            }
            DeclarationKind::ClassAlias { name, target, .. } => {
                self.class_aliases.push(outer.qualify(name));
                self.alias_targets.insert(outer.qualify(name), (outer.clone(), target));
            }
            DeclarationKind::TypeAlias { name, type_params, ty } => {
                self.type_aliases.insert(outer.qualify(name), (outer.clone(), (type_params, ty)));
            }
            DeclarationKind::Constant { name, ty } => {
                self.constants.push((outer.qualify(name), (outer.clone(), ty)));
            }
            DeclarationKind::Global { .. } => {}
        }
    }

    fn add(&mut self, section: Section<'a>) {
        self.classes.insert(section.owner.class.to_string());
        let (members, scope) = (section.members, section.scope.clone());
        self.sections.push(section);
        for member in members {
            if let MemberKind::Declaration(declaration) = &member.kind {
                self.declare(declaration, &scope);
            }
        }
    }

    /// The class that a full name stands for.
    pub(super) fn class_named(&self, full: &str, hops: usize) -> Option<Name> {
        if let Some((scope, target)) = self.alias_targets.get(full) {
            return self.within(scope).class_after(target, hops + 1);
        }
        let class = Name::new(full);
        (self.classes.contains(full) || self.ruby.class_exists(class)).then_some(class)
    }
}

impl RbsScope<'_> {
    /// The full name of what is declared here.
    fn qualify(&self, written: &str) -> String {
        match (written.strip_prefix("::"), self.nesting.first()) {
            (Some(full), _) => full.to_owned(),
            (None, Some(&outer)) if outer != name!("Object") => format!("{outer}::{written}"),
            (None, _) => written.to_owned(),
        }
    }

    /// The first of the full names that `written` may stand for that `find` knows.
    fn resolve<T>(&self, written: &str, mut find: impl FnMut(&str) -> Option<T>) -> Option<T> {
        if let Some(full) = written.strip_prefix("::") {
            return find(full);
        }
        let (head, rest) = written.split_at(written.find("::").unwrap_or(written.len()));
        let imported = self.uses.iter().rev().filter_map(|clause| match clause {
            rbs::Use::Single { name, alias } => {
                let short = alias.as_deref().or_else(|| name.rsplit("::").next());
                (short == Some(head)).then(|| format!("{name}{rest}"))
            }
            rbs::Use::Wildcard(namespace) => Some(format!("{namespace}::{written}")),
        });
        let nested = self.nesting.iter().map(|outer| format!("{outer}::{written}"));
        let mut candidates = imported.chain(nested).chain([written.to_owned()]);
        candidates.find_map(|full| find(full.trim_start_matches("::")))
    }
}

impl<'e, 'a> Resolver<'e, 'a> {
    /// One of the project's interfaces.
    pub(super) fn own_interface(self, written: &str) -> Option<&'e Section<'a>> {
        self.scope.resolve(written, |full| self.environment.interfaces.get(full))
    }

    fn class_after(self, written: &str, hops: usize) -> Option<Name> {
        if hops > MAX_ALIAS_HOPS {
            return None;
        }
        let declared = self.scope.resolve(written, |full| self.environment.class_named(full, hops));
        declared.or_else(|| self.scope.resolve(written, |full| self.ruby_constant(full)))
    }

    /// Ruby reaches classes through its own aliases and through ancestors too.
    fn ruby_constant(self, full: &str) -> Option<Name> {
        full.split("::").try_fold(name!("Object"), |scope, segment| {
            match self.environment.ruby.constant_of(scope, Name::new(segment)) {
                Lookup::Found(Constant::Module(class)) => Some(class),
                _ => None,
            }
        })
    }

    fn add_interface_methods(self, written: &str, seen: &mut Vec<Name>, names: &mut Vec<Name>) {
        let Some(interface) = self.own_interface(written) else {
            let builtin = self.scope.resolve(written, |full| RubyNames.interface(full));
            return names.extend(builtin.unwrap_or_default());
        };
        if seen.contains(&interface.owner.class) {
            return;
        }
        seen.push(interface.owner.class);
        for member in interface.members {
            match &member.kind {
                MemberKind::Method(rbs::Method { name, .. })
                | MemberKind::Alias { new_name: name, .. } => names.push(Name::new(name)),
                MemberKind::Mixin { module, .. } => {
                    let inner = self.environment.within(&interface.scope);
                    inner.add_interface_methods(&module.name, seen, names);
                }
                _ => {}
            }
        }
    }
}

impl Names for Resolver<'_, '_> {
    fn is_variable(&self, written: &str) -> bool {
        self.scope.variables.iter().any(|param| param.name == written)
    }

    fn class(&self, written: &str) -> Option<Name> {
        self.class_after(written, 0)
    }

    fn alias(&self, written: &str, depth: usize) -> Option<(&[rbs::TypeParam], Type)> {
        let environment = self.environment;
        self.scope.resolve(written, |full| {
            let Some((scope, (params, body))) = environment.type_aliases.get(full) else {
                return RubyNames.alias(full, depth);
            };
            let key = (full.to_owned(), depth);
            let known = environment.expanded.borrow().get(&key).copied();
            let ty = known
                .unwrap_or_else(|| Converter::at_depth(&environment.within(scope), depth).ty(body));
            environment.expanded.borrow_mut().insert(key, ty);
            Some((*params, ty))
        })
    }

    fn interface(&self, written: &str) -> Option<Box<[Name]>> {
        let mut names = Vec::new();
        self.add_interface_methods(written, &mut Vec::new(), &mut names);
        (!names.is_empty()).then(|| names.into())
    }
}

impl Section<'_> {
    /// The table that a member goes to.
    pub(super) fn side(&self, singleton: bool) -> Owner {
        if singleton { Owner::singleton(self.owner.class) } else { self.owner }
    }

    /// The tables that a `def` goes to.
    pub(super) fn sides(&self, kind: rbs::MethodKind) -> impl Iterator<Item = Owner> {
        let instance = (kind != rbs::MethodKind::Singleton).then_some(self.owner);
        instance.into_iter().chain((kind != rbs::MethodKind::Instance).then(|| self.side(true)))
    }
}

/// The class and the last segment of a constant's full name.
pub(super) fn split_constant(full: &str) -> (Name, Name) {
    let (owner, name) = full.rsplit_once("::").unwrap_or(("Object", full));
    (Name::new(owner), Name::new(name))
}

/// The reader and the writer that an attribute has.
pub(super) fn accessors(attribute: &rbs::Attribute) -> (Option<Name>, Option<Name>) {
    let rbs::Attribute { name, kind, .. } = attribute;
    (
        (*kind != rbs::AttributeKind::Writer).then(|| Name::new(name)),
        (*kind != rbs::AttributeKind::Reader).then(|| Name::new(&format!("{name}="))),
    )
}
