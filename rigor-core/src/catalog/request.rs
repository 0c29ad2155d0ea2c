//! What consent is asked for: a verb, and its arguments as clap resolved them.

use std::ffi::OsStr;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Id};
use hmac_sha256::Hash as Sha256;
use serde_json::{Map, Value, json};

use super::Entry;
use super::argv::spelling;
use super::keys::STDIN_KEY;
use super::secrecy::{MASK, Origin, has_secret_name, is_secret};
use super::shape::{Scalar, Shape};
use crate::cli::is_given;
use crate::tree::{FORMAT, NO_COLOR, SAVE_ATTACHMENTS};
use crate::{Context, Error, Result};

pub(crate) type Fingerprint = [u8; 32];

/// How much of standard input a plan shows.
const MAX_SHOWN_STDIN_BYTES: usize = 2000;

/// Equal for a command line and a call that mean the same.
#[derive(Clone, Default)]
pub(crate) struct Request {
    /// Such as `notes tidy --write`.
    pub(crate) command: String,
    arguments: Vec<Resolved>,
    stdin: String,
}

#[derive(Clone)]
struct Resolved {
    /// The key, or the flag of an argument that has none.
    name: String,
    id: Id,
    depth: usize,
    value: Value,
    is_listed: bool,
    is_secret: bool,
    /// Such as `password`. A caller knows what it has sent, but a log must not keep it.
    has_secret_name: bool,
}

impl Context {
    /// The verb that a command line runs.
    pub(crate) fn entry(&self) -> Result<Entry<'_>> {
        let (node, leaf) = self.leaf();
        (self.app().catalog()?.entries())
            .filter(|entry| std::ptr::eq(entry.node(), node))
            .filter(|entry| entry.flag().is_none_or(|flag| is_given(leaf, flag.get_id().as_str())))
            .last()
            .ok_or_else(|| Error::internal(format!("`{}` is not in the catalog", node.name)))
    }
}

impl Request {
    /// Of the verb that a command line runs.
    pub(crate) fn of_run(cx: &Context) -> Result<Self> {
        Ok(Self::of(cx.entry()?, &cx.levels().map(|level| level.1).collect::<Vec<_>>()))
    }

    /// `levels` has the matches of each command, from the root to the verb.
    pub(super) fn of(entry: Entry<'_>, levels: &[&ArgMatches]) -> Self {
        let keys = (entry.keys().iter())
            .map(|key| (key.name.clone(), &key.arg, key.depth, key.shape.clone(), true, false));
        let others = entry.excluded().iter().filter(|it| {
            let id = it.arg.get_id();
            ![FORMAT, NO_COLOR, SAVE_ATTACHMENTS].contains(&id.as_str())
                && it.gate_key().is_none()
                && entry.flag() != Some(&it.arg)
        });
        let others = others.map(|it| {
            // A hook that looks for a key must find it, pinned or not.
            let mut pinned = entry.interface().pinned.iter().map(|pinned| &pinned.key);
            let key = pinned.find(|key| key.arg == it.arg && key.depth == it.depth);
            let name = key.map_or_else(|| spelling(&it.arg), |key| key.name.clone());
            (name, &it.arg, it.depth, Shape::of(&it.arg, None), !it.arg.is_hide_set(), it.is_secret)
        });
        let arguments =
            keys.chain(others).filter_map(|(name, arg, depth, shape, is_listed, is_declared)| {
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
                let is_secret = !is_listed || is_declared || is_secret(arg, &shape, origin, &words);
                let has_secret_name = shape.scalar().is_some() && has_secret_name(arg);
                Some(Resolved {
                    name,
                    id: id.clone(),
                    depth,
                    value,
                    is_listed,
                    is_secret,
                    has_secret_name,
                })
            });
        Self { command: entry.command_line(), arguments: arguments.collect(), stdin: String::new() }
    }

    pub(crate) fn with_stdin(mut self, stdin: &str) -> Self {
        stdin.clone_into(&mut self.stdin);
        self
    }

    /// Leaves out the arguments by which a verb takes consent itself.
    pub(crate) fn without(mut self, ids: &[&str]) -> Self {
        self.arguments.retain(|argument| !ids.contains(&argument.id.as_str()));
        self
    }

    /// Covers the secret values too.
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        let arguments: Vec<_> = self.arguments.iter().map(|it| (&it.name, &it.value)).collect();
        let mut hasher = Sha256::new();
        hasher.update(json!([self.command, arguments]).to_string());
        hasher.update(&self.stdin);
        hasher.finalize()
    }

    /// The arguments as a plan shows them.
    pub(crate) fn shown(&self) -> Map<String, Value> {
        self.listed(|it| it.is_secret, MAX_SHOWN_STDIN_BYTES)
    }

    /// The arguments as an audit log keeps them.
    pub(crate) fn logged(&self) -> Map<String, Value> {
        self.listed(|it| it.is_secret || it.has_secret_name, 0)
    }

    fn listed(&self, is_masked: fn(&Resolved) -> bool, stdin_bytes: usize) -> Map<String, Value> {
        let shown = |it: &Resolved| if is_masked(it) { MASK.into() } else { it.value.clone() };
        let listed = self.arguments.iter().filter(|argument| argument.is_listed);
        let stdin = match self.stdin.split_at(self.stdin.floor_char_boundary(stdin_bytes)) {
            ("", "") => None,
            (all, "") => Some(all.to_owned()),
            (start, rest) => Some(format!("{start}[{} bytes are not shown]", rest.len())),
        };
        let stdin = stdin.map(|text| (STDIN_KEY.to_owned(), text.into()));
        listed.map(|argument| (argument.name.clone(), shown(argument))).chain(stdin).collect()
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
