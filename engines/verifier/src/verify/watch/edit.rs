//! What an edit did to a file's content.
//!
//! Most programs add a record by writing the whole file again, so bytes that differ prove no loss.

use std::collections::HashMap;

use serde_json::Value;

use super::change::{Kind, without_figures};
use crate::text::excerpt;

const WORDS_SHOWN: usize = 5;

/// How `new` differs from `old`, which it must.
pub(super) fn classify(old: &[u8], new: &[u8]) -> Kind {
    match (as_text(old), as_text(new)) {
        _ if new.starts_with(old) => Kind::Appended,
        (Some(old), Some(new)) => classify_text(old, new),
        (Some(old), None) => classify_text(old, &String::from_utf8_lossy(new)),
        (None, Some(_)) => Kind::Overwritten { lost: format!("{} bytes", old.len()) },
        (None, None) => Kind::Binary,
    }
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The words of `old` that `new` has fewer of, apart from figures and placeholders.
pub(super) fn lost_words<'a>(old: &'a str, new: &str) -> Vec<&'a str> {
    let mut left: HashMap<&str, isize> = HashMap::new();
    words(new).for_each(|word| *left.entry(word).or_default() += 1);
    let is_lost = |word: &&str| {
        left.get_mut(*word).is_none_or(|count| {
            *count -= 1;
            *count < 0
        })
    };
    words(old).filter(|word| !is_figure(word) && *word != "null").filter(is_lost).collect()
}

/// A time of day, a date, or seconds or less since 1970.
pub(super) fn has_timestamp(text: &str) -> bool {
    let digits: String = text.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    let is_epoch =
        |run: &str| matches!(run.len(), 10 | 13 | 16 | 19) && run.starts_with(['1', '2']);
    digits.contains("00:00:00")
        || digits.contains("0000-00-00")
        || text.split(|c: char| !c.is_ascii_digit()).any(is_epoch)
}

fn classify_text(written: &str, rewritten: &str) -> Kind {
    let decoded = json_words(written).zip(json_words(rewritten));
    let (old, new) = decoded.as_ref().map_or((written, rewritten), |(old, new)| (old, new));
    let mut rest = words(new);
    let is_kept = words(old).all(|word| rest.any(|it| it == word));
    if is_kept && words(new).count() > words(old).count() {
        return Kind::Extended;
    }
    if let Some(kind) = changed_figures(written, rewritten) {
        return kind;
    }
    let mut lost = lost_words(old, new);
    if words(new).next().is_none() {
        lost = words(old).collect();
    }
    lost.truncate(WORDS_SHOWN);
    match lost.is_empty() {
        true => Kind::Reworked,
        false => Kind::Overwritten { lost: excerpt(&lost.join(" ")) },
    }
}

/// The keys and values of JSON or JSON Lines, where one program writes `é` and another `\u00e9`.
fn json_words(text: &str) -> Option<String> {
    fn spell(value: Value, words: &mut Vec<String>) {
        match value {
            Value::Array(items) => items.into_iter().for_each(|item| spell(item, words)),
            Value::Object(entries) => entries.into_iter().for_each(|(key, item)| {
                words.push(key);
                spell(item, words);
            }),
            Value::String(text) => words.push(text),
            scalar => words.push(scalar.to_string()),
        }
    }
    let mut words = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        spell(value.ok()?, &mut words);
    }
    Some(words.join(" "))
}

/// The kind of an edit that changed nothing but figures, between commas and line ends.
fn changed_figures(old: &str, new: &str) -> Option<Kind> {
    let [old, new] = [old, new].map(|text| text.split([',', '\n']).collect::<Vec<_>>());
    if old.len() != new.len() {
        return None;
    }
    let fields: Vec<_> = (0..old.len()).filter(|at| old[*at] != new[*at]).collect();
    // The names of days and months are part of a timestamp.
    let long = |text| words(text).filter(|word| word.len() > 3 && !is_figure(word));
    let is_restamped = |at: &usize| {
        has_timestamp(old[*at]) && has_timestamp(new[*at]) && long(old[*at]).eq(long(new[*at]))
    };
    let is_renumbered = |at: &usize| without_figures(old[*at]) == without_figures(new[*at]);
    if fields.iter().all(is_restamped) {
        return Some(Kind::Restamped { fields });
    }
    let is_figures = fields.iter().all(|at| is_restamped(at) || is_renumbered(at));
    is_figures.then_some(Kind::Renumbered { fields })
}

/// A number, or a part of a hash or an id.
fn is_figure(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_digit())
        || word.len() >= 4 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn as_text(bytes: &[u8]) -> Option<&str> {
    std::str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lost_word_is_an_overwrite() {
        let overwritten = |lost: &str| Kind::Overwritten { lost: lost.into() };
        let cases = [
            ("milk\r\n", "milk\r\neggs\r\n", Kind::Appended),
            ("[]", r#"["milk"]"#, Kind::Extended),
            (r#"{"a":["é"],"z":1}"#, "{\n \"a\": [\"é\", \"b\"], \"z\": 1}", Kind::Extended),
            (r#"{"next":2,"all":["a"]}"#, r#"{"next":3,"all":["a","b"]}"#, Kind::Reworked),
            (r#"["caf\u00e9"]"#, r#"["café","thé"]"#, Kind::Extended),
            (r#"["to do:\nmilk"]"#, r#"["to do:\noat milk"]"#, Kind::Extended),
            (r#"["caf\u00e9"]"#, r#"["thé"]"#, overwritten("café")),
            ("a\nb\n", "b\na\n", Kind::Reworked),
            ("x,n=9", "x,n=10", Kind::Renumbered { fields: vec![1] }),
            ("Mon 10:00:00\nx", "Tue 09:00:01\nx", Kind::Restamped { fields: vec![0] }),
            ("buy milk 10:00:00", "buy eggs 10:00:01", overwritten("milk")),
            ("a", "a longer text", Kind::Appended),
            ("a", "replaced data", overwritten("a")),
            ("milk milk", "milk", overwritten("milk")),
            ("42", "", overwritten("42")),
            ("\0old", "\0new", Kind::Binary),
            ("\0old", "", overwritten("4 bytes")),
        ];
        for (old, new, kind) in cases {
            assert_eq!(classify(old.as_bytes(), new.as_bytes()), kind, "{old:?} to {new:?}");
        }
    }
}
