//! Which arguments are secrets, which could lead one astray, and which values a plan must not print.
//! The agent reads the plan too, and not only the user.

use std::ffi::OsStr;

use clap::{Arg, ValueHint};

use super::shape::{Scalar, Shape};
use crate::declaration::Field;

/// Stands for a secret value.
pub(super) const MASK: &str = "***";

/// An argument holds a secret if a word of its id, flag or variable ends in one of these.
const SECRET_WORDS: [&str; 14] = [
    "auth",
    "authorization",
    "cookie",
    "credential",
    "key",
    "otp",
    "pass",
    "passphrase",
    "passwd",
    "password",
    "pat",
    "pin",
    "secret",
    "token",
];

/// An argument says where to connect if its id, flag, variable or value's name ends in one of these.
const ADDRESS_WORDS: [&str; 16] = [
    "addr", "address", "api", "baseurl", "endpoint", "gateway", "host", "hostname", "mirror",
    "port", "proxy", "registry", "server", "uri", "url", "webhook",
];

/// Room for a name such as `production`, and none for most generated tokens.
const MAX_PLAIN_BYTES: usize = 19;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Caller,
    Default,
    Environment,
    /// The server's own command line.
    Preset,
}

/// Whether the author has said that the argument is a secret, to us or to clap.
pub(super) fn is_declared_secret(arg: &Arg, field: Option<&Field>) -> bool {
    let is_hidden = arg.is_hide_env_values_set() && arg.get_action().takes_values();
    field.map_or(is_hidden, |field| field.secret || (is_hidden && !field.ordinary))
}

/// Whether a call may get a secret of the server's through this argument.
pub(super) fn carries_credential(arg: &Arg, field: Option<&Field>) -> bool {
    let is_likely = arg.get_env().is_some()
        && has_secret_name(arg)
        && matches!(Shape::of(arg, field).scalar(), Some(Scalar::Text | Scalar::Path));
    is_declared_secret(arg, field) || (is_likely && !field.is_some_and(|field| field.ordinary))
}

/// Whether a value of the server's is to be masked in results. A name alone says too little to
/// rewrite them, since `SORT_KEY=created_at` has one too.
pub(super) fn is_secret_value(arg: &Arg, field: Option<&Field>, value: &OsStr) -> bool {
    let is_text = || matches!(Shape::of(arg, field).scalar(), Some(Scalar::Text));
    is_declared_secret(arg, field)
        || (carries_credential(arg, field) && is_text() && !is_plain(value))
}

/// Whether the argument may say where the verb connects to. Choices are the author's own.
pub(super) fn is_address(arg: &Arg, field: Option<&Field>) -> bool {
    let is_address_word = |name: &str| {
        let word = name.rsplit(['-', '_']).next().unwrap_or(name).to_lowercase();
        ADDRESS_WORDS.iter().any(|known| word == *known || word.strip_suffix('s') == Some(known))
    };
    let value_names = arg.get_value_names().into_iter().flatten().map(|name| name.as_str());
    let looks_like_one = matches!(arg.get_value_hint(), ValueHint::Url | ValueHint::Hostname)
        || names(arg).chain(value_names).any(is_address_word)
        || arg.get_default_values().iter().any(|word| word.to_string_lossy().contains("://"));
    looks_like_one
        && !field.is_some_and(|field| field.ordinary)
        && matches!(Shape::of(arg, field).scalar(), Some(Scalar::Text | Scalar::Integer(_)))
}

/// Many programs take a token without telling clap to hide it, so a value that the caller could
/// not otherwise see is shown only if it looks harmless.
pub(super) fn is_secret(arg: &Arg, shape: &Shape, origin: Origin, words: &[&OsStr]) -> bool {
    let Some(scalar) = shape.scalar() else {
        return false;
    };
    let looks_secret = || match scalar {
        Scalar::Text => has_secret_name(arg) || !words.iter().copied().all(is_plain),
        Scalar::Integer(_) => has_secret_name(arg),
        _ => false,
    };
    match origin {
        Origin::Caller => false,
        Origin::Default => arg.is_hide_default_value_set(),
        Origin::Environment | Origin::Preset => {
            arg.is_hide_env_values_set() || arg.is_hide_env_set() || looks_secret()
        }
    }
}

pub(crate) fn has_secret_name(arg: &Arg) -> bool {
    names(arg).flat_map(|name| name.split(['-', '_'])).map(str::to_lowercase).any(|word| {
        let singular = word.strip_suffix('s').unwrap_or(&word);
        SECRET_WORDS.iter().any(|secret| word.ends_with(secret) || singular.ends_with(secret))
    })
}

fn names(arg: &Arg) -> impl Iterator<Item = &str> {
    let variable = arg.get_env().and_then(OsStr::to_str);
    [Some(arg.get_id().as_str()), arg.get_long(), variable].into_iter().flatten()
}

/// A URL is not plain, since it may hold a password.
fn is_plain(word: &OsStr) -> bool {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_./".contains(byte);
    word.len() <= MAX_PLAIN_BYTES && word.as_encoded_bytes().iter().all(is_plain)
}
