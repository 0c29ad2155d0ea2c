//! `enum`, in its older form with keywords and in its newer one.

use rigor_ruby_signatures::Side;

use super::MacroCall;
use crate::inflection::plural;
use crate::outline::expansion::NO_ARGUMENTS;
use crate::outline::names::HOLE;
use crate::types::Type;

const OPTIONS: [&str; 6] =
    ["prefix", "suffix", "scopes", "default", "validate", "instance_methods"];

pub(super) fn expand(call: &mut MacroCall<'_, '_, '_>) -> bool {
    if call.name != "enum" {
        return false;
    }
    call.allow_hidden_affixes();
    let site = call.site;
    let unreadable = || vec![HOLE.to_string()];
    let list = |values| site.walker.list(values, *site.place).unwrap_or_else(unreadable);
    let keywords = site.options().map(|(key, value)| (key.map(|key| key.as_str()), value));
    let keywords = keywords.map(|(key, value)| (key.map_or(HOLE.into(), str::to_owned), value));
    if site.positionals().is_empty() {
        for (name, values) in keywords.filter(|(key, _)| !key.starts_with('_')) {
            define(call, &name, &list(values), ["_prefix", "_suffix"]);
        }
        return true;
    }
    let labels = match site.positionals().get(1) {
        Some(&values) => list(values),
        None => keywords.map(|(key, _)| key).filter(|key| !OPTIONS.contains(&&**key)).collect(),
    };
    for name in call.subjects() {
        define(
            call,
            &name,
            &if labels.is_empty() { unreadable() } else { labels.clone() },
            ["prefix", "suffix"],
        );
    }
    true
}

fn define(call: &mut MacroCall<'_, '_, '_>, name: &str, labels: &[String], affixes: [&str; 2]) {
    call.attribute(name, Type::STRING.join(Type::QUIET_NIL));
    call.method(Side::Singleton, &plural(name), NO_ARGUMENTS, Type::DYNAMIC);
    let [prefix, suffix] = affixes.map(|key| call.affix(key, name));
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | HOLE);
    for label in labels {
        let words: Vec<_> = label.split(|c| !is_word(c)).filter(|it| !it.is_empty()).collect();
        let parts = prefix.as_deref().into_iter().chain(words).chain(suffix.as_deref());
        let method = parts.collect::<Vec<_>>().join("_");
        call.method(Side::Instance, &format!("{method}?"), NO_ARGUMENTS, Type::BOOL);
        call.method(Side::Instance, &format!("{method}!"), NO_ARGUMENTS, Type::DYNAMIC);
        call.scope(&method, NO_ARGUMENTS);
        call.scope(&format!("not_{method}"), NO_ARGUMENTS);
    }
}
