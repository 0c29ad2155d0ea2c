//! Says why arguments were refused, in terms of the tool's keys.

use std::error::Error as _;

use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::argv::{Assignment, spelling};
use super::keys::{Excluded, Key};
use super::validate::MAX_QUOTED;
use super::{Entry, nearest};
use crate::Error;

impl<'a> Entry<'a> {
    pub(super) fn key_names(self) -> impl Iterator<Item = &'a str> {
        let own = self.own_keys().map(|name| -> &'a str { name });
        self.keys().iter().map(|key| key.name.as_str()).chain(own)
    }

    pub(super) fn unknown_key(self, name: &str) -> Error {
        let is_named = |it: &&Excluded| it.arg.get_id() == name && it.gate_key().is_none();
        if let Some(Excluded { reason, .. }) = self.excluded().iter().find(is_named) {
            return self.rejection(name, format!("there is no key `{name}`: {reason}"));
        }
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
        if error.kind() == ErrorKind::MissingRequiredArgument
            && let Some(withheld) = self.excluded().iter().find(|it| spelling(&it.arg) == name)
            && withheld.takes_preset
        {
            return unset(withheld);
        }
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

    pub(super) fn rejection(self, key: &str, message: String) -> Error {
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

/// No call can mend this, so the hint is for the user.
fn unset(Excluded { arg, reason, .. }: &Excluded) -> Error {
    let message =
        format!("the server has no value for `{}`, which is no key: {reason}", spelling(arg));
    let hint = match arg.get_env().filter(|_| !arg.is_hide_env_set()) {
        Some(name) => format!("Have the user start the server with ${} set.", name.display()),
        None => format!("Have the user start the server with --pin {}=VALUE.", arg.get_id()),
    };
    Error::usage(message, hint)
}
