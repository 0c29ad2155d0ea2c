//! Where the walk is, and so where a definition lands.

use rigor_ruby_syntax::{ConstantScope, Expr, LocalId, Variable};

use super::place::Place;
use crate::built_in;
use crate::survey::{Host, Reference, prefixes};

#[derive(Clone)]
pub(super) struct Scope {
    /// The full paths of the classes and modules around the code, outermost first.
    pub(super) nesting: Vec<String>,
    pub(super) host: Host,
    pub(super) position: Position,
    /// Whether definitions go to the host itself, and not to what mixes it in.
    pub(super) is_singleton: bool,
    /// The parameter of a hook such as `included`. What it gains, the module is said to have.
    pub(super) host_local: Option<LocalId>,
    /// Whether this is the value in `Name = Module.new`.
    pub(super) is_named_by_constant: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position {
    TopLevel,
    ClassBody,
    /// A block in a class's body, such as that of `included`.
    Block,
    Method,
}

impl Scope {
    pub(super) fn top() -> Self {
        Self {
            nesting: Vec::new(),
            host: Host::Declared("Object".to_owned()),
            position: Position::TopLevel,
            is_singleton: false,
            host_local: None,
            is_named_by_constant: false,
        }
    }

    /// The body of the class or module at `path`.
    pub(super) fn inside(&self, path: String) -> Self {
        let nesting = self.nesting.iter().cloned().chain([path.clone()]).collect();
        Self { nesting, host: Host::Declared(path), position: Position::ClassBody, ..Self::top() }
    }

    /// A block or string that is evaluated in `host`.
    pub(super) fn with_host(&self, host: Host) -> Self {
        let (is_singleton, is_named_by_constant) = (false, false);
        Self { host, position: Position::Block, is_singleton, is_named_by_constant, ..self.clone() }
    }

    /// The scope of `class << target` or `def target.name`.
    pub(super) fn singleton_of(&self, target: Place) -> Self {
        let host = self.host_of(Some(target));
        let is_singleton =
            self.position == Position::ClassBody || matches!(host, Host::Mentioned(_));
        Self { host, is_singleton, host_local: None, ..self.clone() }
    }

    /// The innermost class or module around the code.
    pub(super) fn module(&self) -> Option<&str> {
        self.nesting.last().map(String::as_str)
    }

    /// The class that a call on `receiver` defines things on.
    pub(super) fn host_of(&self, receiver: Option<Place>) -> Host {
        let Some(receiver) = receiver else { return self.host.clone() };
        match *receiver.expr() {
            Expr::SelfRef => self.host.clone(),
            Expr::Variable(Variable::Local(it)) if self.host_local == Some(it) => self.host.clone(),
            Expr::Variable(Variable::Local(local)) => {
                // A variable that is only ever one thing, as in `meta = singleton_class`.
                let is_set_once = receiver.body.locals[local.index()].writes == 1;
                let value = receiver.assignments(local).next().filter(|_| is_set_once);
                let earlier = value.filter(|it| it.id < receiver.id);
                earlier.map_or(Host::Unknown, |it| self.host_of(Some(it)))
            }
            Expr::Call(call) if matches!(call.name.as_str(), "class" | "singleton_class") => {
                self.host_of(call.receiver.map(|it| receiver.at(it)))
            }
            Expr::SingletonClass { target, .. } => self.host_of(Some(receiver.at(target))),
            Expr::Sequence(_) => {
                receiver.children().last().map_or(Host::Unknown, |it| self.host_of(Some(it)))
            }
            _ => self.reference(receiver).map_or(Host::Unknown, Host::Mentioned),
        }
    }

    /// What a constant that is read here may be.
    pub(super) fn reference(&self, place: Place) -> Option<Reference> {
        Some(self.reference_to(&written_path(place)?))
    }

    pub(super) fn reference_to(&self, written: &str) -> Reference {
        if let Some(path) = written.strip_prefix("::") {
            return Reference(vec![path.to_owned()]);
        }
        let nested = self.nesting.iter().rev().map(|outer| format!("{outer}::{written}"));
        Reference(nested.chain([written.to_owned()]).collect())
    }

    /// The full path of a constant that is defined here.
    pub(super) fn full_path(&self, place: Place) -> Option<String> {
        let written = written_path(place)?;
        let path = match (written.strip_prefix("::"), self.module(), written.split_once("::")) {
            (Some(path), ..) => path.to_owned(),
            (None, None, _) => written,
            (None, Some(outer), None) => format!("{outer}::{written}"),
            (None, Some(outer), Some((first, rest))) => {
                match prefixes(outer).rfind(|it| it.rsplit("::").next() == Some(first)) {
                    Some(around) => format!("{around}::{rest}"),
                    None if built_in::is_class(first) => written,
                    None => format!("{outer}::{written}"),
                }
            }
        };
        Some(path.trim_start_matches("Object::").to_owned())
    }
}

/// A constant as it is written, such as `::A::B`. `self::A` is `A`.
pub(super) fn written_path(place: Place) -> Option<String> {
    let Expr::Constant { scope, name } = *place.expr() else { return None };
    Some(match scope {
        ConstantScope::Lexical => name.to_string(),
        ConstantScope::Root => format!("::{name}"),
        ConstantScope::Within(outer) if place.body[outer] == Expr::SelfRef => name.to_string(),
        ConstantScope::Within(outer) => format!("{}::{name}", written_path(place.at(outer))?),
    })
}
