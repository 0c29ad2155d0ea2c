//! What consent is asked for: a verb, and its arguments as clap resolved them.

use std::ffi::OsStr;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Id};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::Entry;
use super::argv::spelling;
use super::secrecy::{MASK, Origin, is_secret};
use super::shape::{Scalar, Shape};
use crate::cli::is_given;
use crate::tree::{FORMAT, NO_COLOR};
use crate::{Context, Error, Result};

pub(crate) type Fingerprint = [u8; 32];

/// Equal for a command line and a call that mean the same.
#[derive(Default)]
pub(crate) struct Request {
    /// Such as `notes tidy --write`.
    pub(crate) command: String,
    arguments: Vec<Resolved>,
}

struct Resolved {
    /// The key, or the flag of an argument that has none.
    name: String,
    id: Id,
    depth: usize,
    value: Value,
    is_listed: bool,
    is_secret: bool,
}

impl Request {
    /// Of the verb that a command line runs.
    pub(crate) fn of_run(cx: &Context) -> Result<Self> {
        let (node, leaf) = cx.leaf();
        let entry = (cx.app().catalog()?.entries())
            .filter(|entry| std::ptr::eq(entry.node(), node))
            .filter(|entry| entry.flag().is_none_or(|flag| is_given(leaf, flag.get_id().as_str())))
            .last()
            .ok_or_else(|| Error::internal(format!("`{}` is not in the catalog", node.name)))?;
        Ok(Self::of(entry, &cx.levels().map(|level| level.1).collect::<Vec<_>>()))
    }

    /// `levels` has the matches of each command, from the root to the verb.
    pub(super) fn of(entry: Entry<'_>, levels: &[&ArgMatches]) -> Self {
        let keys = (entry.keys().iter())
            .map(|key| (key.name.clone(), &key.arg, key.depth, key.shape.clone(), true));
        let others = entry.excluded().iter().filter(|it| {
            let id = it.arg.get_id();
            id != FORMAT
                && id != NO_COLOR
                && it.gate_key().is_none()
                && entry.flag() != Some(&it.arg)
        });
        let others = others.map(|it| {
            (spelling(&it.arg), &it.arg, it.depth, Shape::of(&it.arg, None), !it.arg.is_hide_set())
        });
        let arguments = keys.chain(others).filter_map(|(name, arg, depth, shape, is_listed)| {
            let (matches, id) = (levels[depth], arg.get_id());
            let value = value(arg, &shape, matches)?;
            let words: Vec<_> = matches.get_raw(id.as_str()).into_iter().flatten().collect();
            let is_preset = (entry.preset(arg, depth))
                .is_some_and(|preset| preset.words().eq(words.iter().copied()));
            let origin = match matches.value_source(id.as_str()) {
                Some(ValueSource::EnvVariable) => Origin::Environment,
                _ if is_preset => Origin::Preset,
                Some(ValueSource::DefaultValue) => Origin::Default,
                // A positional that is left out is written with its default, to hold its place.
                _ if arg.get_default_values() == words => Origin::Default,
                _ => Origin::Caller,
            };
            let is_secret = !is_listed || is_secret(arg, &shape, origin, &words);
            Some(Resolved { name, id: id.clone(), depth, value, is_listed, is_secret })
        });
        Self { command: entry.command_line(), arguments: arguments.collect() }
    }

    /// Leaves out the arguments by which a verb takes consent itself.
    pub(crate) fn without(mut self, ids: &[&str]) -> Self {
        self.arguments.retain(|argument| !ids.contains(&argument.id.as_str()));
        self
    }

    /// Covers the secret values too.
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        let arguments: Vec<_> = self.arguments.iter().map(|it| (&it.name, &it.value)).collect();
        Sha256::digest(json!([self.command, arguments]).to_string()).into()
    }

    /// The arguments as a plan shows them.
    pub(crate) fn shown(&self) -> Map<String, Value> {
        let shown = |it: &Resolved| if it.is_secret { MASK.into() } else { it.value.clone() };
        let listed = self.arguments.iter().filter(|argument| argument.is_listed);
        listed.map(|argument| (argument.name.clone(), shown(argument))).collect()
    }

    pub(super) fn masks(&self, arg: &Arg, depth: usize) -> bool {
        (self.arguments.iter())
            .any(|it| it.is_secret && it.id == *arg.get_id() && it.depth == depth)
    }
}

/// The argument as its key would hold it. None if it has no value, or is a flag that is off.
fn value(arg: &Arg, shape: &Shape, matches: &ArgMatches) -> Option<Value> {
    let id = arg.get_id().as_str();
    let occurrences = matches.try_get_raw_occurrences(id).ok()??;
    let boolean = matches.try_get_one::<bool>(id).ok().flatten().copied();
    let one = |scalar, word| canonical(arg, scalar, word);
    match shape {
        Shape::Switch { when_present } => {
            let is_on = boolean.map_or_else(|| is_given(matches, id), |it| it == *when_present);
            is_on.then(|| json!(when_present))
        }
        Shape::Count => Some(json!(matches.get_count(id))).filter(|count| count != 0),
        Shape::One(Scalar::Boolean) if boolean.is_some() => Some(json!(boolean)),
        Shape::One(scalar) | Shape::OneOrBare(scalar) => {
            Some(occurrences.flatten().last().map_or(json!(true), |word| one(scalar, word)))
        }
        Shape::List(scalar) => Some(occurrences.flatten().map(|word| one(scalar, word)).collect()),
        Shape::Groups(scalar) => Some(
            (occurrences.map(|group| Value::from_iter(group.map(|word| one(scalar, word)))))
                .collect(),
        ),
    }
}

/// One spelling for `03` and `3`, or for a choice and its alias.
fn canonical(arg: &Arg, scalar: &Scalar, word: &OsStr) -> Value {
    let Some(text) = word.to_str() else {
        return format!("{word:?}").into();
    };
    let typed = match scalar {
        Scalar::Boolean => text.parse().ok().map(Value::Bool),
        Scalar::Integer(_) => text.parse().ok().and_then(|it: i128| serde_json::to_value(it).ok()),
        Scalar::Number => text.parse().ok().and_then(serde_json::Number::from_f64).map(Value::from),
        Scalar::Choice(choices) => (choices.iter())
            .find(|choice| choice.matches(text, arg.is_ignore_case_set()))
            .map(|choice| choice.get_name().into()),
        Scalar::Character | Scalar::Path | Scalar::Text => None,
    };
    typed.unwrap_or_else(|| text.into())
}
