//! Gathers our RBS by class, with every name in it qualified.

use std::collections::{BTreeMap, BTreeSet};

use rigor_rbs::{
    Declaration, DeclarationKind, File, Member, MemberKind, MethodKind, Named, Type, TypeParam,
};

use crate::table::{Side, Signature, Table, Value};
use crate::types::Types;

#[derive(Default)]
pub(crate) struct Signatures {
    pub(crate) classes: BTreeMap<String, ClassSignature>,
    /// By owner and name.
    pub(crate) constants: BTreeMap<(String, String), Type>,
    pub(crate) aliases: BTreeMap<String, (Vec<TypeParam>, Type)>,
    pub(crate) interfaces: BTreeMap<String, Vec<String>>,
    pub(crate) globals: BTreeMap<String, Type>,
}

#[derive(Default)]
pub(crate) struct ClassSignature {
    pub(crate) type_params: Vec<TypeParam>,
    pub(crate) ancestor_args: BTreeMap<String, Vec<Type>>,
}

/// The methods that some files declare for one class.
#[derive(Default)]
pub(crate) struct Methods {
    pub(crate) signatures: BTreeMap<(Side, String), Signature>,
    /// The side, the new name and the old name.
    pub(crate) aliases: Vec<(Side, String, String)>,
}

impl Signatures {
    /// Adds what the files declare, and gives their methods by class.
    pub(crate) fn collect(
        &mut self,
        files: Vec<File>,
        table: &Table,
        problems: &mut Vec<String>,
    ) -> BTreeMap<String, Methods> {
        let mut declarations = Vec::new();
        for declaration in files.into_iter().flat_map(|file| file.declarations) {
            flatten(declaration, &[], &mut declarations);
        }
        let type_names = declarations.iter().filter_map(|(scope, kind)| match kind {
            DeclarationKind::TypeAlias { name, .. } | DeclarationKind::Interface { name, .. } => {
                Some(within(scope, name))
            }
            _ => None,
        });
        let earlier = self.aliases.keys().chain(self.interfaces.keys()).cloned();
        let mut collector = Collector {
            type_names: type_names.chain(earlier).collect(),
            table,
            problems,
            scope: Vec::new(),
            signatures: self,
            methods: BTreeMap::new(),
        };
        for (scope, kind) in declarations {
            collector.scope = scope;
            collector.declare(kind);
        }
        collector.methods
    }
}

struct Collector<'a> {
    table: &'a Table,
    /// The qualified names of aliases and interfaces.
    type_names: BTreeSet<String>,
    /// The enclosing classes, outermost first.
    scope: Vec<String>,
    signatures: &'a mut Signatures,
    methods: BTreeMap<String, Methods>,
    problems: &'a mut Vec<String>,
}

impl Collector<'_> {
    fn declare(&mut self, kind: DeclarationKind) {
        match kind {
            DeclarationKind::Class { name, type_params, superclass, members } => {
                self.class(&name, type_params, superclass, members);
            }
            DeclarationKind::Module { name, type_params, members, .. } => {
                self.class(&name, type_params, None, members);
            }
            DeclarationKind::Interface { name, members, .. } => {
                let name = within(&self.scope, &name);
                let mut methods = Vec::new();
                for member in members {
                    match member.kind {
                        MemberKind::Method(method) => methods.push(method.name),
                        _ => {
                            self.problems.push(format!("{name}: an interface may only have `def`s"))
                        }
                    }
                }
                self.signatures.interfaces.insert(name, methods);
            }
            DeclarationKind::TypeAlias { name, type_params, ty } => {
                let alias = (self.qualified(type_params), self.qualified(ty));
                self.signatures.aliases.insert(within(&self.scope, &name), alias);
            }
            DeclarationKind::Constant { name, ty } => {
                let (path, ty) = (within(&self.scope, &name), self.qualified(ty));
                let (owner, name) = split_path(&path);
                if self.values(owner, name).next().is_none() {
                    self.problems.push(format!("{path} is not in the table"));
                }
                self.signatures.constants.insert((owner.into(), name.into()), ty);
            }
            DeclarationKind::Global { name, ty } => {
                let ty = self.qualified(ty);
                self.signatures.globals.insert(name, ty);
            }
            // The table already knows every other name of a class.
            DeclarationKind::ClassAlias { .. } => {}
        }
    }

    fn class(
        &mut self,
        name: &str,
        params: Vec<TypeParam>,
        superclass: Option<Named>,
        members: Vec<Member>,
    ) {
        let path = within(&self.scope, name);
        let Some(name) = self.class_named(&path) else {
            return self.problems.push(format!("{path} is not in the table"));
        };
        let mut class = self.signatures.classes.remove(&name).unwrap_or_default();
        class.ancestor_args.extend(superclass.map(|named| self.ancestor(named)));
        self.scope.push(name.clone());
        let params = self.qualified(params);
        let names = |params: &[TypeParam]| {
            params.iter().map(|param| param.name.clone()).collect::<Vec<_>>()
        };
        if class.type_params.is_empty() {
            class.type_params = params;
        } else if !params.is_empty() && names(&params) != names(&class.type_params) {
            self.problems.push(format!("{name} is reopened with other type parameters"));
        }
        let mut methods = self.methods.remove(&name).unwrap_or_default();
        for member in members {
            self.member(&name, &mut class, &mut methods, member);
        }
        self.methods.insert(name.clone(), methods);
        self.signatures.classes.insert(name, class);
    }

    fn member(
        &mut self,
        owner: &str,
        class: &mut ClassSignature,
        methods: &mut Methods,
        member: Member,
    ) {
        match member.kind {
            MemberKind::Method(method) => {
                let overloads = self.qualified(method.overloads);
                let on_overloads = overloads.iter().flat_map(|overload| &overload.annotations);
                let mutates =
                    member.annotations.iter().chain(on_overloads).any(|text| text == "mutates");
                let sides: &[Side] = match method.kind {
                    MethodKind::Instance => &[Side::Instance],
                    MethodKind::Singleton => &[Side::Singleton],
                    MethodKind::ModuleFunction => &[Side::Instance, Side::Singleton],
                };
                for &side in sides {
                    let signature =
                        methods.signatures.entry((side, method.name.clone())).or_default();
                    if !method.overloading && !signature.overloads.is_empty() {
                        self.problems.push(format!("{owner} declares {} twice", method.name));
                    }
                    signature.overloads.splice(..0, overloads.iter().cloned());
                    signature.mutates |= mutates;
                }
            }
            MemberKind::Alias { new_name, old_name, singleton } => {
                let side = if singleton { Side::Singleton } else { Side::Instance };
                methods.aliases.push((side, new_name, old_name));
            }
            MemberKind::Mixin { module, .. } => class.ancestor_args.extend([self.ancestor(module)]),
            MemberKind::Attribute(attribute) => {
                self.problems
                    .push(format!("{owner}: write the attribute {} as `def`", attribute.name));
            }
            MemberKind::Variable { .. }
            | MemberKind::Visibility(_)
            | MemberKind::Declaration(_) => {}
        }
    }

    fn ancestor(&mut self, mut named: Named) -> (String, Vec<Type>) {
        self.qualify(&mut named.name);
        (named.name, self.qualified(named.args))
    }

    fn qualified<T: Types>(&mut self, mut types: T) -> T {
        types.each_type(&mut |ty| {
            if let Type::Class(named)
            | Type::Singleton(named)
            | Type::Interface(named)
            | Type::Alias(named) = ty
            {
                self.qualify(&mut named.name);
            }
        });
        types
    }

    fn qualify(&mut self, name: &mut String) {
        let paths = (0..=self.scope.len()).rev().map(|depth| within(&self.scope[..depth], name));
        let found = { paths }.find_map(|path| {
            self.type_names.get(&path).cloned().or_else(|| self.class_named(&path))
        });
        match found {
            Some(path) => *name = path,
            None => self.problems.push(format!("{name} is not a known type in {:?}", self.scope)),
        }
    }

    /// The true name of the class at a path, which may be another name for it.
    fn class_named(&self, path: &str) -> Option<String> {
        if self.table.classes.contains_key(path) {
            return Some(path.into());
        }
        let (owner, name) = split_path(path);
        self.values(&self.class_named(owner)?, name).find_map(|value| match value {
            Value::Module(module) => Some(module.clone()),
            Value::InstanceOf(_) | Value::Unknown => None,
        })
    }

    fn values(&self, owner: &str, name: &str) -> impl Iterator<Item = &Value> {
        let values = self.table.classes.get(owner).and_then(|class| class.constants.get(name));
        values.into_iter().flat_map(BTreeMap::keys)
    }
}

/// Lists a declaration and those inside it, each with its enclosing classes.
fn flatten(
    declaration: Declaration,
    scope: &[String],
    all: &mut Vec<(Vec<String>, DeclarationKind)>,
) {
    if let DeclarationKind::Class { name, members, .. }
    | DeclarationKind::Module { name, members, .. } = &declaration.kind
    {
        let inner = [scope, &[within(scope, name)]].concat();
        for member in members {
            if let MemberKind::Declaration(nested) = &member.kind {
                flatten(nested.clone(), &inner, all);
            }
        }
    }
    all.push((scope.to_vec(), declaration.kind));
}

fn within(scope: &[String], name: &str) -> String {
    match (name.strip_prefix("::"), scope.last()) {
        (Some(absolute), _) => absolute.into(),
        (None, Some(outer)) => format!("{outer}::{name}"),
        (None, None) => name.into(),
    }
}

fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once("::").unwrap_or(("Object", path))
}
