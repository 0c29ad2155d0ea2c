//! The calls whose meaning no signature can state.

use rigor_ruby_index::{Inquiry, Method, Owner};
use rigor_ruby_infer::{Message, Typing, Verdict};
use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::{Bound, Type};

/// A call of one of Active Support's own methods.
pub(super) fn of_extension(
    index: &Inquiry<'_>,
    message: &Message<'_>,
    method: Name,
) -> Option<Typing> {
    let receiver = message.receiver;
    Some(match (method.as_str(), message.positional.first().and_then(|ty| ty.as_name())) {
        ("try" | "try!", _) | ("presence", None) if receiver.is_nil() => {
            Verdict::Returns(receiver).into()
        }
        ("try", Some(name)) if !surely_answers(index, receiver, name) => {
            Typing { may_call: Some(name), ..Verdict::Unknown.into() }
        }
        ("try" | "try!", Some(_)) => Verdict::Sends.into(),
        _ => return None,
    })
}

fn surely_answers(index: &Inquiry<'_>, receiver: Type, name: Name) -> bool {
    Owner::of(receiver).is_some_and(|owner| {
        let dispatch = index.dispatch(owner, receiver.bound() == Bound::Exact, name);
        let is_public = |method: &Method| method.visibility == Visibility::Public;
        !dispatch.below && !dispatch.methods.is_empty() && dispatch.methods.iter().all(is_public)
    })
}

/// A duration passes for a number with Ruby's own methods, and then changes what they return.
pub(super) fn with_duration(message: &Message<'_>) -> Option<Verdict> {
    let is_duration = |ty: Type| ty.class() == Some(name!("ActiveSupport::Duration"));
    let durations = message.positional.iter().find(|ty| ty.members().any(is_duration))?;
    let is_shift = matches!(message.name.as_str(), "+" | "-") && is_duration(durations.known());
    match message.receiver.class().map(|class| class.as_str()) {
        Some("Array" | "Hash" | "Set" | "String") => None,
        Some("Time" | "DateTime") if is_shift => {
            Some(Verdict::Returns(message.receiver.absolute()))
        }
        _ => Some(Verdict::Unknown),
    }
}

/// Most methods of Rails's instances yield, and so leave their block's `self` alone.
pub(super) fn with_block(message: &Message<'_>, method: &Method) -> Option<Typing> {
    let rebinds = matches!(
        method.name.as_str(),
        "with_options"
            | "configure"
            | "draw"
            | "append"
            | "prepend"
            | "extending"
            | "class_eval"
            | "concerning"
            | "open_session"
            | "stub_const"
    );
    let is_instance = message
        .receiver
        .class()
        .is_some_and(|it| !it.as_str().starts_with("Rails::") && !it.as_str().contains("Routing"));
    (message.has_block && is_instance && !rebinds)
        .then(|| Typing { keeps_self: true, ..Typing::default() })
}
