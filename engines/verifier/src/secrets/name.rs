//! What the name of a variable, flag, header or parameter says of its value.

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
        let words = words(name);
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

/// Whether `word` is in `list`, whose items are apart by spaces.
pub(super) fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|item| item.eq_ignore_ascii_case(word))
}

/// The words of `SNAKE_CASE`, `kebab-case` or `camelCase`, in lower case.
fn words(name: &str) -> Vec<String> {
    let parts = name.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
    let is_same_word = |a: &u8, b: &u8| !(a.is_ascii_lowercase() && b.is_ascii_uppercase());
    let words = parts.flat_map(|part| part.chunk_by(is_same_word));
    words.map(|word| String::from_utf8_lossy(word).to_lowercase()).collect()
}
