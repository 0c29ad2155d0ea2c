//! Writes a call as a user would type it.
//!
//! This shares no code with what the server writes. It tries the usual spellings, and keeps the
//! first that clap reads back as the same call.

use clap::{ArgAction, Command};
use serde_json::{Map, Value};

use super::example::Example;
use super::verb::{Argument, Verb};
use crate::App;
use crate::catalog::argv::spelling;

#[derive(Clone, Copy)]
struct Style {
    /// `--name=a --name=b`, and not `--name a b`.
    attaches_values: bool,
    /// The verb's positionals follow `--`.
    escapes_positionals: bool,
}

/// None if no usual spelling means `call`.
pub(super) fn as_typed(app: &App, verb: &Verb<'_>, call: &Map<String, Value>) -> Option<Example> {
    let styles = [(true, false), (true, true), (false, false), (false, true)];
    (styles.into_iter())
        .map(|(attaches_values, escapes_positionals)| Style {
            attaches_values,
            escapes_positionals,
        })
        .filter_map(|style| Example::parse(app, words(verb, call, style)).ok())
        .find(|line| line.reaches(verb) && verb.misread(call, &line.matches).is_none())
}

/// Why clap refuses the plainest spelling of `call`, if it does.
pub(super) fn refusal(
    app: &App,
    verb: &Verb<'_>,
    call: &Map<String, Value>,
) -> Option<clap::Error> {
    let style = Style { attaches_values: true, escapes_positionals: false };
    Example::parse(app, words(verb, call, style)).err()
}

fn words(verb: &Verb<'_>, call: &Map<String, Value>, style: Style) -> Vec<String> {
    let mut words = Vec::new();
    for (depth, command) in verb.commands.iter().enumerate() {
        let is_leaf = depth + 1 == verb.commands.len();
        words.push(command.get_name().to_owned());
        words.extend(guarded_flag(verb, command).filter(|_| is_leaf));

        let given = (verb.arguments.iter().filter(|it| it.depth == depth)).filter_map(|it| {
            Some((it, call.get(it.key).filter(|value| !it.means_nothing(value))?))
        });
        let (mut positionals, options): (Vec<_>, Vec<_>) =
            given.partition(|(argument, _)| argument.arg.is_positional());
        words.extend(options.into_iter().flat_map(|(it, value)| option(it, value, style)));

        positionals.sort_by_key(|(argument, _)| argument.arg.get_index());
        let mut is_escaped = false;
        for (argument, value) in positionals {
            if !is_escaped && is_leaf && (style.escapes_positionals || argument.arg.is_last_set()) {
                words.push("--".to_owned());
                is_escaped = true;
            }
            words.extend(values(value));
        }
    }
    words
}

fn guarded_flag(verb: &Verb<'_>, command: &Command) -> Option<String> {
    let id = verb.entry.action().flag.as_ref()?;
    command.get_arguments().find(|arg| arg.get_id() == id).map(spelling)
}

fn option(argument: &Argument<'_>, value: &Value, style: Style) -> Vec<String> {
    let flag = spelling(argument.arg);
    let followed_by = |value| std::iter::once(flag.clone()).chain(values(value));
    match (argument.arg.get_action(), value) {
        (ArgAction::SetTrue | ArgAction::SetFalse, _) => vec![flag],
        (ArgAction::Count, _) => (0..value.as_u64().unwrap_or(0)).map(|_| flag.clone()).collect(),
        // The option without its optional value.
        (_, Value::Bool(true)) if argument.schema.get("anyOf").is_some() => vec![flag],
        (_, Value::Array(sets)) if sets.iter().all(Value::is_array) => {
            sets.iter().flat_map(followed_by).collect()
        }
        _ if style.attaches_values => {
            values(value).iter().map(|it| format!("{flag}={it}")).collect()
        }
        _ => followed_by(value).collect(),
    }
}

fn values(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(values).collect(),
        Value::String(text) => vec![text.clone()],
        _ => vec![value.to_string()],
    }
}
