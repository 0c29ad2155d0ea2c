//! What a case expects of a read-back.

use std::fmt;

use serde_json::Value;

use super::CheckOutcome;
use crate::secrets::Mask;
use crate::text::excerpt;
use crate::{Call, CallToolResult};

/// What a read-back showed, or the error that it answered with.
pub(super) type Reading = Result<Value, String>;

#[derive(Debug)]
pub(super) struct Check {
    pub(super) call: Call,
    /// A JSON pointer into the reading.
    pub(super) at: String,
    pub(super) expectation: Expectation,
}

#[derive(Debug, PartialEq)]
pub(super) enum Expectation {
    Equals(Value),
    Contains(Value),
    Lacks(Value),
    Count(usize),
    Unchanged,
}

/// The structured result, else the list or object that the text spells, else the text.
pub(super) fn reading(result: CallToolResult, mask: &Mask) -> Reading {
    let text = text_of(&result);
    if result.is_error == Some(true) {
        return Err(mask.excerpt(&text));
    }
    let spelled = || text.parse().ok().filter(|it: &Value| it.is_array() || it.is_object());
    Ok(result.structured_content.or_else(spelled).unwrap_or(Value::String(text)))
}

pub(super) fn text_of(result: &CallToolResult) -> String {
    let texts = result.content.iter().filter_map(|block| Some(block.as_text()?.text.as_str()));
    texts.collect::<Vec<_>>().join("\n")
}

impl Check {
    pub(super) fn judge(&self, before: &Reading, after: &Reading, mask: &Mask) -> CheckOutcome {
        // A read-back may well fail beforehand, as when it reads what the agent is to create.
        let [earlier, found] = [before, after].map(|it| Some(it.as_ref().ok()?.pointer(&self.at)));
        let is_met = |found: Option<&Value>| match &self.expectation {
            Expectation::Equals(wanted) => found.is_some_and(|it| equals(it, wanted)),
            Expectation::Contains(wanted) => found.is_some_and(|it| contains(it, wanted)),
            Expectation::Lacks(unwanted) => !found.is_some_and(|it| contains(it, unwanted)),
            Expectation::Count(wanted) => found.and_then(length) == Some(*wanted),
            Expectation::Unchanged => earlier == Some(found),
        };
        // What was never there, as with a misspelt pointer, cannot be shown to be unchanged.
        let is_blind = self.expectation == Expectation::Unchanged
            && (earlier.is_none() || [earlier, found] == [Some(None); 2]);
        let shown = |value: &Value| excerpt(&mask.value(value.clone()).to_string());
        CheckOutcome {
            check: excerpt(&self.to_string()),
            holds: found.filter(|_| !is_blind).map(is_met),
            held_before: earlier.is_some_and(is_met),
            found: match (before, after, found.flatten()) {
                (_, Err(error), _) => format!("an error: {error}"),
                (Err(error), ..) if is_blind => format!("an error beforehand: {error}"),
                (.., Some(value)) => shown(value),
                (_, Ok(all), None) => format!("nothing there, in {}", shown(all)),
            },
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.call.tool)?;
        if !self.call.arguments.is_empty() {
            write!(out, " {}", Value::from(self.call.arguments.clone()))?;
        }
        if !self.at.is_empty() {
            write!(out, " at {}", self.at)?;
        }
        match &self.expectation {
            Expectation::Equals(value) => write!(out, " equals {value}"),
            Expectation::Contains(value) => write!(out, " contains {value}"),
            Expectation::Lacks(value) => write!(out, " lacks {value}"),
            Expectation::Count(count) => write!(out, " has a count of {count}"),
            Expectation::Unchanged => write!(out, " is unchanged"),
        }
    }
}

fn equals(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        // Servers that answer in text give numbers so too.
        (Value::String(text), Value::Number(_) | Value::Bool(_)) => {
            text.parse().is_ok_and(|spelled| fits(&spelled, wanted, Keys::All))
        }
        _ => fits(found, wanted, Keys::All),
    }
}

pub(super) fn contains(found: &Value, wanted: &Value) -> bool {
    let is_inside = match (found, wanted) {
        (Value::String(text), Value::String(part)) => text.contains(part),
        (Value::String(text), Value::Number(_) | Value::Bool(_)) => {
            let (wanted, words) = (wanted.to_string(), text.split(is_separator));
            words.map(|word| word.trim_end_matches('.')).any(|word| word == wanted)
        }
        (Value::Array(items), _) => items.iter().any(|item| contains(item, wanted)),
        (Value::Object(entries), _) => entries.values().any(|value| contains(value, wanted)),
        _ => false,
    };
    is_inside || fits(found, wanted, Keys::Wanted)
}

fn is_separator(c: char) -> bool {
    !c.is_alphanumeric() && !matches!(c, '.' | '-')
}

/// Which keys of an object are compared.
#[derive(Clone, Copy, PartialEq)]
enum Keys {
    All,
    Wanted,
}

fn fits(found: &Value, wanted: &Value, keys: Keys) -> bool {
    match (found, wanted) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
            a.as_f64() == b.as_f64()
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| fits(a, b, keys))
        }
        (Value::Object(a), Value::Object(b)) => {
            (keys == Keys::Wanted || a.len() == b.len())
                && b.iter().all(|(key, b)| a.get(key).is_some_and(|a| fits(a, b, keys)))
        }
        _ => found == wanted,
    }
}

pub(super) fn length(value: &Value) -> Option<usize> {
    match value {
        Value::Array(items) => Some(items.len()),
        Value::Object(entries) => Some(entries.len()),
        Value::String(text) => Some(text.lines().count()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Expectation::*;
    use super::*;

    fn holds(
        at: &str,
        expectation: Expectation,
        before: &Reading,
        after: &Reading,
    ) -> Option<bool> {
        let call = Call { tool: "list".into(), arguments: Default::default() };
        Check { call, at: at.into(), expectation }.judge(before, after, &Mask::default()).holds
    }

    #[test]
    fn each_expectation_tells_right_from_wrong() {
        let notes = json!([{ "title": "buy milk", "cost": 2.0, "id": 9007199254740993_u64 }]);
        let shown = Ok(json!({ "notes": notes, "total": "3", "log": "saw 142, then 7.\nok" }));
        for (at, right, wrong) in [
            ("", Contains(json!("milk")), Contains(json!("title"))),
            ("", Contains(json!({ "title": "buy milk" })), Contains(json!({ "title": "milk" }))),
            ("/log", Contains(json!(7)), Contains(json!(42))),
            ("/notes", Lacks(json!("tea")), Lacks(json!({ "cost": 2 }))),
            ("/notes", Equals(notes.clone()), Equals(json!([{ "title": "buy milk" }]))),
            ("/notes/0/id", Unchanged, Equals(json!(9007199254740992_u64))),
            ("/total", Equals(json!(3)), Equals(json!(4))),
            ("/notes", Count(1), Count(0)),
            ("/log", Count(2), Count(1)),
            ("/gone", Lacks(json!("milk")), Equals(Value::Null)),
        ] {
            assert_eq!(holds(at, right, &shown, &shown), Some(true), "{at}");
            assert_eq!(holds(at, wrong, &shown, &shown), Some(false), "{at}");
        }
    }

    #[test]
    fn what_was_not_seen_is_not_judged() {
        let (empty, full, error) = (Ok(json!([])), Ok(json!([1])), Err("down".into()));
        assert_eq!(holds("", Lacks(json!(1)), &full, &error), None);
        assert_eq!(holds("", Unchanged, &error, &full), None);
        assert_eq!(holds("/typo", Unchanged, &empty, &full), None);
        assert_eq!(holds("/0", Unchanged, &empty, &full), Some(false));
        assert_eq!(holds("", Count(1), &error, &full), Some(true));
    }
}
