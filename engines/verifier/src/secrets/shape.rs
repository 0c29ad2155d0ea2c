//! What a secret looks like when no name gives it away.

use std::sync::LazyLock;

use regex_lite::Regex;

/// Whether `text` has a token with a well-known prefix, a JSON Web Token or a private key.
pub(super) fn has_known_token(text: &str) -> bool {
    static KNOWN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?x)
            (^|[^\w-]) (
                (gh[oprsu]|github_pat|npm|hf|gsk|ntn|sbp|whsec|lin_api|[rs]k_(live|test))_
                    [\w-]{4,}[0-9A-Z][\w-]{4,}
              | (sk|glpat|xox[a-z]|xapp|xai|tvly|pplx)-[\w-]{4,}[0-9A-Z][\w-]{4,}
              | (gh[oprsu]_|github_pat_|sk-|glpat-)[\w-]*[A-Za-z0-9]{16}
              | (AKIA|ASIA)[0-9A-Z]{16}
              | AIza[\w-]{30}
              | eyJ[\w-]{8,}\.eyJ
            )
          | PRIVATE\ KEY-----";
        Regex::new(pattern).expect("the pattern is valid")
    });
    KNOWN.is_match(text)
}

/// Whether `text` has a UUID, or a run of characters that no person would choose for a name.
///
/// A hash that pins a commit or an image does not count.
pub(super) fn has_random_part(text: &str) -> bool {
    static RUN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?x)
            (?<pin> (@|\#|sha256[:=-]) [0-9a-f]{40,64} \b )
          | (?<uuid> [[:xdigit:]]{8} (-[[:xdigit:]]{4}){3} -[[:xdigit:]]{12} )
          | [A-Za-z0-9]{20,}";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let is_telling = |found: regex_lite::Captures<'_>| {
        found.name("uuid").is_some() || found.name("pin").is_none() && is_random(&found[0])
    };
    let mut stretches = text.split(|c: char| !c.is_ascii_alphanumeric() && !"+/-_".contains(c));
    RUN.captures_iter(text).any(is_telling) || stretches.any(is_base64)
}

/// Its signs may break it into short runs, like a path's. But a path has few capitals, or only those.
fn is_base64(stretch: &str) -> bool {
    let is_common =
        |case: fn(&u8) -> bool| stretch.bytes().filter(case).count() * 5 > stretch.len();
    stretch.len() >= 24
        && is_common(u8::is_ascii_uppercase)
        && is_common(u8::is_ascii_lowercase)
        && is_random(stretch)
}

/// Words change between letters, capitals and digits seldom, and random characters all the time.
fn is_random(run: &str) -> bool {
    let changes = run.as_bytes().windows(2).filter(|pair| {
        pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
            || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
    });
    let is_hex = run.len() >= 32 && run.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hex || changes.count() * 4 >= run.len()
}
