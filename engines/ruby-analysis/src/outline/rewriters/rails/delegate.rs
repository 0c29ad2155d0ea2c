//! `delegate` and `delegate_missing_to`.

use rigor_ruby_signatures::{Side, Visibility};
use rigor_ruby_syntax::Name;

use super::MacroCall;
use crate::outline::names::HOLE;
use crate::outline::{Definition, Effect, MethodSource};

pub(super) fn expand(call: &mut MacroCall<'_, '_, '_>) -> bool {
    match call.name {
        "delegate_missing_to" => call.untyped(Side::Instance, "method_missing", &["*"]),
        "delegate" if call.site.option("to").is_some() || call.has_hidden_options() => {
            delegate(call)
        }
        _ => return false,
    }
    true
}

fn delegate(call: &mut MacroCall<'_, '_, '_>) {
    let to = call.option_name("to");
    let prefix = call.affix("prefix", &to.map_or(HOLE.into(), |to| to.to_string()));
    let prefix = match prefix {
        Some(prefix) => prefix + "_",
        None if to.is_none() && call.has_hidden_options() => HOLE.into(),
        None => String::new(),
    };
    if let Some(variable) = to.filter(|to| to.as_str().starts_with('@')) {
        call.effects.push(Effect::Define(Side::Instance, Definition::ExposesVariable(variable)));
    }
    for method in call.names() {
        let name = format!("{prefix}{method}");
        let Some(to) = to.filter(|_| !name.contains(HOLE)) else {
            call.untyped(Side::Instance, &name, &["*"]);
            continue;
        };
        let definition = Definition::Method {
            name: Name::new(&name),
            source: MethodSource::Forward { to, method: Name::new(&method) },
            visibility: Visibility::Public,
            tentative: false,
        };
        call.effects.push(Effect::Define(Side::Instance, definition));
    }
}
