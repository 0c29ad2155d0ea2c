//! Keeps secrets out of what a server says back.

use std::collections::BTreeSet;
use std::env;
use std::path::Path;
use std::sync::{Arc, RwLock};

use aho_corasick::{AhoCorasick, MatchKind};
use percent_encoding::percent_decode_str;
use reqwest::Url;
use serde_json::{Value, json};

use super::name::Meaning;
use super::{VARIABLE_PREFIX, shape, spelling};
use crate::text::excerpt;
use crate::{JsonObject, Tool};

/// Hiding anything shorter would garble ordinary text.
const MIN_LENGTH: usize = 6;
/// More letters than this are no word.
const MAX_WORD_LENGTH: usize = 12;
const HIDDEN: &str = "[hidden]";

/// The secrets of one session. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Mask(Arc<RwLock<Known>>);

#[derive(Default)]
struct Known {
    spellings: BTreeSet<Vec<u8>>,
    searcher: Option<AhoCorasick>,
}

impl Mask {
    /// Knows the secrets in this process's environment, which an agent inherits and a server may be given.
    pub(crate) fn of_environment() -> Self {
        let mask = Self::default();
        environment().for_each(|secret| mask.add(&secret));
        mask
    }

    /// Adds a secret, and the part of it after a scheme such as `Bearer`.
    pub(crate) fn add(&self, secret: &str) {
        let parts = [secret].into_iter().chain(secret.split_once(' ').map(|(_, rest)| rest));
        let spellings = parts.filter(|it| it.len() >= MIN_LENGTH).flat_map(spelling::spellings);
        let mut known = self.0.write().unwrap();
        let before = known.spellings.len();
        known.spellings.extend(spellings.filter(|it| it.len() >= MIN_LENGTH));
        if known.spellings.len() > before {
            let searcher = AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostLongest)
                .build(&known.spellings);
            known.searcher = Some(searcher.expect("it has room for gigabytes of secrets"));
        }
    }

    pub(crate) fn add_variables(&self, variables: &[(String, String)]) {
        variables.iter().for_each(|(name, value)| self.add_variable(name, value));
    }

    /// Adds a value that a server is given, unless it is plainly a setting: a path, or a word.
    pub(crate) fn add_variable(&self, name: &str, value: &str) {
        let is_setting = match Meaning::of(name) {
            Meaning::Secret => false,
            Meaning::Doubtful => Path::new(value).exists(),
            Meaning::Plain | Meaning::Public => value.starts_with(['/', '.']) || is_word(value),
        };
        if !is_setting {
            self.add(value);
        }
        password_in(value).inspect(|password| self.add(password));
    }

    pub(crate) fn text(&self, text: &str) -> String {
        self.text_from(text, 0)
    }

    /// The last `bytes` of `text`. What comes before them tells if they begin within a secret.
    pub(crate) fn tail(&self, text: &[u8], bytes: usize) -> String {
        let text = String::from_utf8_lossy(text);
        self.text_from(&text, text.ceil_char_boundary(text.len().saturating_sub(bytes)))
    }

    /// The start of `text`, fit for a message.
    pub(crate) fn excerpt(&self, text: &str) -> String {
        excerpt(&self.text(text))
    }

    /// `words` that were picked from some text, less those that may be pieces of a secret.
    pub(crate) fn pieces(&self, words: &str) -> String {
        let spellings = &self.0.read().unwrap().spellings;
        let is_piece = |word: &str| {
            let word = word.trim_end_matches('…').as_bytes();
            let is_break = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric();
            spellings.iter().any(|secret| match word.len() {
                MIN_LENGTH.. => {
                    let is_shared = |run| secret.windows(MIN_LENGTH).any(|it| it == run);
                    word.windows(MIN_LENGTH).any(is_shared)
                }
                _ => secret.split(is_break).any(|piece| piece == word),
            })
        };
        let shown = words.split(' ').map(|word| if is_piece(word) { HIDDEN } else { word });
        shown.collect::<Vec<_>>().join(" ")
    }

    /// `tool` under its own name, which a password such as `postgres` must not change.
    pub(crate) fn tool(&self, tool: &Tool) -> Tool {
        // A secret that is also a key of the protocol leaves nothing that can be shown.
        let bare = |_| Tool::new("", HIDDEN, JsonObject::new());
        let mut shown = serde_json::from_value(self.value(json!(tool))).unwrap_or_else(bare);
        shown.name.clone_from(&tool.name);
        shown
    }

    pub(crate) fn object(&self, object: JsonObject) -> JsonObject {
        object.into_iter().map(|(key, item)| (self.text(&key), self.value(item))).collect()
    }

    pub(crate) fn value(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.text(&text).into(),
            Value::Number(number) if self.text(&number.to_string()) == HIDDEN => HIDDEN.into(),
            Value::Array(items) => items.into_iter().map(|item| self.value(item)).collect(),
            Value::Object(object) => self.object(object).into(),
            other => other,
        }
    }

    fn text_from(&self, text: &str, mut done: usize) -> String {
        let known = self.0.read().unwrap();
        let mut shown = String::new();
        for place in known.searcher.iter().flat_map(|it| spelling::find(it, text.as_bytes())) {
            if place.end > done {
                shown += &text[done..text.floor_char_boundary(place.start).max(done)];
                shown += HIDDEN;
                done = text.ceil_char_boundary(place.end);
            }
        }
        shown + &text[done..]
    }
}

/// The secrets in this process's environment. Most of it is settings, so a doubt is not enough.
pub(super) fn environment() -> impl Iterator<Item = String> {
    env::vars_os().flat_map(|(name, value)| {
        let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
        let is_setting = || is_word(&value) || Path::new(&*value).exists();
        let is_secret = match Meaning::of(&name) {
            Meaning::Secret => true,
            Meaning::Doubtful => !is_setting(),
            _ if name.starts_with(VARIABLE_PREFIX) => !is_setting(),
            Meaning::Plain | Meaning::Public => shape::has_known_token(&value),
        };
        password_in(&value).into_iter().chain(is_secret.then(|| value.into_owned()))
    })
}

/// Whether `value` reads as a word, such as `production`.
pub(crate) fn is_word(value: &str) -> bool {
    let rest = || value.chars().skip(1);
    value.chars().count() <= MAX_WORD_LENGTH
        && value.chars().all(char::is_alphabetic)
        && (rest().all(char::is_lowercase) || rest().all(char::is_uppercase))
}

/// A driver that quotes its URL may put it together anew.
fn password_in(url: &str) -> Option<String> {
    let url = Url::parse(url).ok()?;
    Some(percent_decode_str(url.password()?).decode_utf8_lossy().into_owned())
}

#[cfg(test)]
mod tests {
    use base64::Engine;
    use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};

    use super::*;

    fn mask_of(secret: &str) -> Mask {
        let mask = Mask::default();
        mask.add(secret);
        mask
    }

    #[test]
    fn hides_secrets_and_leaves_settings() {
        let mask = mask_of("Bearer abc123xyz");
        mask.add_variable("MODE", "production");
        mask.add_variable("DATA", "/srv/data");
        mask.add_variable("DB_PASSWORD", "swordfish");
        mask.add_variable("KEY", "sesame");
        mask.add_variable("ACME", "qHxTbnWk");
        let hidden = mask.text("abc123xyz swordfish production /srv/data sesame qHxTbnWk");
        assert_eq!(hidden, "[hidden] [hidden] production /srv/data [hidden] [hidden]");
        mask.add_variable("DATABASE_URL", "postgres://me:hunter%2Dtwo@db/shop");
        assert_eq!(mask.text("me:hunter-two@db"), "me:[hidden]@db");
        assert_eq!(mask.pieces("milk hunter two"), "milk [hidden] [hidden]");
    }

    #[test]
    fn hides_a_secret_under_any_escapes() {
        let mask = mask_of(r#"a/b "é😀\n%41&"#);
        for written in [
            r#"a/b "é😀\n%41&"#,
            r#"a/b \"é😀\\n%41&"#,
            r#"a\/b \"\u00E9\ud83d\ude00\\n%41\u0026"#,
            r#"a/b \\\"é😀\\\\n%41&"#,
            r#"a/b\ \"\xc3\xa9😀\\n%41\&"#,
            r"a/b &quot;&#233;&#x1F600;\n%41&amp;",
            "a%2Fb%20%22%C3%A9%F0%9F%98%80%5Cn%2541%26",
            "a/b+%22%c3%a9%f0%9f%98%80%5cn%2541%26",
            "a%252Fb%2520%2522%25C3%25A9%25F0%259F%2598%2580%255Cn%252541%2526",
            "612f622022c3a9f09f98805c6e25343126",
        ] {
            let text = format!("é%20\\t\n{written} and {written}\n");
            assert_eq!(mask.text(&text), "é%20\\t\n[hidden] and [hidden]\n", "{written}");
        }
    }

    #[test]
    fn hides_base64_at_any_alignment_however_it_is_passed_on() {
        let secret = "sub?ject>>>\"with~~~all???signs";
        let (mask, quoted) = (mask_of(secret), Value::from(secret).to_string());
        for (before, inner) in (0..3).flat_map(|count| [(count, secret), (count, &quoted[1..32])]) {
            let whole = format!("{}{inner}:tail", "u".repeat(before));
            let plain = STANDARD.encode(&whole);
            let wrapped = format!("{}\r\n{}", &plain[..20], &plain[20..]);
            for written in [
                URL_SAFE_NO_PAD.encode(&whole),
                plain.replace('/', "\\/"),
                plain.replace('/', "%2F").replace('+', "%2B"),
                wrapped.escape_default().to_string(),
                wrapped,
                plain,
            ] {
                let shown = mask.text(&written);
                let (head, tail) = shown.split_once(HIDDEN).expect(&written);
                assert!(head.len() <= 3 && tail.len() <= 10, "{written} gives {shown}");
            }
        }
    }

    #[test]
    fn hides_a_number_and_a_secret_that_is_cut() {
        let mask = mask_of("12345678");
        let numbers = serde_json::json!([12345678, 1234567]);
        assert_eq!(mask.value(numbers), serde_json::json!([HIDDEN, 1234567]));
        assert_eq!(mask.tail(b"12345678 is 12345678 still", 10), "[hidden] still");
    }
}
