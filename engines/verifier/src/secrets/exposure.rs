//! Recognises secrets in what is about to be written to the project's file.
//!
//! A false alarm costs a line written by hand, and a miss publishes a secret, so doubt counts as one.

use std::path::Path;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex_lite::Regex;
use reqwest::Url;
use serde_json::Value;

use super::name::Meaning;
use super::{Mask, mask, shape};
use crate::JsonObject;
use crate::text::is_among;

/// What `--auth` and its like say when they choose a way and hold no secret.
const SETTINGS: &str = "0 1 auto basic bearer default disabled enabled env false header jwt no \
    none oauth oauth2 off oidc on optional required token true yes";
const KEY_FILES: &str = "cer crt env json key p12 pem pfx pub toml txt yaml yml";
/// In these, a user's name without a password is a token. With `ssh` or `postgres` it is a name.
const TOKEN_SCHEMES: [&str; 4] = ["http", "https", "ws", "wss"];

pub(crate) struct Detector {
    /// A shell may have put one of the environment's secrets anywhere.
    environment: Mask,
}

impl Detector {
    pub(crate) fn new() -> Self {
        let environment = Mask::default();
        // The password `postgres` must not bar the server of that name.
        let telling = mask::environment().filter(|secret| !mask::is_word(secret));
        telling.for_each(|secret| environment.add(&secret));
        Self { environment }
    }

    /// The position of the first of `args` that is a secret or has one.
    pub(crate) fn argument(&self, args: &[String]) -> Option<usize> {
        let befores = [""].into_iter().chain(args.iter().map(String::as_str));
        args.iter().zip(befores).position(|(arg, before)| self.finds_after(before, arg))
    }

    /// Whether a URL or a command has a secret.
    pub(crate) fn finds(&self, text: &str) -> bool {
        self.finds_after("", text)
    }

    /// Whether a variable holds a secret, by its name or by its value.
    pub(crate) fn finds_in_variable(&self, name: &str, value: &str) -> bool {
        self.is_sure_of(name) || self.finds_after(&format!("--{name}"), value)
    }

    /// Whether `text` has what can only be a secret.
    pub(crate) fn is_sure_of(&self, text: &str) -> bool {
        shape::has_known_token(text) || has_login(text) || self.environment.text(text) != text
    }

    /// Whether a call's arguments have a secret. Keys and random ids are ordinary there.
    pub(crate) fn finds_in_call(&self, arguments: &JsonObject) -> bool {
        arguments.iter().any(|(name, value)| self.finds_in_value(name, value))
    }

    fn finds_in_value(&self, name: &str, value: &Value) -> bool {
        match value {
            Value::String(text) => {
                Meaning::of(name) == Meaning::Secret && is_given(text) || self.is_sure_of(text)
            }
            Value::Array(items) => items.iter().any(|item| self.finds_in_value(name, item)),
            Value::Object(fields) => self.finds_in_call(fields),
            _ => false,
        }
    }

    /// `text` may be a shell's line, a header, a URL or JSON, so each of its words is looked at.
    fn finds_after(&self, before: &str, text: &str) -> bool {
        let decoded = percent_decode_str(text).decode_utf8_lossy();
        let is_break = |c: char| c.is_whitespace() || "\"'{}[],;&?".contains(c);
        let decoded = decoded.replace("${", "$");
        let words = decoded.split(is_break).filter(|word| !matches!(*word, "" | "=" | ":"));
        let befores = [before].into_iter().chain(words.clone());
        self.is_sure_of(text)
            || has_named_secret(&decoded)
            || words.zip(befores).any(|(word, before)| is_secret_word(before, word))
    }
}

/// Whether `text` has `NAME=secret`, `Name: secret` or `"name": "secret"`.
fn has_named_secret(text: &str) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"([\w./-]+)\\?["']?\s*([=:])\s*\\?["']?"#).expect("the pattern is valid")
    });
    NAME.captures_iter(text).any(|found| {
        let rest = &text[found.get(0).map_or(0, |whole| whole.end())..];
        let mut words = rest.split(|c: char| c.is_whitespace() || "\"'{},;&".contains(c));
        let value = words.find(|word| !is_among("basic bearer token", word)).unwrap_or_default();
        // An image has a tag after its colon, and a URL its port.
        let is_address = found[1].contains('/') && &found[2] == ":";
        !is_address && is_secret_value(Meaning::of(&found[1]), value)
    })
}

/// Whether `word` is a secret by the flag or scheme `before` it, or by its looks.
fn is_secret_word(before: &str, word: &str) -> bool {
    let is_flag = before.starts_with('-') && !before.contains(['=', ' ']) && !word.starts_with('-');
    let by_flag = match before {
        "Bearer" => Meaning::Secret,
        // The ids of a container's user and group are no login.
        "-u" | "--user" if word.contains(':') && word.contains(char::is_alphabetic) => {
            let (user, password) = word.split_once(':').unwrap_or_default();
            if user == password { Meaning::Plain } else { Meaning::Secret }
        }
        _ if is_flag => Meaning::of(before),
        _ => Meaning::Plain,
    };
    let (meaning, value) = match word.split_once('=') {
        Some((name, value)) if !shape::has_random_part(name) => (Meaning::of(name), value),
        _ => (by_flag, word),
    };
    let is_explained = is_path(value) || meaning == Meaning::Public && !value.contains("://");
    by_flag != Meaning::Plain && is_secret_value(by_flag, word)
        || !is_explained && shape::has_random_part(value)
}

fn is_secret_value(meaning: Meaning, value: &str) -> bool {
    let is_file = || value.rsplit_once('.').is_some_and(|(_, it)| is_among(KEY_FILES, it));
    let is_setting = || is_among(SETTINGS, value) || is_file() || is_path(value);
    match meaning {
        Meaning::Secret => is_given(value) && !is_among("true false", value),
        Meaning::Doubtful => is_given(value) && !is_setting(),
        Meaning::Plain | Meaning::Public => false,
    }
}

/// Whether `value` is more than the name of a variable, which the server or a shell will fill in.
fn is_given(value: &str) -> bool {
    let is_name = |name: &str| {
        let name = name.trim_matches(['{', '}']);
        !name.starts_with(|c: char| c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_:(".contains(c))
    };
    !value.is_empty() && !value.strip_prefix('$').is_some_and(is_name)
}

/// Base64 may start with a slash too, so the top folder of an absolute path must exist.
fn is_path(value: &str) -> bool {
    let path = Path::new(value);
    let top = path.ancestors().filter(|folder| folder.parent().is_some()).last();
    ["./", "../", "~/"].iter().any(|start| value.starts_with(start))
        || path.has_root() && top.is_some_and(Path::exists)
        || path.exists()
}

/// Whether `text` has a URL with a password, or with a token in the place of a user.
fn has_login(text: &str) -> bool {
    static LOGIN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?i)([a-z0-9]+)://([^\s/?@:]*)(?::([^\s/?@]+))?@|:([^\s:@]+)@tcp\(";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let has_token = |found: regex_lite::Captures<'_>| match found.get(3).or(found.get(4)) {
        Some(password) => is_given(password.as_str()),
        None => TOKEN_SCHEMES.contains(&&*found[1].to_ascii_lowercase()) && is_given(&found[2]),
    };
    // The parser forgives what the pattern does not expect, such as a space in a password.
    let password = Url::parse(text).ok().and_then(|url| url.password().map(str::to_owned));
    LOGIN.captures_iter(text).any(has_token)
        || password.is_some_and(|it| is_given(&percent_decode_str(&it).decode_utf8_lossy()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Arguments are apart by two spaces. The pieces keep scanners from taking these for real.
    fn found(line: &str) -> Option<usize> {
        let line = line.replace("RANDOM", "q7Zk2LmP9xW4vB8nR3tY6cJd").replace('§', "");
        let args: Vec<_> = line.split("  ").map(str::to_owned).collect();
        Detector { environment: Mask::default() }.argument(&args)
    }

    #[test]
    fn finds_the_argument_with_a_secret() {
        for line in [
            "serve  --api-key  abc",
            "--key  abc",
            "-token  abc",
            "--pass  pa$$word",
            "--password  $2b$10$abc",
            "--token=abc",
            "-e  GITHUB_TOKEN=abc",
            "-e  SECRET_KEY_BASE=abc",
            "-e  GITHUB_PAT=abc",
            "--env=DB_PWD=abc",
            "-Ddb.password=abc",
            "PGPASSWORD=abc",
            "--header  Authorization:abc",
            "--header  X-Auth-Key: abc",
            "--header  X-Other: Bearer abc",
            "-u  me:abc",
            "-c  cd app && STRIPE_KEY='abc' node server.js",
            "-c  exec server --key abc",
            r#"--config  {"port": 80, "braveApiKey": "abc"}"#,
            "Server=db;User Id=me;Password=abc;",
            "postgres://me:abc@db/shop",
            "--db=redis://:abc@db",
            "jdbc:mysql://me:abc@db/shop",
            "me:abc@tcp(db)/shop",
            "https://abc@example.com/mcp",
            "--from  git+https://abc@example.com/server.git",
            "https://example.com/mcp?apiKey=abc",
            "https://example.com/mcp?a=1&key=abc",
            "https://example.com/mcp?api%5Fkey=abc",
            "https://example.com/mcp#access_token=abc",
            "https://example.com/s/RANDOM/mcp",
            "--url  https://example.com/123e4567-e89b-12d3-a456-426614174000/mcp",
            "-k  sk§-proj-abc123def456",
            "--id  gh§p_aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
            "ACME=RANDOM",
            "RANDOM==",
            "q7Zk2LmP9x/W4vB8nR3t_Y6cJd-Fh5Gs",
            "-x  0123456789abcdef0123456789abcdef",
            "--key  /RANDOM/abc",
        ] {
            assert_eq!(found(line), Some(line.matches("  ").count()), "{line}");
        }
    }

    #[test]
    fn lets_settings_pass() {
        for line in [
            "-y  @modelcontextprotocol/server-filesystem@2026.8.31  .  /usr/RANDOM",
            "-e  GITHUB_TOKEN  image  --token-file  path  --max-tokens  5",
            "--header  Authorization:${AUTH}  --no-token  folder  --token  --verbose",
            "--header  Authorization: Bearer ${AUTH}  postgres://me:${PASSWORD}@db",
            r#"-c  exec server --key "$KEY" --token=$TOKEN"#,
            "postgres://me@db/shop  example/secret:latest  git+ssh://git@example.com/a.git",
            "--key  ./tls/a  --key=server.pem  --auth  none  --auth-mode  device  --sort-key  name",
            "--tenant-id  123e4567-e89b-12d3-a456-426614174000  --client-id=RANDOM",
            "git+https://example.com/a@0123456789abcdef0123456789abcdef01234567",
            "image@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef",
            "-u  1000:1000  --user  node:node  --keyboard  us  --path  a  sk-learn-server",
            "example/ec2-s3-k8s-v2beta1-mcp  GoogleCloud/Cloud-Run-MCP-Server",
            "com.example.S3BucketMcpServerApplication  https://auth.example.com:8443/mcp?v=2",
        ] {
            assert_eq!(found(line), None, "{line}");
        }
    }
}
