//! What a call defines, and where its block runs.

use rigor_ruby_syntax::{Call, Expr};

use super::Walk;
use super::message::{Message, kind_made};
use super::place::Place;
use super::scope::{Position, Scope};
use crate::built_in;
use crate::survey::{ANY_OBJECT, ConstantKind, Host, RSPEC, VIEWS};

impl<'a> Walk<'a> {
    pub(super) fn call(&mut self, place: Place<'a>, call: Call, scope: &Scope) {
        let message = Message::new(place, call);
        self.definer(&message, scope);
        self.mixin(&message, scope);

        let evaluated = evaluation_scope(place, &message, scope);
        let in_block = evaluated.clone().unwrap_or_else(|| match scope.position {
            Position::ClassBody if !scope.is_singleton && call.receiver.is_none() => {
                scope.with_host(scope.host.clone())
            }
            _ => scope.clone(),
        });
        for child in place.children() {
            let scope = match Some(child.id) {
                id if id == call.block => &in_block,
                id if id == call.receiver => scope,
                _ => evaluated.as_ref().unwrap_or(scope),
            };
            self.visit(child, scope);
        }
    }
}

/// The scope of a block or string that the call runs in another class.
fn evaluation_scope(place: Place, message: &Message, scope: &Scope) -> Option<Scope> {
    let host = match (message.name, kind_made(place)) {
        ("class_eval" | "class_exec" | "module_eval" | "module_exec", _)
        | ("instance_eval" | "instance_exec", _) => scope.host_of(message.receiver),
        ("refine", _) => scope.host_of(message.args.first().copied()),
        ("on_load", _) => match message.args.first().map(|it| it.expr()) {
            Some(Expr::Symbol(hook)) => {
                Host::Framework(built_in::namespace_loaded_by(hook.as_str()))
            }
            _ => Host::Framework(ANY_OBJECT),
        },
        ("helper", _) => Host::Framework(VIEWS),
        ("shared_context" | "shared_examples" | "shared_examples_for", _) => Host::Framework(RSPEC),
        ("configure", _) if message.constant().as_deref() == Some(RSPEC) => {
            let host_local = place.children().find_map(|it| match it.expr() {
                Expr::Block { params, .. } => Some(params.list.first()?.local),
                _ => None,
            });
            return Some(Scope { host_local, ..scope.with_host(Host::Framework(RSPEC)) });
        }
        (_, ConstantKind::Value) => return None,
        _ if scope.is_named_by_constant => scope.host.clone(),
        // A module with no name is made to be mixed in somewhere.
        (_, ConstantKind::Module) => Host::Unknown,
        (_, ConstantKind::Class) => Host::Anonymous,
    };
    Some(scope.with_host(host))
}
