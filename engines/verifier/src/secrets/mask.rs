//! Recognising secrets, to keep them out of the project's file and out of what a server says back.

use std::env;
use std::sync::{Arc, RwLock};

use reqwest::Url;
use serde_json::Value;

use super::VARIABLE_PREFIX;
use crate::JsonObject;
use crate::text::excerpt;

/// Hiding anything shorter would garble ordinary text.
const MIN_LENGTH: usize = 6;
const HIDDEN: &str = "[hidden]";

/// The secrets of one session. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Mask(Arc<RwLock<Vec<String>>>);

impl Mask {
    /// Knows the secrets in this process's environment, which servers and agents inherit.
    pub(crate) fn of_environment() -> Self {
        let mask = Self::default();
        for (name, value) in env::vars_os() {
            let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
            if names_a_secret(&name) || name.starts_with(VARIABLE_PREFIX) {
                mask.add_variable(&name, &value);
            }
        }
        mask
    }

    /// Adds a secret, and the part of it after a scheme such as `Bearer`.
    pub(crate) fn add(&self, secret: &str) {
        let parts = [secret].into_iter().chain(secret.split_once(' ').map(|(_, rest)| rest));
        let mut secrets = self.0.write().unwrap();
        secrets.extend(parts.filter(|part| part.len() >= MIN_LENGTH).map(str::to_owned));
        secrets.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        secrets.dedup();
    }

    pub(crate) fn add_variables(&self, variables: &[(String, String)]) {
        variables.iter().for_each(|(name, value)| self.add_variable(name, value));
    }

    /// Adds a variable's value, unless it is plainly a setting: a path, or a word.
    pub(crate) fn add_variable(&self, name: &str, value: &str) {
        let is_setting = value.starts_with(['/', '.']) || value.chars().all(char::is_alphabetic);
        if names_a_secret(name) || !is_setting {
            self.add(value);
        }
        // A driver that quotes its URL may put it together anew.
        if let Some(password) = Url::parse(value).ok().as_ref().and_then(Url::password) {
            self.add(password);
        }
    }

    pub(crate) fn text(&self, text: &str) -> String {
        let secrets = self.0.read().unwrap();
        secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, HIDDEN))
    }

    /// The start of `text`, fit for a message.
    pub(crate) fn excerpt(&self, text: &str) -> String {
        excerpt(&self.text(text))
    }

    /// `words` that were picked from some text, less those that may be pieces of a secret.
    pub(crate) fn pieces(&self, words: &str) -> String {
        let secrets = self.0.read().unwrap();
        let is_piece = |word: &str| {
            let word = word.trim_end_matches('…');
            let is_in = |secret: &String| match word.len() {
                MIN_LENGTH.. => secret.contains(word) || word.contains(secret),
                _ => secret.split(|c: char| !c.is_alphanumeric()).any(|piece| piece == word),
            };
            secrets.iter().any(is_in)
        };
        let shown = words.split(' ').map(|word| if is_piece(word) { HIDDEN } else { word });
        shown.collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn object(&self, object: JsonObject) -> JsonObject {
        object.into_iter().map(|(key, item)| (self.text(&key), self.value(item))).collect()
    }

    pub(crate) fn value(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.text(&text).into(),
            Value::Array(items) => items.into_iter().map(|item| self.value(item)).collect(),
            Value::Object(object) => self.object(object).into(),
            other => other,
        }
    }
}

/// Whether a variable, flag, header or parameter of this name holds a secret.
pub(crate) fn names_a_secret(name: &str) -> bool {
    const ENDINGS: [&str; 7] =
        ["token", "secret", "password", "apikey", "accesskey", "secretkey", "authorization"];
    let name = name.replace(['-', '_'], "").to_ascii_lowercase();
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Whether `url` has a password, or a parameter that names a secret.
pub(crate) fn url_has_secret(url: &Url) -> bool {
    url.password().is_some() || url.query_pairs().any(|(name, _)| names_a_secret(&name))
}

/// The position of the first of `args` that plainly is a secret or has one.
pub(crate) fn secret_argument(args: &[String]) -> Option<usize> {
    let is_name = |name: &str| !name.contains([' ', '/']) && names_a_secret(name);
    let is_value =
        |value: &str| !value.is_empty() && !value.starts_with('-') && !value.contains('$');
    let is_secret_url = |text: &str| Url::parse(text).is_ok_and(|url| url_has_secret(&url));
    (0..args.len()).find(|&at| {
        let (arg, flag) = (args[at].as_str(), at.checked_sub(1).map(|before| &args[before]));
        let follows_flag = flag.is_some_and(|flag| {
            flag.starts_with("--")
                && !flag.starts_with("--no-")
                && !flag.contains('=')
                && is_name(flag)
        });
        let pair = arg.split_once(['=', ':']);
        follows_flag && is_value(arg)
            || is_secret_url(arg)
            || pair.is_some_and(|(name, value)| {
                is_name(name) && is_value(value) || is_secret_url(value)
            })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_argument_with_a_secret() {
        for (line, expected) in [
            ("serve --api-key abc", Some(2)),
            ("--token=abc", Some(0)),
            ("-e GITHUB_TOKEN=abc", Some(1)),
            ("--header Authorization:abc", Some(1)),
            ("postgres://me:abc@db/shop", Some(0)),
            ("--db=postgres://me:abc@db/shop", Some(0)),
            ("https://example.com/mcp?apiKey=abc", Some(0)),
            ("-e GITHUB_TOKEN image --token-file path --max-tokens 5", None),
            ("--header Authorization:${AUTH} --no-token folder --token --verbose", None),
            ("postgres://me@db/shop example/secret:latest", None),
        ] {
            let args: Vec<_> = line.split(' ').map(str::to_owned).collect();
            assert_eq!(secret_argument(&args), expected, "{line}");
        }
    }

    #[test]
    fn hides_secrets_and_leaves_settings() {
        let mask = Mask::default();
        mask.add("Bearer abc123xyz");
        mask.add_variable("MODE", "production");
        mask.add_variable("DATA", "/srv/data");
        mask.add_variable("DB_PASSWORD", "swordfish");
        let hidden = mask.text("abc123xyz swordfish production /srv/data");
        assert_eq!(hidden, "[hidden] [hidden] production /srv/data");
        mask.add_variable("DATABASE_URL", "postgres://me:hunter-two@db/shop");
        assert_eq!(mask.text("me:hunter-two@db"), "me:[hidden]@db");
        assert_eq!(mask.pieces("milk hunter two"), "milk [hidden] [hidden]");
    }
}
