//! The keys in a file of translations, each as a dotted path that starts with its locale.

use rigor_ruby_index::{Literal, WrittenCall};
use rigor_ruby_syntax::{Body, Expr, ExprId, SourceFile};
use serde_saphyr::granit_parser::{Event, Parser};

pub(super) struct TranslationKey {
    pub(super) path: String,
    /// It may have any key below it: it is an alias, a link or computed, or merges one in.
    pub(super) is_open: bool,
}

/// A mapping or a sequence that has not ended yet.
struct Level {
    is_mapping: bool,
    /// The key whose value comes next.
    key: Option<String>,
}

/// `None` if the text is not YAML. The parser's events are used, since Rails takes repeated keys.
pub(super) fn of_yaml(text: &str) -> Option<Vec<TranslationKey>> {
    let (mut keys, mut levels) = (Vec::new(), Vec::<Level>::new());
    for event in Parser::new_from_str(text) {
        let (event, _) = event.ok()?;
        let wants_key = levels.last().is_some_and(|it| it.is_mapping && it.key.is_none());
        let (is_open, entered) = match event {
            Event::Scalar { value, .. } if wants_key => {
                levels.last_mut()?.key = Some(value.trim_start_matches(':').to_owned());
                continue;
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                levels.pop();
                levels.last_mut().into_iter().for_each(|level| level.key = None);
                continue;
            }
            Event::Scalar { value, .. } => (is_symbol(&value), None),
            Event::Alias { .. } => (true, None),
            Event::MappingStart { .. } => (false, Some(true)),
            Event::SequenceStart { .. } => (false, Some(false)),
            _ => continue,
        };
        if wants_key {
            return None;
        }
        let path: Vec<_> = levels.iter().map_while(|it| it.key.as_deref()).collect();
        let merge = path.iter().position(|it| *it == "<<");
        let path = path[..merge.unwrap_or(path.len())].join(".");
        keys.push(TranslationKey { path, is_open: is_open || merge.is_some() });
        match entered {
            Some(is_mapping) => levels.push(Level { is_mapping, key: None }),
            None => levels.last_mut().into_iter().for_each(|level| level.key = None),
        }
    }
    Some(keys)
}

/// A symbol for a value stands for the translation that it names.
fn is_symbol(value: &str) -> bool {
    value.strip_prefix(':').is_some_and(|name| !name.is_empty() && !name.contains(' '))
}

/// Such a file gives a hash.
pub(super) fn of_ruby(file: &SourceFile) -> Vec<TranslationKey> {
    let mut keys = Vec::new();
    let body = &file.bodies[0];
    add_value(body, body.root, String::new(), &mut keys);
    keys
}

fn add_value(body: &Body, value: ExprId, path: String, keys: &mut Vec<TranslationKey>) {
    let mut is_open = false;
    match &body[value] {
        Expr::Sequence(list) if let Some(&last) = body[*list].last() => {
            return add_value(body, last, path, keys);
        }
        Expr::Hash { entries, .. } => {
            for entry in entries.iter() {
                match entry.key.and_then(|key| literal_text(body, key)) {
                    Some(key) if path.is_empty() => add_value(body, entry.value, key.into(), keys),
                    Some(key) => add_value(body, entry.value, format!("{path}.{key}"), keys),
                    None => is_open = true,
                }
            }
        }
        Expr::String(_) | Expr::Interpolated { .. } | Expr::Array(_) => {}
        _ => is_open = true,
    }
    keys.push(TranslationKey { path, is_open });
}

/// What a call of `store_translations` adds.
pub(super) fn of_stored(call: &WrittenCall) -> Vec<TranslationKey> {
    let mut keys = Vec::new();
    match &*call.arguments {
        [locale, data, ..] if let Some(locale) = locale.name() => {
            add_literal(data, locale.to_string(), &mut keys);
        }
        _ => keys.push(TranslationKey { path: String::new(), is_open: true }),
    }
    keys
}

fn add_literal(value: &Literal, path: String, keys: &mut Vec<TranslationKey>) {
    let is_open = match value {
        Literal::Map(entries) => {
            for (key, value) in entries {
                key.inspect(|key| add_literal(value, format!("{path}.{key}"), keys));
            }
            entries.iter().any(|(key, _)| key.is_none())
        }
        Literal::String(_) | Literal::Interpolated(_) | Literal::List(_) => false,
        _ => true,
    };
    keys.push(TranslationKey { path, is_open });
}

/// What a symbol or a string spells.
pub(super) fn literal_text(body: &Body, expr: ExprId) -> Option<&str> {
    match &body[expr] {
        Expr::Symbol(name) => Some(name.as_str()),
        Expr::String(text) => Some(text),
        _ => None,
    }
}
