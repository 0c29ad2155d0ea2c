//! What an expression stands for without running it: which names, or which class.

use rigor_ruby_syntax::{Body, Call, ConstantScope, Expr, ExprId, LocalId, Variable, name};

use super::literal::{Literal, concatenations};
use super::names::{HOLE, Spelling};
use super::place::Place;
use super::walk::{Binding, Walker};
use super::{ConstantPath, GivenModule, Hook, PathStart, Target, TargetId};

impl<'a> Walker<'a> {
    /// The items of a literal list of names, or the keys of a literal hash.
    pub(super) fn list(&self, id: ExprId, place: Place<'a>) -> Option<Vec<String>> {
        let body = place.body;
        let text = |id: ExprId| match &body[id] {
            Expr::String(text) => Some(text.to_string()),
            Expr::Symbol(name) => Some(name.to_string()),
            _ => None,
        };
        match &body[id] {
            Expr::Array(items) if !body[*items].is_empty() => {
                body[*items].iter().map(|&item| text(item)).collect()
            }
            Expr::Hash { entries, .. } if !entries.is_empty() => {
                entries.iter().map(|entry| text(entry.key?)).collect()
            }
            Expr::Call(call) if matches!(call.name.as_str(), "freeze" | "keys") => {
                self.list(call.receiver?, place)
            }
            Expr::Constant { scope: ConstantScope::Lexical, name } => self.lists.get(name)?.clone(),
            _ => None,
        }
    }

    /// The value of a loop's variable, or of a constant that holds a list of names.
    pub(super) fn known_value(&self, expr: &Expr) -> Option<Literal> {
        let strings =
            |texts: &[String]| texts.iter().map(|it| Literal::String((&**it).into())).collect();
        match expr {
            Expr::Variable(Variable::Local(local)) => match self.binding(*local)? {
                Binding::OneOf(texts) => Some(Literal::Either(strings(texts))),
                Binding::Module(_) => None,
            },
            Expr::Constant { scope: ConstantScope::Lexical, name } => {
                Some(Literal::List(strings(self.lists.get(name)?.as_ref()?)))
            }
            _ => None,
        }
    }

    /// Every text that the expression may spell, with a [`HOLE`] for what we cannot read.
    pub(super) fn texts(&self, id: ExprId, place: Place<'a>) -> Vec<String> {
        let body = place.body;
        let known = match &body[id] {
            Expr::String(text) => Some(vec![text.to_string()]),
            Expr::Symbol(name) => Some(vec![name.to_string()]),
            Expr::Def { name, .. } => Some(vec![name.to_string()]),
            Expr::Splat(list) => self.list(*list, place),
            Expr::Array(_) => self.list(id, place),
            Expr::Sequence(items) if body[*items].len() == 1 => {
                Some(self.texts(body[*items][0], place))
            }
            Expr::Variable(Variable::Local(local)) => match self.binding(*local) {
                Some(Binding::OneOf(texts)) => Some(texts.clone()),
                _ => None,
            },
            Expr::Call(call)
                if matches!(call.name.as_str(), "to_sym" | "to_s" | "intern" | "freeze") =>
            {
                call.receiver.map(|receiver| self.texts(receiver, place))
            }
            Expr::Interpolated { parts, .. } => {
                Some(concatenations(body[*parts].iter().map(|&part| self.texts(part, place))))
            }
            _ => None,
        };
        known.unwrap_or_else(|| vec![HOLE.into()])
    }

    pub(super) fn spellings(&self, id: ExprId, place: Place<'a>) -> Vec<Spelling> {
        self.texts(id, place).iter().map(|text| Spelling::of(text)).collect()
    }

    fn binding(&self, local: LocalId) -> Option<&Binding> {
        self.bindings.iter().rfind(|binding| binding.0 == local).map(|binding| &binding.1)
    }

    pub(super) fn bind_module(&mut self, local: LocalId, module: TargetId) {
        self.bindings.push((local, Binding::Module(module)));
    }

    pub(super) fn target(&self, id: TargetId) -> &Target {
        &self.outline.targets[id.0 as usize]
    }

    /// Whether the target is what a hook is called with, or its singleton class.
    pub(super) fn is_host(&self, id: TargetId) -> bool {
        match *self.target(id) {
            Target::Singleton(of) => self.is_host(of),
            ref other => matches!(other, Target::Hosts(..)),
        }
    }

    /// Walks an expression that is used as a class or module, and says which.
    pub(super) fn module(&mut self, id: ExprId, place: &mut Place<'a>) -> TargetId {
        let body = place.body;
        match &body[id] {
            Expr::SelfRef => self.self_module(*place),
            Expr::Constant { .. } => match self.path(id, place) {
                Some(path) => self.outline.add_target(Target::Named(path)),
                None => TargetId::UNKNOWN,
            },
            Expr::Sequence(items) if body[*items].len() == 1 => self.module(body[*items][0], place),
            Expr::Variable(Variable::Local(local)) => match self.binding(*local) {
                Some(Binding::Module(module)) => *module,
                _ => TargetId::UNKNOWN,
            },
            Expr::Call(call) if call.name == name!("singleton_class") => match call.receiver {
                Some(receiver) => self.singleton_of_expr(receiver, place),
                None => place.this,
            },
            Expr::Call(Call { name, receiver: Some(receiver), .. })
                if *name == name!("class") && body[*receiver] == Expr::SelfRef =>
            {
                place.this
            }
            Expr::Call(call) if let Some(given) = self.module_given_by(call, body) => {
                match (given, call.receiver) {
                    (GivenModule::MadeUp(name), _) => self.outline.add_target(Target::MadeUp(name)),
                    (GivenModule::Receiver, receiver) => {
                        receiver.map_or(TargetId::UNKNOWN, |it| self.module(it, place))
                    }
                }
            }
            _ => self.walk(id, place).unwrap_or(TargetId::UNKNOWN),
        }
    }

    fn module_given_by(&self, call: &Call, body: &Body) -> Option<GivenModule> {
        let receiver = call.receiver.and_then(|receiver| match body[receiver] {
            Expr::Constant { name, .. } => Some(name),
            _ => None,
        });
        (self.dialect.module_given_by)(receiver, call.name)
    }

    /// Where methods go that are defined on the value of an expression alone.
    pub(super) fn singleton_of_expr(&mut self, id: ExprId, place: &mut Place<'a>) -> TargetId {
        if place.body[id] == Expr::SelfRef {
            return place.this;
        }
        let module = self.module(id, place);
        self.singleton(module)
    }

    pub(super) fn singleton(&mut self, module: TargetId) -> TargetId {
        if module == TargetId::UNKNOWN {
            module
        } else {
            self.outline.add_target(Target::Singleton(module))
        }
    }

    /// `self`, where it is used as a class or module.
    pub(super) fn self_module(&mut self, place: Place<'a>) -> TargetId {
        match *self.target(place.this) {
            Target::Singleton(module) => module,
            Target::Main => TargetId::OBJECT,
            Target::Unknown => TargetId::UNKNOWN,
            // An instance method acts on a class only if that class has extended its module.
            _ => self.outline.add_target(Target::Hosts(place.this, Hook::Extended)),
        }
    }

    pub(super) fn path(&mut self, id: ExprId, place: &mut Place<'a>) -> Option<ConstantPath> {
        let Expr::Constant { scope, name } = place.body[id] else { return None };
        let start = match scope {
            ConstantScope::Lexical => PathStart::Lexical(place.nesting),
            ConstantScope::Root => PathStart::Within(TargetId::OBJECT),
            ConstantScope::Within(scope) => match self.path(scope, place) {
                Some(mut path) => {
                    path.segments.push(name);
                    return Some(path);
                }
                None => PathStart::Within(self.module(scope, place)),
            },
        };
        Some(ConstantPath { start, segments: vec![name] })
    }
}
