//! Says why arguments were refused, in terms of the tool's keys.

use std::error::Error as _;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind;
use serde_json::Value;

use super::argv::{Assignment, spelling};
use super::keys::{CONFIRM_KEY, DIGEST_KEY, Key};
use super::{Entry, nearest};
use crate::Error;

/// A longer value is not quoted back.
const MAX_QUOTED: usize = 200;

impl<'a> Entry<'a> {
    pub(super) fn key_names(self) -> impl Iterator<Item = &'a str> {
        let is_guarded = self.is_guarded();
        let gate = [CONFIRM_KEY, DIGEST_KEY].into_iter().filter(move |_| is_guarded);
        self.keys().iter().map(|key| key.name.as_str()).chain(gate)
    }

    pub(super) fn unknown_key(self, name: &str) -> Error {
        let as_flag = format!("--{}", name.trim_start_matches('-').replace('_', "-"));
        let is_spelled = |arg: &clap::Arg| {
            let mut aliases = arg.get_all_aliases().into_iter().flatten();
            spelling(arg) == as_flag || aliases.any(|alias| *alias == as_flag[2..])
        };
        let keys = self.keys().iter().map(|key| (&key.arg, key.name.as_str()));
        let gate = (self.excluded().iter()).filter_map(|it| Some((&it.arg, it.gate_key()?)));
        let by_flag = (keys.chain(gate))
            .find(|&(arg, key)| is_spelled(arg) && self.key_names().any(|known| known == key));
        let similar = (by_flag.map(|(_, key)| key))
            .or_else(|| nearest(name, self.key_names()))
            .map_or_else(String::new, |key| format!("; the nearest is `{key}`"));
        let name: String = name.chars().take(MAX_QUOTED).collect();
        self.rejection(&name, format!("there is no key `{name}`{similar}"))
    }

    pub(super) fn schema_rejection(self, error: &ValidationError<'_>) -> Error {
        if let ValidationErrorKind::Required { property } = error.kind() {
            let name = property.as_str().unwrap_or_default();
            return self.rejection(name, format!("`{name}` is required"));
        }
        let path = error.instance_path().to_string();
        let name = path.split('/').nth(1).unwrap_or_default();
        let value = error.instance().to_string();
        let subject = if value.len() > MAX_QUOTED { "the value" } else { &value };
        let fault = match error.kind() {
            ValidationErrorKind::Enum { options } => {
                let names = options.as_array().into_iter().flatten().filter_map(Value::as_str);
                let similar = nearest(&value, names).unwrap_or_default();
                format!("{subject} is not one of {options}; the nearest is {similar:?}")
            }
            ValidationErrorKind::AnyOf { context } if !context.is_empty() => {
                (context[0].iter()).map(|error| error.masked_with(subject).to_string()).collect()
            }
            _ => error.masked_with(subject).to_string(),
        };
        self.rejection(name, format!("`{name}`: {fault}"))
    }

    /// Never quotes a value that the call did not send: it may be the server's secret.
    pub(super) fn clap_rejection(self, error: &clap::Error, sent: &[Assignment<'_>]) -> Error {
        let shown = |kind| match error.get(kind) {
            Some(ContextValue::String(one)) => std::slice::from_ref(one),
            Some(ContextValue::Strings(many)) => many.as_slice(),
            _ => &[],
        };
        let list = |kind| {
            let each = shown(kind).iter().map(|shown| self.quote_keys(shown));
            each.collect::<Vec<_>>().join(" and ")
        };
        let named = list(ContextKind::InvalidArg);
        let name = named.split('`').nth(1).unwrap_or_default();
        let message = match error.kind() {
            ErrorKind::MissingRequiredArgument => format!("the call also needs {named}"),
            ErrorKind::ArgumentConflict => match list(ContextKind::PriorArg) {
                others if others.is_empty() => format!("{named} cannot be used with other keys"),
                others => format!("{named} cannot be used with {others}"),
            },
            ErrorKind::ValueValidation | ErrorKind::InvalidValue => {
                if !sent.iter().any(|assignment| assignment.name == name) {
                    format!("the server's own value for {named} is invalid; give one in the call")
                } else if let Some(cause) = error.source() {
                    format!("{named}: {cause}")
                } else {
                    format!("{named} cannot have this value")
                }
            }
            ErrorKind::TooManyValues | ErrorKind::TooFewValues | ErrorKind::WrongNumberOfValues => {
                format!("{named} has the wrong number of items")
            }
            // With nothing to go on, clap offers help instead.
            ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
                return Error::usage("the call needs at least one key", self.keys_hint());
            }
            kind => {
                let is_dashed =
                    |word: &std::ffi::OsString| word.as_encoded_bytes().starts_with(b"-");
                let dashed = (sent.iter())
                    .find(|it| it.arg.is_positional() && it.given.words().any(is_dashed));
                if let Some(assignment) = dashed {
                    return assignment.refuse("has a value that reads as a flag");
                }
                let message = kind.as_str().unwrap_or("the arguments do not parse");
                return Error::usage(message, self.keys_hint());
            }
        };
        self.rejection(name, message)
    }

    /// Turns clap's `--depth <N>`, `<FILE>...` or `<--all|--one <ID>>` into keys.
    fn quote_keys(self, shown: &str) -> String {
        let each = shown.split('|').map(|alternative| {
            let alternative = alternative.trim_start_matches(['<', '[']);
            let end = alternative.find([' ', '=', '[', ']', '>']);
            let spelled = alternative[..end.unwrap_or(alternative.len())].trim_end_matches('.');
            let key = (self.keys().iter()).find(|key: &&Key| spelling(&key.arg) == spelled);
            format!("`{}`", key.map_or(spelled, |key| &key.name))
        });
        each.collect::<Vec<_>>().join(" or ")
    }

    fn rejection(self, key: &str, message: String) -> Error {
        Error::usage(message, self.keys_hint()).with_detail("key", key)
    }

    pub(super) fn keys_hint(self) -> String {
        let names: Vec<_> = self.key_names().collect();
        if names.is_empty() {
            return format!("Call {} with no arguments.", self.name());
        }
        format!("The keys of {} are: {}.", self.name(), names.join(", "))
    }
}
