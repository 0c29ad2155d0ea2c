//! The walk over a release's Ruby files.

mod calls;
mod code_text;
mod definers;
mod literals;
mod message;
mod mixins;
mod origins;
mod place;
mod scope;

use literals::Literals;
use origins::Origins;
use place::Place;
use rigor_ruby_syntax::{Body, Expr, ExprId, Name, SourceFile, Variable};
use scope::{Position, Scope};

use crate::survey::{ConstantKind, Host, Mixin, Reference, Survey, VIEWS};

/// Methods of a module that Ruby calls with the class that it is mixed into.
const HOOKS: [&str; 7] = [
    "append_features",
    "extend_object",
    "extended",
    "included",
    "inherited",
    "prepend_features",
    "prepended",
];

/// A Ruby file of a gem.
pub(crate) struct File {
    pub(crate) source: SourceFile,
    /// Whether it is in an engine's `app/helpers`, which Rails mixes into every view.
    pub(crate) is_helper: bool,
}

/// Adds what the files of one release define.
pub(crate) fn survey(files: &[File], survey: &mut Survey) {
    let origins = Origins::new(files.iter().map(|it| &it.source));
    for file in files {
        let mut walk = Walk { file, origins: &origins, literals: Literals::new(&origins), survey };
        walk.body(&file.source.bodies[0], &Scope::top());
    }
}

struct Walk<'a> {
    file: &'a File,
    origins: &'a Origins<'a>,
    literals: Literals<'a>,
    survey: &'a mut Survey,
}

impl<'a> Walk<'a> {
    fn body(&mut self, body: &'a Body, scope: &Scope) {
        self.visit(Place { body, id: body.root }, scope);
    }

    fn visit(&mut self, place: Place<'a>, scope: &Scope) {
        let source = &self.file.source;
        match *place.expr() {
            Expr::Class { path, superclass, body } => {
                let superclass = superclass.map(|it| place.at(it));
                return self.class(place.at(path), superclass, &source[body], scope);
            }
            Expr::Module { path, body } => {
                let inner = self.open(place.at(path), ConstantKind::Module, scope);
                if let Some(module) = inner.module().filter(|_| self.file.is_helper) {
                    let helper = Mixin::Named(Reference(vec![module.to_owned()]));
                    self.survey.members_of(&Host::Framework(VIEWS)).shared.mixins.insert(helper);
                }
                return self.body(&source[body], &inner);
            }
            Expr::SingletonClass { target, body } => {
                self.body(&source[body], &scope.singleton_of(place.at(target)));
            }
            Expr::Def { receiver, name, body, .. } => {
                self.method(receiver.map(|it| place.at(it)), name, &source[body], scope);
            }
            Expr::Alias { new, .. } => self.define(scope, self.literals.of(place.at(new))),
            Expr::Assign { target, value } | Expr::OpAssign { target, value, .. } => {
                if let Some(inner) = self.assign(place.at(target), place.at(value), scope) {
                    return self.visit(place.at(value), &inner);
                }
            }
            Expr::Constant { name, .. } => {
                self.survey.mentions.insert(name.to_string());
            }
            Expr::String(_) | Expr::Interpolated { .. } => {
                self.code_text(place, scope);
                let holes = place.children().filter(|it| !matches!(it.expr(), Expr::String(_)));
                return holes.for_each(|hole| self.visit(hole, scope));
            }
            Expr::Call(call) => return self.call(place, call, scope),
            _ => {}
        }
        place.children().for_each(|child| self.visit(child, scope));
    }

    fn open(&mut self, path: Place<'a>, kind: ConstantKind, scope: &Scope) -> Scope {
        let Some(path) = scope.full_path(path) else { return scope.with_host(Host::Unknown) };
        self.survey.mentions.extend(path.split("::").next().map(str::to_owned));
        self.survey.declare(path.clone(), kind);
        scope.inside(path)
    }

    fn class(&mut self, path: Place<'a>, parent: Option<Place<'a>>, body: &'a Body, scope: &Scope) {
        let parent_name = parent.and_then(scope::written_path).unwrap_or_default();
        let parent_name = parent_name.trim_start_matches("::");
        self.survey.answers_anything |= matches!(parent_name, "OpenStruct" | "Hashie::Mash");
        // The instances of a subclass of `Module` are mixed in, with what its methods define.
        let kind = if parent_name == "Module" { ConstantKind::Module } else { ConstantKind::Class };
        let inner = self.open(path, kind, scope);
        if let Some(parent) = parent {
            self.visit(parent, &inner);
        }
        self.body(body, &inner);
    }

    fn method(&mut self, receiver: Option<Place<'a>>, name: Name, body: &'a Body, scope: &Scope) {
        let owner = receiver.map_or_else(|| scope.clone(), |it| scope.singleton_of(it));
        self.define(&owner, [name.to_string()]);
        if name.as_str() == "method_missing" && !only_forwards(body) {
            self.survey.answers_anything = true;
        }
        let is_hook = HOOKS.contains(&name.as_str());
        let host_local = body.params.list.first().filter(|_| is_hook).map(|it| it.local);
        self.body(body, &Scope { position: Position::Method, host_local, ..owner });
    }

    /// Returns the scope of the value, if that makes a class or module.
    fn assign(&mut self, target: Place<'a>, value: Place<'a>, scope: &Scope) -> Option<Scope> {
        match *target.expr() {
            Expr::Variable(Variable::Instance(name)) => self.define(scope, [name.to_string()]),
            Expr::Destructure { .. } => {
                for part in target.children() {
                    self.assign(part, target, scope);
                }
            }
            Expr::Constant { .. } => {
                let path = scope.full_path(target)?;
                let kind = message::kind_made(value);
                self.survey.declare(path.clone(), kind);
                let host = Host::Declared(path);
                if kind != ConstantKind::Value {
                    return Some(Scope { is_named_by_constant: true, ..scope.with_host(host) });
                }
                // Another name for a module brings what the module has.
                if let Some(original) = scope.reference(value) {
                    self.survey.members_of(&host).shared.mixins.insert(Mixin::Named(original));
                }
            }
            _ => {}
        }
        None
    }

    fn define(&mut self, scope: &Scope, names: impl IntoIterator<Item = String>) {
        let members = self.survey.members_of(&scope.host);
        for name in names {
            // What a singleton method defines, it defines for a class that mixes the module in.
            let is_made = scope.position == Position::Method && !name.starts_with('@');
            let stays = scope.is_singleton && !is_made;
            if stays { &mut members.singleton } else { &mut members.shared }.names.insert(name);
        }
    }
}

/// Whether a `method_missing` hands its calls to another object, whose names are listed elsewhere.
fn only_forwards(body: &Body) -> bool {
    let Some(name) = body.params.list.first() else { return false };
    let is_name = |id: ExprId| {
        let id = if let Expr::Splat(inner) = body[id] { inner } else { id };
        body[id] == Expr::Variable(Variable::Local(name.local))
    };
    let given_name = body.exprs().filter_map(|(_, it)| match it {
        Expr::Call(call) if body[call.args].first().is_some_and(|&it| is_name(it)) => {
            Some(call.name.as_str())
        }
        _ => None,
    });
    let given_name: Vec<_> = given_name.collect();
    given_name.iter().any(|it| message::SENDS.contains(it))
        && !given_name.iter().any(|it| matches!(*it, "[]" | "[]=" | "fetch" | "key?"))
}
