//! What the name of a variable, flag, header or parameter says of its value.

use crate::text::{is_among, name_words};

/// A name that ends so holds a secret, however its words are joined.
const SECRET_ENDINGS: &str = "token secret password passwd passphrase apikey accesskey secretkey \
    authorization";
/// A name with one of these words may hold a secret.
const DOUBTFUL_WORDS: &str = "key keys apikey auth authorization bearer cookie credential \
    credentials creds jwt otp pass passcode passphrase passwd password pat pin pw pwd salt secret \
    secrets sig signature token";
/// After one of these, `key` is a field's name or is meant to be seen.
const PUBLIC_KEYS: &str = "cache foreign host partition primary project public sort";
/// A last word that makes the value a fact about a secret, or an identifier.
const PUBLIC_ENDINGS: &str = "account algorithm audience backend checksum commit count digest dir \
    domain endpoint env expiry file folder format hash header host id ids issuer length limit \
    method mode name path port prefix project provider ref region rev revision scheme scope \
    scopes server sha sha256 size sock socket store subscription tenant timeout ttl type uri url \
    user username var variable version workspace";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning {
    Secret,
    /// It is a secret, or says where one is or what kind: `--key`, `--auth`.
    Doubtful,
    /// The name says nothing.
    Plain,
    /// It is no secret, even if it looks random: `--tenant-id`.
    Public,
}

impl Meaning {
    pub(crate) fn of(name: &str) -> Self {
        let words = name_words(name);
        let joined = words.concat();
        match &words[..] {
            [first, ..] if first == "no" => Self::Plain,
            _ if SECRET_ENDINGS.split(' ').any(|ending| joined.ends_with(ending)) => Self::Secret,
            [.., last] if is_among(PUBLIC_ENDINGS, last) => Self::Public,
            [.., kind, last] if last == "key" && is_among(PUBLIC_KEYS, kind) => Self::Public,
            _ if words.iter().any(|word| is_among(DOUBTFUL_WORDS, word)) => Self::Doubtful,
            _ => Self::Plain,
        }
    }
}
