//! `enum`, in its older form with keywords and in its newer one.

use rigor_ruby_index::{HOLE, Literal};
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::Name;
use rigor_ruby_types::Type;

use super::relation::relation;
use crate::expander::{MacroCall, NO_ARGUMENTS};
use crate::rails::plural;

const OPTIONS: [&str; 6] =
    ["prefix", "suffix", "scopes", "default", "validate", "instance_methods"];

pub(super) fn expand(call: &mut MacroCall<'_, '_>) -> bool {
    call.allow_hidden_affixes();
    let written = call.written;
    let unreadable = || vec![HOLE.to_string()];
    let list = |values: &Literal| values.keys().map_or_else(unreadable, |labels| labels.texts());
    let key_of = |key: &Option<Name>| key.map_or(HOLE.into(), |key| key.to_string());
    let keywords = written.options().iter().map(|(key, value)| (key_of(key), value));
    if written.positionals().is_empty() {
        for (name, values) in keywords.filter(|(key, _)| !key.starts_with('_')) {
            define(call, &name, &list(values), ["_prefix", "_suffix"]);
        }
        return true;
    }
    let labels = match written.positionals().get(1) {
        Some(values) => list(values),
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

fn define(call: &mut MacroCall<'_, '_>, name: &str, labels: &[String], affixes: [&str; 2]) {
    call.attribute(name, Type::STRING.join(Type::EXCUSED_NIL));
    call.method(Side::Singleton, &plural(name), NO_ARGUMENTS, Type::DYNAMIC);
    let [prefix, suffix] = affixes.map(|key| call.affix(key, name));
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | HOLE);
    for label in labels {
        let words: Vec<_> = label.split(|c| !is_word(c)).filter(|it| !it.is_empty()).collect();
        let parts = prefix.as_deref().into_iter().chain(words).chain(suffix.as_deref());
        let method = parts.collect::<Vec<_>>().join("_");
        call.method(Side::Instance, &format!("{method}?"), NO_ARGUMENTS, Type::BOOL);
        call.method(Side::Instance, &format!("{method}!"), NO_ARGUMENTS, Type::DYNAMIC);
        for scope in [format!("not_{method}"), method] {
            call.method(Side::Singleton, &scope, NO_ARGUMENTS, relation(Type::OF_INSTANCE));
        }
    }
}
