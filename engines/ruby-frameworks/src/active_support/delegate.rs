//! `delegate` and `delegate_missing_to`.

use rigor_ruby_index::{Definition, HOLE, MethodSource};
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::Name;

use crate::expander::MacroCall;

pub(super) const MACROS: &[&str] = &["delegate", "delegate_missing_to"];

pub(super) fn expand(call: &mut MacroCall<'_, '_>) -> bool {
    match call.name {
        "delegate_missing_to" => call.untyped(Side::Instance, "method_missing", &["*"]),
        "delegate" if call.has("to") || call.has_hidden_options() => delegate(call),
        _ => return false,
    }
    true
}

fn delegate(call: &mut MacroCall<'_, '_>) {
    let to = call.option_name("to");
    let prefix = call.affix("prefix", &to.map_or(HOLE.into(), |to| to.to_string()));
    let prefix = match prefix {
        Some(prefix) => prefix + "_",
        None if to.is_none() && call.has_hidden_options() => HOLE.into(),
        None => String::new(),
    };
    if let Some(variable) = to.filter(|to| to.as_str().starts_with('@')) {
        call.builder.define(call.used, Side::Instance, Definition::ExposesVariable(variable));
    }
    for method in call.names() {
        let name = format!("{prefix}{method}");
        let Some(to) = to.filter(|_| !name.contains(HOLE)) else {
            call.untyped(Side::Instance, &name, &["*"]);
            continue;
        };
        call.define(
            Side::Instance,
            &name,
            MethodSource::Forward { to, method: Name::new(&method) },
        );
    }
}
