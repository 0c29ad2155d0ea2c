//! Forms, whose fields read the attributes of a record.
//!
//! The type of a form's builder has the record as its first type argument. That of `form_for` has
//! `Symbol` as a second, to mark that a field raises if the record lacks its reader.

use rigor_ruby_index::{Callable, Method};
use rigor_ruby_infer::{Message, NamedCall, Review, Typing, Verdict};
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::{Bound, Data, Type};

pub(super) fn builder() -> Name {
    name!("ActionView::Helpers::FormBuilder")
}

pub(super) fn is_field(name: &str) -> bool {
    name.ends_with("_field") && !matches!(name, "file_field" | "password_field")
        || matches!(
            name,
            "text_area"
                | "textarea"
                | "check_box"
                | "checkbox"
                | "radio_button"
                | "select"
                | "collection_select"
                | "rich_text_area"
                | "rich_textarea"
        )
}

pub(super) fn type_call(message: &Message<'_>, method: &Method) -> Option<Typing> {
    let is_of_rails = matches!(method.callable, Callable::Builtin(it) if it.is_of_framework());
    if !is_of_rails || !message.has_block {
        return None;
    }
    let (given, insists) = match message.name.as_str() {
        _ if message.option("builder").is_some() => return None,
        "form_with" => (message.option("model"), None),
        "form_for" => (message.written.first().copied(), Some(Type::SYMBOL)),
        _ => return None,
    };
    let record = given.map_or(Type::DYNAMIC, |given| message.type_of(given)).map(|member| {
        match member.data() {
            Data::Tuple { items, .. } => items.last().copied().unwrap_or(Type::DYNAMIC),
            _ => member,
        }
    });
    let is_name =
        |it: Type| matches!(it.class().map(Name::as_str), Some("Symbol" | "String" | "Array"));
    let record = if record.members().any(is_name) { Type::DYNAMIC } else { record };
    let form = Type::generic(builder(), [record].into_iter().chain(insists), Bound::Below);
    Some(Typing { yields: Some(form), keeps_self: true, ..Verdict::Returns(Type::DYNAMIC).into() })
}

pub(super) fn review(message: &Message<'_>, review: &mut Review) {
    let form = message.receiver.known();
    let has_own_value =
        ["value", "checked", "selected"].iter().any(|key| message.option(key).is_some());
    let attribute = message.written.first().and_then(|&it| Some((it, message.symbol(it)?)));
    if form.class() == Some(builder())
        && is_field(message.name.as_str())
        && !has_own_value
        && !form.argument(0).is_dynamic()
        && let Some((at, name)) = attribute
    {
        // The builder of `form_with` leaves the field empty if the record has no such reader.
        let is_optional = form.argument(1) != Type::SYMBOL;
        review.calls.push(NamedCall { is_optional, ..NamedCall::new(at, form.argument(0), name) });
    }
}
