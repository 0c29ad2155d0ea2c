//! What an edit did to a file's content.
//!
//! Most programs add a record by writing the whole file again, so bytes that differ prove no loss.

use std::collections::HashMap;

use serde_json::Value;

use super::change::Kind;
use crate::difference::{self, Difference, Weight, has_timestamp, is_extension, without_figures};
use crate::text::{excerpt, words};

const WORDS_SHOWN: usize = 5;

pub(super) struct Edit {
    pub(super) kind: Kind,
    /// The values or rows that differ, where the content is data.
    pub(super) differences: Vec<Difference>,
}

/// How `new` differs from `old`, which it must.
pub(super) fn classify(old: &[u8], new: &[u8]) -> Edit {
    let texts = (as_text(old), as_text(new));
    let data = texts.0.zip(texts.1).and_then(|(old, new)| as_data(old, new));
    let differences = data.as_ref().map(|(old, new)| difference::between(old, new));
    let kind = match (texts, &differences) {
        _ if new.starts_with(old) => Kind::Appended,
        _ if data.is_some_and(|(old, new)| old == new) => Kind::Rewritten,
        (_, Some(differences)) => kind_of(differences),
        ((Some(old), Some(new)), _) => classify_text(old, new),
        ((Some(old), None), _) => classify_text(old, &String::from_utf8_lossy(new)),
        ((None, Some(_)), _) => Kind::Overwritten { lost: format!("{} bytes", old.len()) },
        ((None, None), _) => Kind::Binary,
    };
    Edit { kind, differences: differences.unwrap_or_default() }
}

/// The kind of an edit to data, by the gravest of its differences.
pub(super) fn kind_of(differences: &[Difference]) -> Kind {
    let mut fields: Vec<_> = differences.iter().map(Difference::pointer).collect();
    fields.sort();
    let is_figure = |it: &Difference| {
        it.weight < Weight::Addition || it.old.iter().chain(&it.new).all(Value::is_number)
    };
    match differences.iter().map(|it| it.weight).max() {
        Some(Weight::Timestamp) => Kind::Restamped { fields },
        Some(Weight::Counter) => Kind::Renumbered { fields },
        Some(Weight::Addition) => Kind::Extended,
        Some(Weight::Unclear) if differences.iter().all(is_figure) => Kind::Renumbered { fields },
        Some(Weight::Unclear) | None => Kind::Reworked,
        Some(Weight::Loss) => Kind::Reduced,
    }
}

impl From<Kind> for Edit {
    fn from(kind: Kind) -> Self {
        Self { kind, differences: Vec::new() }
    }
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

fn classify_text(old: &str, new: &str) -> Kind {
    if is_extension(old, new) {
        return Kind::Extended;
    }
    if let Some(kind) = changed_figures(old, new) {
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

/// Both as JSON, or both as lists of the records of JSON Lines.
fn as_data(old: &str, new: &str) -> Option<(Value, Value)> {
    let records = |text: &str| {
        let values = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
        let is_data = |value: &Value| value.is_object() || value.is_array();
        values.into_iter().map(|value| value.ok().filter(is_data)).collect::<Option<Vec<_>>>()
    };
    let (mut old, mut new) = (records(old)?, records(new)?);
    let is_single = old.len() == 1 && new.len() == 1;
    if is_single { old.pop().zip(new.pop()) } else { Some((old.into(), new.into())) }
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
    let mut names: Vec<_> = fields.iter().map(usize::to_string).collect();
    names.sort();
    if fields.iter().all(is_restamped) {
        return Some(Kind::Restamped { fields: names });
    }
    let is_figures = fields.iter().all(|at| is_restamped(at) || is_renumbered(at));
    is_figures.then_some(Kind::Renumbered { fields: names })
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
    fn data_is_judged_by_its_values_and_text_by_its_words() {
        let overwritten = |lost: &str| Kind::Overwritten { lost: lost.into() };
        let cases = [
            ("milk\r\n", "milk\r\neggs\r\n", Kind::Appended),
            ("[]", r#"["milk"]"#, Kind::Extended),
            (r#"{"a":["é"],"z":1}"#, "{\n \"a\": [\"é\", \"b\"], \"z\": 1}", Kind::Extended),
            (r#"{"next":2,"all":["a"]}"#, r#"{"next":3,"all":["a","b"]}"#, Kind::Extended),
            (r#"{"a":1,"b":2}"#, "\u{feff}{\"b\": 2, \"a\": 1}\r\n", Kind::Rewritten),
            (r#"{"ana":90,"bo":10}"#, r#"{"ana":10,"bo":90}"#, Kind::Reduced),
            ("{\"n\":1}\n{\"n\":2}\n", "{\"n\":2}\n", Kind::Reduced),
            (r#"["caf\u00e9"]"#, r#"["café","thé"]"#, Kind::Extended),
            (r#"["to do:\nmilk"]"#, r#"["to do:\noat milk"]"#, Kind::Extended),
            (r#"["caf\u00e9"]"#, r#"["thé"]"#, Kind::Reduced),
            ("a\nb\n", "b\na\n", Kind::Reworked),
            ("x,n=9", "x,n=10", Kind::Renumbered { fields: vec!["1".into()] }),
            ("Mon 10:00:00\nx", "Tue 09:00:01\nx", Kind::Restamped { fields: vec!["0".into()] }),
            ("buy milk 10:00:00", "buy eggs 10:00:01", overwritten("milk")),
            ("a", "a longer text", Kind::Appended),
            ("a", "replaced data", overwritten("a")),
            ("milk milk", "milk", overwritten("milk")),
            ("42", "", overwritten("42")),
            ("\0old", "\0new", Kind::Binary),
            ("\0old", "", overwritten("4 bytes")),
        ];
        for (old, new, kind) in cases {
            assert_eq!(classify(old.as_bytes(), new.as_bytes()).kind, kind, "{old:?} to {new:?}");
        }
    }
}
