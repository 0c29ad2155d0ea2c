//! The values that a description spells out.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value;

use crate::Tool;
use crate::text::{is_among, words};

const MAX_LITERALS: usize = 12;
/// Formats as descriptions give them, the longest first, and a value of each.
const FORMATS: [(&str, &str); 6] = [
    ("YYYY-MM-DDTHH:MM:SS", "2000-01-01T12:00:00"),
    ("YYYY-MM-DD HH:MM", "2000-01-01 12:00"),
    ("YYYY-MM-DD", "2000-01-01"),
    ("HH:MM:SS", "12:00:00"),
    ("HH:MM", "12:00"),
    ("ISO 8601", "2000-01-01T12:00:00Z"),
];

/// The key's own description, or else the line that the tool's has for it, as a docstring does.
pub(super) fn of_key(tool: &Tool, schema: &Value, key: &str) -> String {
    let is_about = |line: &&str| {
        let rest = line.trim_start_matches([' ', '\t', '-', '*', '`']).strip_prefix(key);
        rest.is_some_and(|rest| rest.trim_start_matches(['`', '*', ' ']).starts_with([':', '(']))
    };
    let line = || tool.description.as_deref()?.lines().find(is_about);
    schema["description"].as_str().or_else(line).unwrap_or_default().to_owned()
}

/// What `text` quotes, gives as an example, or lists as alternatives.
pub(super) fn literals(text: &str) -> Vec<String> {
    static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?xi)
            (?: ^ | [^\w] ) (?: '([^'\n]{1,60})' | "([^"\n]{1,60})" | `([^`\n]{1,60})` )
          | (?: e\.g\. | such\ as | example ) [,:]? \ + ( \w [\w./:+-]* \w )
          | (?<list> (?: one\ of | either | : ) \ * [\w-]+ (?: (?: ,\ or\ | ,\ * | \ or\ ) [\w-]+ )+
              | [\w-]+ (?: \ * \| \ * [\w-]+ )+ )"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    let mut literals = Vec::new();
    for found in LITERAL.captures_iter(text) {
        match found.name("list") {
            Some(list) => {
                let listed = list.as_str().split([' ', ',', '|', ':']).filter(|it| !it.is_empty());
                literals.extend(listed.filter(|word| !is_among("one of either or", word)));
            }
            None => literals.extend(found.iter().skip(1).flatten().map(|it| it.as_str())),
        }
    }
    // A path from a description is not in the scratch copy, and an option is no value.
    literals.retain(|it| !it.starts_with(['/', '~', '-']) && words(it).next().is_some());
    literals.into_iter().take(MAX_LITERALS).map(str::to_owned).collect()
}

pub(super) fn spelled_format(text: &str) -> Option<&'static str> {
    let text = text.to_ascii_uppercase();
    FORMATS.into_iter().find_map(|(format, value)| text.contains(format).then_some(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_is_quoted_exemplified_or_listed() {
        for (text, expected) in [
            ("The user's zone ('Asia/Tokyo'), or `UTC`. It's needed", &["Asia/Tokyo", "UTC"][..]),
            ("A language, e.g. pt-BR.", &["pt-BR"]),
            ("One of list, get, or delete.", &["list", "get", "delete"]),
            ("mode: dry_run or apply", &["dry_run", "apply"]),
            ("What to do (show | purge)", &["show", "purge"]),
            ("A file such as '/etc/notes'", &[]),
            ("A pattern, or with `-F` a text", &[]),
        ] {
            assert_eq!(literals(text), expected, "{text}");
        }
    }
}
