//! How one JSON value differs from another, and whether anything was lost on the way.

mod lists;
mod scalars;

use std::fmt;

use serde_json::{Value, json};

pub(crate) use self::scalars::{has_timestamp, is_extension, is_placeholder, without_figures};
use crate::secrets::Mask;
use crate::text::shortened;

/// How much of a value is quoted.
const QUOTED_CHARACTERS: usize = 100;

/// One value that was added, removed or changed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Difference {
    /// What holds the value: a JSON pointer, or a place in a database.
    pub(crate) within: String,
    pub(crate) key: Key,
    pub(crate) old: Option<Value>,
    pub(crate) new: Option<Value>,
    pub(crate) weight: Weight,
}

/// Which part of its holder a value is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Key {
    /// All of it, or one line of its text.
    Whole,
    Field(String),
    Index(usize),
    Row,
}

/// From the lightest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    Timestamp,
    /// A number that counts, such as the next id.
    Counter,
    Addition,
    /// It may be a user's data, or the program's notes on it.
    Unclear,
    Loss,
}

/// The order of a list's items counts for nothing.
pub(crate) fn between(old: &Value, new: &Value) -> Vec<Difference> {
    let mut found = Vec::new();
    compare(&mut found, "", Key::Whole, Some(old), Some(new));
    found
}

/// Adds to `found` how the part `key` of what is at `within` has changed.
pub(crate) fn compare(
    found: &mut Vec<Difference>,
    within: &str,
    key: Key,
    old: Option<&Value>,
    new: Option<&Value>,
) {
    let weight = match (old, new) {
        _ if old == new => return,
        (Some(Value::Object(old)), Some(Value::Object(new))) => {
            let here = key.below(within);
            for name in old.keys().chain(new.keys().filter(|name| !old.contains_key(*name))) {
                compare(found, &here, Key::Field(name.clone()), old.get(name), new.get(name));
            }
            return;
        }
        (Some(Value::Array(old)), Some(Value::Array(new))) => {
            return lists::compare(found, &key.below(within), old, new, Key::Index);
        }
        (Some(Value::String(old)), Some(Value::String(new)))
            if old.contains('\n') || new.contains('\n') =>
        {
            let [old, new] = [old, new].map(|text| {
                text.lines().filter(|it| !it.trim().is_empty()).map(Value::from).collect::<Vec<_>>()
            });
            return lists::compare(found, &key.below(within), &old, &new, |_| Key::Whole);
        }
        _ => scalars::weigh(&key, old, new),
    };
    let (within, old, new) = (within.to_owned(), old.cloned(), new.cloned());
    found.push(Difference { within, key, old, new, weight });
}

impl Difference {
    /// Where the value is, or was.
    pub(crate) fn pointer(&self) -> String {
        self.key.below(&self.within)
    }

    /// This must come before it is shown, since a secret that was cut short is not recognised.
    pub(crate) fn hide_secrets(&mut self, mask: &Mask) {
        for value in self.old.iter_mut().chain(&mut self.new) {
            *value = mask.value(value.take());
        }
    }
}

impl Key {
    fn below(&self, pointer: &str) -> String {
        match self {
            Self::Whole | Self::Row => pointer.to_owned(),
            Self::Field(name) => {
                format!("{pointer}/{}", name.replace('~', "~0").replace('/', "~1"))
            }
            Self::Index(index) => format!("{pointer}/{index}"),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |value: &Value| shortened(&value.to_string(), QUOTED_CHARACTERS);
        let part = |value: &Value| match &self.key {
            Key::Field(name) => quoted(&json!({ name: value })),
            Key::Row => format!("the row {}", quoted(value)),
            Key::Whole | Key::Index(_) => quoted(value),
        };
        let place = |preposition: &str, pointer: &str| match pointer {
            "" => String::new(),
            _ => format!("{preposition} {}", shortened(pointer, QUOTED_CHARACTERS)),
        };
        match (&self.old, &self.new) {
            (Some(old), Some(new)) => {
                let place = place(" at", &self.pointer());
                write!(out, "changed {} to {}{place}", quoted(old), quoted(new))
            }
            (Some(old), None) => {
                write!(out, "removed {}{}", part(old), place(" from", &self.within))
            }
            (None, Some(new)) => write!(out, "added {}{}", part(new), place(" to", &self.within)),
            (None, None) => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Weight::{Addition, Counter, Loss, Timestamp, Unclear};
    use super::*;

    #[track_caller]
    fn check(old: Value, new: Value, expected: &[(Weight, &str)]) {
        let found: Vec<_> =
            between(&old, &new).iter().map(|it| (it.weight, it.to_string())).collect();
        assert_eq!(found.iter().map(|it| (it.0, &*it.1)).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_record_is_followed_wherever_it_moves() {
        let note = |id, text| json!({ "id": id, "text": text });
        check(json!([note(1, "a"), note(2, "b")]), json!([note(2, "b"), note(1, "a")]), &[]);
        check(
            json!({ "next": 3, "notes": [note(1, "a"), note(2, "b")] }),
            json!({ "next": 4, "notes": [note(2, "c"), note(3, "a")] }),
            &[
                (Counter, "changed 3 to 4 at /next"),
                (Loss, r#"removed {"id":1,"text":"a"} from /notes"#),
                (Loss, r#"changed "b" to "c" at /notes/0/text"#),
                (Addition, r#"added {"id":3,"text":"a"} to /notes"#),
            ],
        );
        check(json!(["a", "a"]), json!(["a"]), &[(Loss, r#"removed "a""#)]);
    }

    #[test]
    fn a_value_is_weighed_by_what_it_replaces() {
        for (key, old, new, weight) in [
            ("balance", json!(100), json!(0), Loss),
            ("price", json!(5), json!(7), Loss),
            ("likes", json!(5), json!(6), Unclear),
            ("noteCount", json!(5), json!(4), Counter),
            ("at", json!(1_700_000_000), json!(1_700_000_009), Timestamp),
            ("at", json!("2030-01-01 10:00:00"), json!("2030-01-02 09:00:00"), Timestamp),
            ("done", json!(false), json!(true), Unclear),
            ("owner", json!(null), json!("Ana"), Addition),
            ("owner", json!("Ana"), json!(null), Loss),
            ("text", json!("buy milk"), json!("buy oat milk"), Addition),
            ("text", json!("No notes yet."), json!("milk"), Unclear),
            ("text", json!("Ana owes Bo"), json!("Bo owes Ana"), Loss),
        ] {
            let found = between(&json!({ key: old }), &json!({ key: new }));
            assert_eq!(found[0].weight, weight, "{old} to {new}");
        }
    }

    #[test]
    fn a_text_is_compared_by_its_lines() {
        check(
            json!({ "a/b": "bread\r\n[ ] tea\r\n" }),
            json!({ "a/b": "[x] tea\nmilk" }),
            &[
                (Loss, r#"removed "bread" from /a~1b"#),
                (Addition, r#"changed "[ ] tea" to "[x] tea" at /a~1b"#),
                (Addition, r#"added "milk" to /a~1b"#),
            ],
        );
    }
}
