//! Calls that mix a module in.

use rigor_ruby_syntax::{Expr, Variable};

use super::Walk;
use super::message::{Message, kind_made};
use super::place::Place;
use super::scope::{Position, Scope};
use crate::survey::{ConstantKind, Host, Mixin, RSPEC, Reference, VIEWS};

/// How many variables and constants are followed in a row.
const MAX_STEPS: u32 = 3;

impl<'a> Walk<'a> {
    pub(super) fn mixin(&mut self, message: &Message<'a>, scope: &Scope) {
        let is_hash = |it: &Place| matches!(it.expr(), Expr::Hash { .. });
        let host = match message.name {
            // Only RSpec's `config.include` takes filters after the module.
            "include" | "extend" | "prepend" if message.args.iter().skip(1).any(is_hash) => {
                Host::Framework(RSPEC)
            }
            "include" | "extend" | "prepend" => scope.host_of(message.receiver),
            "helper" => Host::Framework(VIEWS),
            // Cucumber's and Sinatra's, whose modules are reached from the top level.
            "World" => Host::Unknown,
            "helpers" | "register" if message.constant().as_deref() == Some("Sinatra") => {
                Host::Unknown
            }
            _ => return,
        };
        let stays = scope.position == Position::ClassBody
            && (message.name == "extend" || scope.is_singleton);
        for &arg in message.args.iter().filter(|it| !is_hash(it)) {
            let mixins = self.modules(arg, scope, MAX_STEPS);
            let members = self.survey.members_of(&host);
            if stays { &mut members.singleton } else { &mut members.shared }.mixins.extend(mixins);
        }
    }

    /// The modules that an expression may be, or may hold.
    fn modules(&self, place: Place<'a>, scope: &Scope, steps: u32) -> Vec<Mixin> {
        let current = || Reference(scope.module().map(str::to_owned).into_iter().collect());
        let any_of = |places: Vec<Place<'a>>, steps| -> Vec<_> {
            places.into_iter().flat_map(|it| self.modules(it, scope, steps)).collect()
        };
        match *place.expr() {
            Expr::SelfRef => vec![Mixin::Named(current())],
            Expr::Constant { name, .. } => {
                let values = self.origins.values(name).iter().copied();
                let held = values.filter(|it| {
                    steps > 0 && !matches!(it.expr(), Expr::Call(it) if it.name.as_str() == "new")
                });
                let mut modules = any_of(held.collect(), steps.saturating_sub(1));
                // `base::ClassMethods` is looked for by its last segment.
                let reference = scope.reference(place);
                modules.push(Mixin::Named(
                    reference.unwrap_or_else(|| scope.reference_to(name.as_str())),
                ));
                modules
            }
            Expr::Variable(Variable::Local(local)) if steps > 0 => {
                let values: Vec<_> =
                    place.assignments(local).chain(place.collection(local)).collect();
                if values.is_empty() { vec![Mixin::Unknown] } else { any_of(values, steps - 1) }
            }
            Expr::Call(call) => match (call.receiver.map(|it| place.at(it)), call.name.as_str()) {
                (None, "const_get") => vec![Mixin::Within(current())],
                (_, "const_get")
                    if place.body[call.args].first().is_some_and(|&it| is_path(place.at(it))) =>
                {
                    any_of(vec![place.at(place.body[call.args][0])], steps)
                }
                // Its block is read as that of a module which may land anywhere.
                _ if kind_made(place) == ConstantKind::Module => Vec::new(),
                (None, _) => vec![Mixin::Unknown],
                (
                    Some(receiver),
                    "freeze" | "each" | "constantize" | "safe_constantize" | "dup",
                ) => self.modules(receiver, scope, steps),
                (Some(receiver), _) => {
                    let widen = |it| if let Mixin::Named(it) = it { Mixin::Within(it) } else { it };
                    self.modules(receiver, scope, steps).into_iter().map(widen).collect()
                }
            },
            Expr::String(_) | Expr::Interpolated { .. } => {
                let named = |path: &String| match path.split_once('%') {
                    None => Some(Mixin::Named(scope.reference_to(path))),
                    Some((start, _)) => {
                        Some(Mixin::Within(scope.reference_to(start.rsplit_once("::")?.0)))
                    }
                };
                self.literals.of(place).iter().filter_map(named).collect()
            }
            Expr::Symbol(_) | Expr::Nil => Vec::new(),
            Expr::If { then, otherwise, .. } => {
                any_of(then.into_iter().chain(otherwise).map(|it| place.at(it)).collect(), steps)
            }
            Expr::Array(_)
            | Expr::Hash { .. }
            | Expr::Splat(_)
            | Expr::Sequence(_)
            | Expr::Or(..) => any_of(place.children().collect(), steps),
            _ => vec![Mixin::Unknown],
        }
    }
}

/// Whether it is text such as `"Devise::Models::#{name}"`.
fn is_path(place: Place) -> bool {
    let has_separator = |id| matches!(&place.body[id], Expr::String(it) if it.contains("::"));
    place.body.subtree(place.id).any(has_separator)
}
