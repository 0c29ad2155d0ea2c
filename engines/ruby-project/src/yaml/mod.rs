//! YAML as a tree that remembers positions, so that each complaint can point at its line.

mod comments;

use std::fmt;

pub(crate) use comments::{Comment, comments};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Error, Location, MessageFormatter, Spanned, UserMessageFormatter};

use crate::Position;
use crate::error::did_you_mean;

/// A value and where it was written.
#[derive(Debug)]
pub(crate) struct Node {
    value: Value,
    spot: Spot,
}

/// A line and a column.
#[derive(Debug, Clone, Copy)]
struct Spot(u64, u64);

/// Something wrong at one place in a document.
#[derive(Debug)]
pub(crate) struct Problem {
    spot: Spot,
    pub(crate) message: String,
}

#[derive(Debug)]
enum Value {
    Null,
    Scalar(String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

/// More than fit in a file of the largest size that we read.
const MAX_NODES: usize = 5_000_000;

/// Words that some YAML readers take for something other than text.
const KEYWORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];

pub(crate) fn parse(bytes: &[u8]) -> Result<Node, Problem> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        with_snippet: false,
        budget: serde_saphyr::budget! { max_nodes: MAX_NODES, max_events: 2 * MAX_NODES },
    };
    serde_saphyr::from_slice_with_options(bytes, options).map_err(|error| Problem {
        spot: error.location().map_or(Spot(1, 1), Spot::from),
        message: match error {
            Error::UnknownAnchor { .. } => "a value that starts with `*` needs quotes".to_owned(),
            _ => UserMessageFormatter.format_message(&error).into_owned(),
        },
    })
}

/// `text` as a YAML scalar, quoted unless it is a plain path or name.
pub(crate) fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c))
        && !KEYWORDS.contains(&text.to_ascii_lowercase().as_str());
    if is_plain {
        return text.to_owned();
    }
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        // YAML 1.1 counts the two separators as line breaks.
        _ if c.is_control() || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c) => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// Whether `text` is what a number or a boolean reads as.
fn is_literal(text: &str) -> bool {
    text.parse::<bool>().is_ok()
        || text.parse::<i64>().is_ok_and(|number| number.to_string() == text)
        || text.parse::<f64>().is_ok_and(|number| format!("{number:?}") == text)
}

impl Node {
    pub(crate) fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    /// The text of a scalar. `what` names this node in the complaint if it is something else.
    pub(crate) fn text(&self, what: &str) -> Result<&str, Problem> {
        match &self.value {
            Value::Scalar(text) => Ok(text),
            _ => Err(self.mismatch(what, "a single value")),
        }
    }

    /// The items of a list. A lone scalar is a list of one, and null a list of none.
    pub(crate) fn items(&self, what: &str) -> Result<&[Node], Problem> {
        match &self.value {
            Value::Null => Ok(&[]),
            Value::Scalar(_) => Ok(std::slice::from_ref(self)),
            Value::List(items) => Ok(items),
            Value::Map(_) => Err(self.mismatch(what, "a list")),
        }
    }

    /// The keys and values of a map. Null is a map of none.
    pub(crate) fn entries(&self, what: &str) -> Result<&[(Node, Node)], Problem> {
        match &self.value {
            Value::Null => Ok(&[]),
            Value::Map(entries) => Ok(entries),
            _ => Err(self.mismatch(what, "a map of `key: value` pairs")),
        }
    }

    /// The value under `key`, if this is a map that has one.
    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        let Value::Map(entries) = &self.value else {
            return None;
        };
        entries
            .iter()
            .find(|(name, _)| matches!(&name.value, Value::Scalar(name) if name == key))
            .map(|(_, value)| value)
            .filter(|value| !value.is_null())
    }

    /// This value as YAML, on one line.
    pub(crate) fn inline(&self) -> String {
        match &self.value {
            Value::Null => "null".to_owned(),
            Value::Scalar(text) if is_literal(text) => text.clone(),
            Value::Scalar(text) => scalar(text),
            Value::List(items) => {
                format!("[{}]", items.iter().map(Self::inline).collect::<Vec<_>>().join(", "))
            }
            Value::Map(entries) => {
                let entries =
                    entries.iter().map(|(k, v)| format!("{}: {}", k.inline(), v.inline()));
                format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
            }
        }
    }

    pub(crate) fn line(&self) -> u64 {
        self.spot.0
    }

    pub(crate) fn position(&self, file: &str) -> Position {
        self.spot.in_file(file)
    }

    pub(crate) fn problem(&self, message: impl Into<String>) -> Problem {
        Problem { spot: self.spot, message: message.into() }
    }

    /// The complaint about this key, which is not one of `known`.
    pub(crate) fn unknown_key(&self, known: &[&str]) -> Problem {
        let key = self.text("a key").unwrap_or_default();
        let guess = did_you_mean(key, known);
        self.problem(format!("unknown key `{key}` is ignored{guess}"))
    }

    fn mismatch(&self, what: &str, expected: &str) -> Problem {
        let found = match self.value {
            Value::Null => "empty",
            Value::Scalar(_) => "a single value",
            Value::List(_) => "a list",
            Value::Map(_) => "a map",
        };
        self.problem(format!("{what} must be {expected}, but is {found}"))
    }
}

impl Problem {
    pub(crate) fn position(&self, file: &str) -> Position {
        self.spot.in_file(file)
    }

    pub(crate) fn into_warning(self, file: &str) -> String {
        format!("{}: {}", self.position(file), self.message)
    }
}

impl Spot {
    fn in_file(self, file: &str) -> Position {
        Position { file: file.to_owned(), line: self.0, column: self.1 }
    }
}

impl From<Location> for Spot {
    fn from(location: Location) -> Self {
        Self(location.line().max(1), location.column().max(1))
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let spanned = Spanned::<Value>::deserialize(deserializer)?;
        Ok(Self { value: spanned.value, spot: spanned.referenced.into() })
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value, a list or a map")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Scalar(value.to_string()))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Scalar(value.to_string()))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Scalar(value.to_string()))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Value, E> {
        // `Debug` keeps the zero of `target_ruby: 4.0`.
        Ok(Value::Scalar(format!("{value:?}")))
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Scalar(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Value::Map)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_read_back_as_written() {
        let awkward = [
            "lib/a.rb",
            "a: b #c",
            "null",
            "1.10",
            "",
            " é\t\"\\\n",
            "\u{85}\u{2028}\u{7f}",
            "*a",
            "- b",
        ];
        for text in awkward {
            let root = parse(format!("key: {}", scalar(text)).as_bytes()).unwrap();
            assert_eq!(root.get("key").unwrap().text("it").unwrap(), text);
        }
    }
}
