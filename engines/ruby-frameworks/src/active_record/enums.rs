//! `enum`, in its older form with keywords and in its newer one.

use std::collections::BTreeSet;

use rigor_ruby_index::{HOLE, Literal};
use rigor_ruby_inflector::Inflector;
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::Name;
use rigor_ruby_types::Type;

use super::relation::relation;
use crate::expander::{MacroCall, NO_ARGUMENTS};

const OPTIONS: [&str; 6] =
    ["prefix", "suffix", "scopes", "default", "validate", "instance_methods"];

pub(super) fn expand(call: &mut MacroCall<'_, '_>, inflector: &Inflector) -> bool {
    call.allow_hidden_affixes();
    let written = call.written;
    let unreadable = || vec![HOLE.to_string()];
    let list = |values: &Literal| values.keys().map_or_else(unreadable, |labels| labels.texts());
    let key_of = |key: &Option<Name>| key.map_or(HOLE.into(), |key| key.to_string());
    let keywords = written.options().iter().map(|(key, value)| (key_of(key), value));
    if written.positionals().is_empty() {
        for (name, values) in keywords.filter(|(key, _)| !key.starts_with('_')) {
            define(call, inflector, &name, &list(values), ["_prefix", "_suffix"]);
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
            inflector,
            &name,
            &if labels.is_empty() { unreadable() } else { labels.clone() },
            ["prefix", "suffix"],
        );
    }
    true
}

fn define(
    call: &mut MacroCall<'_, '_>,
    inflector: &Inflector,
    name: &str,
    labels: &[String],
    affixes: [&str; 2],
) {
    call.attribute(name, Type::STRING.join(Type::EXCUSED_NIL));
    call.method(Side::Singleton, &inflector.pluralize(name), NO_ARGUMENTS, Type::DYNAMIC);
    if let Some(class) =
        call.class().filter(|_| !call.has("validate") && !labels.iter().any(|it| it.contains(HOLE)))
    {
        call.builder.tag(
            class,
            labels_tag(name),
            Type::tuple(labels.iter().map(|it| Type::symbol(Name::new(it)))),
        );
    }
    let [prefix, suffix] = affixes.map(|key| call.affix(key, name));
    for label in
        labels.iter().flat_map(|label| BTreeSet::from([label.clone(), as_method_name(label)]))
    {
        let parts = [prefix.as_deref(), Some(&label), suffix.as_deref()];
        let method = parts.into_iter().flatten().collect::<Vec<_>>().join("_");
        call.method(Side::Instance, &format!("{method}?"), NO_ARGUMENTS, Type::BOOL);
        call.method(Side::Instance, &format!("{method}!"), NO_ARGUMENTS, Type::DYNAMIC);
        for scope in [format!("not_{method}"), method] {
            call.method(Side::Singleton, &scope, NO_ARGUMENTS, relation(Type::OF_INSTANCE));
        }
    }
}

/// Each run of ASCII signs becomes one `_`, so that `c++` gives `c_`.
fn as_method_name(label: &str) -> String {
    let is_sign = |c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && !matches!(c, '_' | HOLE);
    let mut letters: Vec<_> = label.chars().map(|c| (!is_sign(c)).then_some(c)).collect();
    letters.dedup_by(|a, b| a.is_none() && b.is_none());
    letters.into_iter().map(|letter| letter.unwrap_or('_')).collect()
}

/// Under this name a model is tagged with the only labels that an enum's writer accepts.
pub(super) fn labels_tag(attribute: &str) -> Name {
    Name::new(&format!("labels of {attribute}"))
}
