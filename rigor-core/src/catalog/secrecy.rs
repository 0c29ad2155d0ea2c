//! Which values a plan must not print. The agent reads the plan too, and not only the user.

use std::ffi::OsStr;

use clap::Arg;

use super::shape::{Scalar, Shape};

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

/// Many programs take a token without telling clap to hide it, so a value that the caller could
/// not otherwise see is shown only if it looks harmless.
pub(super) fn is_secret(arg: &Arg, shape: &Shape, origin: Origin, words: &[&OsStr]) -> bool {
    use Shape::{Count, Groups, List, One, OneOrBare, Switch};
    let scalar = match shape {
        Switch { .. } | Count => return false,
        One(scalar) | OneOrBare(scalar) | List(scalar) | Groups(scalar) => scalar,
    };
    let looks_secret = || match scalar {
        Scalar::Text => has_secret_name(arg) || !words.iter().copied().all(is_plain),
        Scalar::Integer(_) => has_secret_name(arg),
        _ => false,
    };
    arg.is_hide_env_values_set()
        || match origin {
            Origin::Caller => false,
            Origin::Default => arg.is_hide_default_value_set(),
            Origin::Environment | Origin::Preset => arg.is_hide_env_set() || looks_secret(),
        }
}

fn has_secret_name(arg: &Arg) -> bool {
    let variable = arg.get_env().and_then(OsStr::to_str);
    let names = [Some(arg.get_id().as_str()), arg.get_long(), variable].into_iter().flatten();
    names.flat_map(|name| name.split(['-', '_'])).map(str::to_lowercase).any(|word| {
        let singular = word.strip_suffix('s').unwrap_or(&word);
        SECRET_WORDS.iter().any(|secret| word.ends_with(secret) || singular.ends_with(secret))
    })
}

/// A URL is not plain, since it may hold a password.
fn is_plain(word: &OsStr) -> bool {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_./".contains(byte);
    word.len() <= MAX_PLAIN_BYTES && word.as_encoded_bytes().iter().all(is_plain)
}
