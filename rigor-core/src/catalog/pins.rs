//! `mcp --pin KEY=VALUE`: an argument that whoever starts the server has fixed.

use std::str::FromStr;

use clap::Arg;
use serde_json::Value;

use super::argv::Given;
use super::keys::Key;
use super::{Catalog, Entry, coerce, nearest, validate};
use crate::{Error, Result};

#[derive(Debug, Clone)]
pub(crate) struct Pin {
    key: String,
    pub(super) value: String,
}

/// The key that a tool would have had, and what its argument gets instead.
pub(super) struct Pinned {
    pub(super) key: Key,
    /// None if the argument is left out.
    pub(super) given: Result<Option<Given>>,
}

impl FromStr for Pin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, as in region=eu")?;
        Ok(Self { key: key.to_owned(), value: value.to_owned() })
    }
}

impl Pin {
    /// `dry-run`, `dry_run` and `dryRun` are one name, so that a pin misses none of them.
    fn names(&self, name: &str) -> bool {
        let plain = |name: &str| name.replace(['-', '_'], "").to_lowercase();
        plain(&self.key) == plain(name)
    }

    /// Another argument may have taken the key, and this one is then known by its id or flag.
    pub(super) fn fixes(&self, key: &Key) -> bool {
        self.names(&key.name) || self.names_argument(&key.arg)
    }

    pub(super) fn names_argument(&self, arg: &Arg) -> bool {
        self.names(arg.get_id().as_str()) || arg.get_long().is_some_and(|long| self.names(long))
    }
}

impl Pinned {
    /// A pin that repeats gives a list.
    pub(super) fn new(key: Key, pins: &[Pin]) -> Self {
        let values: Vec<_> = pins.iter().filter(|it| it.fixes(&key)).map(|it| &*it.value).collect();
        let value = match values[..] {
            [one] => Value::from(one),
            _ => values.into(),
        };
        let given =
            coerce::value(&key, value).map(|value| match validate::fault(&key.schema, &value) {
                Some(fault) => Err(Error::usage(fault, "Give --pin a value that the key takes.")),
                None => Given::of(&key, &value),
            });
        Self { given: given.transpose(), key }
    }
}

impl Catalog {
    /// A pin that fixes nothing is a slip, which would leave the key to the caller.
    pub(crate) fn check_pins(&self) -> Result<()> {
        let tools = || self.entries().filter(|it| it.exclusion().is_none());
        let pinned =
            || tools().flat_map(|it| it.interface().pinned.iter().map(move |pin| (it, pin)));
        for pin in &self.overrides.pins {
            if !pinned().any(|(_, it)| pin.fixes(&it.key)) {
                let keys = tools().flat_map(Entry::keys).map(|key| key.name.as_str());
                let hint = match nearest(&pin.key, keys) {
                    Some(key) => format!("Give --pin a tool's key, such as `{key}`."),
                    None => "Remove --pin: the tools have no keys.".to_owned(),
                };
                return Err(Error::usage(format!("no tool has the key `{}`", pin.key), hint));
            }
        }
        pinned().try_for_each(|(tool, Pinned { key, given })| {
            given.as_ref().map(drop).map_err(|error| {
                let message = format!("cannot pin `{}` of {}: {error}", key.name, tool.name());
                Error::usage(message, error.hint())
            })
        })
    }
}
