//! Keeps the values of the server's secrets out of all that a client gets. A verb may well quote
//! one, as when an error names the URL that failed.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ffi::OsString;
use std::sync::Arc;

use clap::Command;
use serde_json::Value;

use super::secrecy::{MASK, is_secret_value};
use super::{Catalog, Overrides};
use crate::declaration::Declaration;
use crate::{Error, Reply};

/// A shorter value would be found in innocent text too.
const MIN_BYTES: usize = 6;

/// The longest comes first, since it may hold another.
#[derive(Clone, Default)]
pub(crate) struct Secrets(Arc<[String]>);

impl Catalog {
    /// Those of every verb, since any verb can read the environment.
    pub(super) fn secrets(&self) -> &Secrets {
        self.secrets.get_or_init(|| {
            let mut values = Vec::new();
            for root in &self.roots {
                gather(&root.command, &[&root.tree.root], &self.overrides, &mut values);
            }
            let texts = values.iter().filter_map(|value| value.to_str()).map(str::trim);
            let mut texts: Vec<_> = texts.filter(|text| text.len() >= MIN_BYTES).collect();
            texts.sort_by_key(|&text| (Reverse(text.len()), text));
            texts.dedup();
            Secrets(texts.into_iter().map(str::to_owned).collect())
        })
    }
}

/// `nodes` lead from the root to `command`.
fn gather(
    command: &Command,
    nodes: &[&Declaration],
    given: &Overrides,
    values: &mut Vec<OsString>,
) {
    let Some(node) = nodes.last() else { return };
    for arg in command.get_arguments() {
        let owners = if arg.is_global_set() { nodes } else { std::slice::from_ref(node) };
        let field = owners.iter().rev().find_map(|owner| owner.field(arg.get_id()));
        let presets = given.presets.iter().filter(|preset| preset.id == *arg.get_id());
        let pins = given.pins.iter().filter(|pin| pin.names_argument(arg));
        let own = (arg.get_env().and_then(std::env::var_os).into_iter())
            .chain(presets.flat_map(|preset| preset.words().cloned()))
            .chain(pins.map(|pin| pin.value.clone().into()));
        values.extend(own.filter(|value| is_secret_value(arg, field, value)));
    }
    for (subcommand, child) in command.get_subcommands().zip(&node.children) {
        gather(subcommand, &[nodes, &[child]].concat(), given, values);
    }
}

impl Secrets {
    pub(crate) fn masked<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let found = self.0.iter().filter(|secret| text.contains(*secret));
        found.fold(text.into(), |text, secret| text.replace(secret, MASK).into())
    }

    pub(super) fn mask_reply(&self, mut reply: Reply) -> Reply {
        if self.0.is_empty() {
            return reply;
        }
        // JSON may spell a secret with escapes, so its text is written anew.
        match reply.structured.as_mut().map(|value| (self.mask_value(value), value)) {
            Some((true, value)) => reply.text = format!("{value}\n"),
            Some((false, _)) => {}
            None => _ = self.mask(&mut reply.text),
        }
        for attachment in &mut reply.attachments {
            self.mask(&mut attachment.uri);
            attachment.bytes = self.masked_bytes(&attachment.bytes);
        }
        reply
    }

    pub(super) fn mask_error(&self, mut error: Error) -> Error {
        let (texts, details) = error.parts_mut();
        texts.into_iter().for_each(|text| _ = self.mask(text));
        details.values_mut().for_each(|value| _ = self.mask_value(value));
        error
    }

    /// A secret is UTF-8, so it lies within one of the stretches of `bytes` that are.
    fn masked_bytes(&self, bytes: &[u8]) -> Vec<u8> {
        let mut masked = Vec::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            masked.extend_from_slice(self.masked(chunk.valid()).as_bytes());
            masked.extend_from_slice(chunk.invalid());
        }
        masked
    }

    /// Says whether there was anything to mask.
    fn mask(&self, text: &mut String) -> bool {
        let Cow::Owned(masked) = self.masked(text) else {
            return false;
        };
        *text = masked;
        true
    }

    fn mask_value(&self, value: &mut Value) -> bool {
        match value {
            Value::String(text) => self.mask(text),
            Value::Array(items) => {
                items.iter_mut().fold(false, |any, it| any | self.mask_value(it))
            }
            Value::Object(fields) => {
                let mut any = false;
                for (mut name, mut field) in std::mem::take(fields) {
                    any |= self.mask(&mut name) | self.mask_value(&mut field);
                    fields.insert(name, field);
                }
                any
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => false,
        }
    }
}
