//! Recognising secrets, to keep them out of the project's file and out of what a server says back.

use std::sync::{Arc, RwLock};

use reqwest::Url;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::text::excerpt;

/// Hiding anything shorter would garble ordinary text.
const MIN_LENGTH: usize = 6;

/// The secrets of one session. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Mask(Arc<RwLock<Vec<String>>>);

impl Mask {
    /// Adds a secret, and the part of it after a scheme such as `Bearer`.
    pub(crate) fn add(&self, secret: &str) {
        let parts = [secret].into_iter().chain(secret.split_once(' ').map(|(_, rest)| rest));
        let mut secrets = self.0.write().unwrap();
        secrets.extend(parts.filter(|part| part.len() >= MIN_LENGTH).map(str::to_owned));
        secrets.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        secrets.dedup();
    }

    /// Adds a variable's value, unless it is plainly a setting: a path, or a word.
    pub(crate) fn add_variable(&self, name: &str, value: &str) {
        let is_setting = value.starts_with(['/', '.']) || value.chars().all(char::is_alphabetic);
        if names_a_secret(name) || !is_setting {
            self.add(value);
        }
    }

    pub(crate) fn text(&self, text: &str) -> String {
        let secrets = self.0.read().unwrap();
        secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "[hidden]"))
    }

    /// The start of `text`, fit for a message.
    pub(crate) fn excerpt(&self, text: &str) -> String {
        excerpt(&self.text(text))
    }

    /// `answer`, with the secrets in its strings hidden.
    pub(crate) fn answer<T: Serialize + DeserializeOwned>(
        &self,
        answer: T,
    ) -> serde_json::Result<T> {
        if self.0.read().unwrap().is_empty() {
            return Ok(answer);
        }
        serde_json::from_value(self.value(serde_json::to_value(answer)?))
    }

    fn value(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.text(&text).into(),
            Value::Array(items) => items.into_iter().map(|item| self.value(item)).collect(),
            Value::Object(map) => {
                map.into_iter().map(|(key, item)| (self.text(&key), self.value(item))).collect()
            }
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
    }
}
