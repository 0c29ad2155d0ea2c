//! Reading a call: which method it means, and whether it makes a class.

use rigor_ruby_syntax::{Call, Expr};

use super::place::Place;
use super::scope::written_path;
use crate::survey::ConstantKind;

/// Methods that call the method which their first argument names.
pub(super) const SENDS: [&str; 4] = ["__send__", "public_send", "send", "try"];

/// A call, with `send(:name, ...)` read as `name(...)`.
pub(super) struct Message<'a> {
    pub(super) receiver: Option<Place<'a>>,
    pub(super) name: &'static str,
    pub(super) args: Vec<Place<'a>>,
}

impl<'a> Message<'a> {
    pub(super) fn new(place: Place<'a>, call: Call) -> Self {
        let mut name = call.name.as_str();
        let mut args: Vec<_> = place.body[call.args].iter().map(|&it| place.at(it)).collect();
        if SENDS.contains(&name) {
            let sent = match args.first().map(|it| it.expr()) {
                Some(Expr::Symbol(sent)) => Some(*sent),
                Some(Expr::String(sent)) => Some(rigor_ruby_syntax::Name::new(sent)),
                _ => None,
            };
            if let Some(sent) = sent {
                name = sent.as_str();
                args.remove(0);
            }
        }
        Self { receiver: call.receiver.map(|it| place.at(it)), name, args }
    }

    /// The constant that receives it, as written but with no leading `::`.
    pub(super) fn constant(&self) -> Option<String> {
        Some(written_path(self.receiver?)?.trim_start_matches("::").to_owned())
    }
}

/// The kind of constant that `value` makes.
pub(super) fn kind_made(value: Place) -> ConstantKind {
    let Expr::Call(call) = *value.expr() else { return ConstantKind::Value };
    let message = Message::new(value, call);
    match (message.constant().as_deref(), message.name) {
        (Some("Module"), "new") => ConstantKind::Module,
        (Some("Class" | "Struct"), "new") | (Some("Data"), "define") => ConstantKind::Class,
        _ => ConstantKind::Value,
    }
}
