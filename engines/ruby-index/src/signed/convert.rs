//! From what signatures say to the tables that inference asks.

use rigor_ruby_signatures::rbs::{self, MemberKind, MixinKind};
use rigor_ruby_syntax::{Name, ParamKind, name};
use rigor_ruby_types::{
    Bindings, Converter, Keyword, Names, Parameters, Signature, Type, as_value,
};

use super::environment::{Environment, Resolver, Section, accessors, split_constant};
use crate::declared::{Annotated, Annotation, Declarations, DeclaredMethod, outside_main};
use crate::hierarchy::{Callable, Hierarchy};
use crate::ids::{BodyRef, Owner};
use crate::outline::Interface;

pub(super) fn declarations(environment: &Environment) -> Declarations {
    let mut declared = Declarations::default();
    for section in &environment.sections {
        declared.add_header(environment, section);
        declared.add_members(environment, section);
    }
    environment.sections.iter().for_each(|section| declared.add_aliases(section));
    for (full, (scope, ty)) in &environment.constants {
        declared.add_constant(split_constant(full), convert(environment.within(scope), ty));
    }
    for (body, (scope, annotation)) in &environment.annotations {
        declared.add_annotation(environment.ruby, environment.within(scope), *body, annotation);
    }
    let of_gems = &environment.sections[..environment.gem_sections];
    declared.of_gems.extend(of_gems.iter().map(|section| section.owner.class));
    declared.method_names.extend(declared.methods.keys().map(|key| key.1));
    declared
}

impl Declarations {
    fn add_header(&mut self, environment: &Environment, section: &Section) {
        let class = section.owner.class;
        if !section.type_params.is_empty() {
            let params = section.type_params.iter().map(|param| Name::new(&param.name));
            self.type_params.insert(class, params.collect());
        }
        if let Some((scope, parent)) = &section.superclass {
            self.add_ancestor(class, environment.within(scope), parent);
        }
    }

    fn add_ancestor(&mut self, class: Name, names: Resolver, written: &rbs::Named) {
        if let Some(ancestor) = names.class(&written.name) {
            let args = written.args.iter().map(|arg| as_value(convert(names, arg))).collect();
            self.ancestor_args.entry(class).or_default().push((ancestor, args));
        }
    }

    fn add_members(&mut self, environment: &Environment, section: &Section) {
        let names = environment.within(&section.scope);
        for member in section.members {
            match &member.kind {
                MemberKind::Method(method) => {
                    section.sides(method.kind).for_each(|owner| self.add_def(owner, names, method));
                }
                MemberKind::Attribute(attribute) => {
                    let owner = section.side(attribute.singleton);
                    let variable = attribute.variable.as_deref().map(Name::new);
                    let ty = convert(names, &attribute.ty);
                    self.add_attribute(owner, accessors(attribute), variable, ty);
                }
                MemberKind::Variable { name, singleton, ty } => {
                    let key = (section.side(*singleton), Name::new(name));
                    self.variables.insert(key, as_value(convert(names, ty)));
                }
                MemberKind::Mixin { kind, module } => match names.own_interface(&module.name) {
                    // A generic interface's variables might be taken for the class's own.
                    Some(interface) if interface.type_params.is_empty() => {
                        let host = section.side(*kind == MixinKind::Extend);
                        for member in interface.members {
                            if let MemberKind::Method(method) = &member.kind {
                                self.add_def(host, environment.within(&interface.scope), method);
                            }
                        }
                    }
                    None if *kind != MixinKind::Extend => {
                        self.add_ancestor(section.owner.class, names, module);
                    }
                    _ => {}
                },
                MemberKind::Alias { .. }
                | MemberKind::Visibility(_)
                | MemberKind::Declaration(_) => {}
            }
        }
    }

    fn add_def(&mut self, owner: Owner, names: Resolver, method: &rbs::Method) {
        let overloads = overloads(names, &method.overloads);
        self.add_overloads(owner, Name::new(&method.name), overloads, method.overloading);
    }

    /// A method that is declared twice has the overloads of both.
    fn add_overloads(&mut self, owner: Owner, name: Name, new: Vec<Signature>, partial: bool) {
        let blank = DeclaredMethod { overloads: Vec::new(), body: None, partial };
        let method = self.methods.entry((owner, name)).or_insert(blank);
        method.partial &= partial;
        let at = if partial { 0 } else { method.overloads.len() };
        method.overloads.splice(at..at, new);
    }

    fn add_attribute(
        &mut self,
        owner: Owner,
        (reader, writer): (Option<Name>, Option<Name>),
        variable: Option<Name>,
        ty: Type,
    ) {
        for (name, required) in [(reader, vec![]), (writer, vec![ty])] {
            let params = Parameters { required, ..Parameters::default() };
            let signature = Signature { params, block: None, returns: as_value(ty) };
            if let Some(name) = name {
                self.add_overloads(owner, name, vec![signature], false);
            }
        }
        if let Some(variable) = variable {
            self.variables.entry((owner, variable)).or_insert(as_value(ty));
        }
    }

    fn add_aliases(&mut self, section: &Section) {
        for member in section.members {
            if let MemberKind::Alias { new_name, old_name, singleton } = &member.kind
                && let owner = section.side(*singleton)
                && let Some(original) = self.method(owner, Name::new(old_name)).cloned()
            {
                self.methods.insert((owner, Name::new(new_name)), original);
            }
        }
    }

    fn add_constant(&mut self, key: (Name, Name), ty: Type) {
        if ty != Type::DYNAMIC {
            self.constants.insert(key, Bindings::default().apply(as_value(ty)));
        }
    }

    fn add_annotation(
        &mut self,
        ruby: &Hierarchy,
        names: Resolver,
        body: BodyRef,
        Annotation { subject, inline, .. }: &Annotation,
    ) {
        let around = ruby.lexical_scopes(body).next().flatten();
        let around = around.unwrap_or(Owner::instance(name!("Object")));
        match (subject, &inline.ty) {
            (Annotated::Method, _) => self.add_annotated_def(ruby, names, body, inline),
            (Annotated::Constant(name), Some(ty)) => {
                self.add_constant((around.class, *name), convert(names, ty));
            }
            (Annotated::Attributes(attributes), Some(ty)) => {
                for &name in attributes {
                    let variable = Name::new(&format!("@{name}"));
                    // In a block, the call may be meant for some other class.
                    let defined = |name: Name, callable: Callable| {
                        let found = ruby.dispatch(around, true, name);
                        let mut own = found.methods.iter().filter(|method| method.owner == around);
                        own.any(|method| method.callable == callable).then_some(name)
                    };
                    let reader = defined(name, Callable::Reader(variable));
                    let writer =
                        defined(Name::new(&format!("{name}=")), Callable::Writer(variable));
                    let variable = reader.or(writer).map(|_| variable);
                    self.add_attribute(around, (reader, writer), variable, convert(names, ty));
                }
            }
            _ => {}
        }
    }

    fn add_annotated_def(
        &mut self,
        ruby: &Hierarchy,
        names: Resolver,
        body: BodyRef,
        inline: &rbs::Inline,
    ) {
        let context = ruby.context(body);
        let mut overloads = overloads(names, &inline.overloads);
        if overloads.is_empty() {
            overloads.push(from_tags(names, &context.interface, inline).yielding_values());
        }
        let method = DeclaredMethod { overloads, body: Some(body), partial: false };
        if let Some((owner, name)) = ruby.this(body).zip(context.method) {
            self.methods.insert((outside_main(owner), name), method.clone());
        }
        self.method_names.extend(context.method);
        self.bodies.insert(body, method);
    }
}

fn convert(names: Resolver, ty: &rbs::Type) -> Type {
    Converter::new(&names).ty(ty)
}

fn overloads(names: Resolver, written: &[rbs::Overload]) -> Vec<Signature> {
    let converter = Converter::new(&names);
    written.iter().map(|overload| converter.overload(overload).yielding_values()).collect()
}

/// The signature of a `def` whose parameters and return type are annotated one by one.
fn from_tags(names: Resolver, interface: &Interface, inline: &rbs::Inline) -> Signature {
    let typed = |ty: Option<&rbs::Type>| ty.map_or(Type::DYNAMIC, |ty| convert(names, ty));
    let mut params = Parameters::default();
    for &(kind, name) in &interface.params {
        let tag = inline.params.iter().find(|tag| tag.0 == name.as_str());
        let ty = typed(tag.map(|tag| &tag.1));
        match kind {
            ParamKind::Required if params.optional.is_empty() && params.rest.is_none() => {
                params.required.push(ty);
            }
            ParamKind::Required => params.trailing.push(ty),
            ParamKind::Optional => params.optional.push(ty),
            ParamKind::Rest => params.rest = Some(typed(inline.rest.as_ref())),
            ParamKind::RequiredKeyword | ParamKind::OptionalKeyword => {
                let required = kind == ParamKind::RequiredKeyword;
                params.keywords.push(Keyword { name, ty, required });
            }
            ParamKind::KeywordRest => {
                params.keyword_rest = Some(typed(inline.rest_keywords.as_ref()));
            }
            ParamKind::Block => {}
        }
    }
    let block = inline.block.as_ref().map(|block| Converter::new(&names).block(block));
    Signature { params, block, returns: typed(inline.returns.as_ref()) }
}
