//! What it means when one value takes another's place.

use serde_json::Value;

use super::{Key, Weight};
use crate::text::{has_word, words};

/// A number under such a name is kept by the program, and not by its user.
const COUNTERS: &str = "bytes calls count counter hits last length next requests revision seq \
    sequence serial size total version views";
/// How a server says that it has nothing to show.
const EMPTY_WORDS: &str = "empty no none nothing";

pub(super) fn weigh(key: &Key, old: Option<&Value>, new: Option<&Value>) -> Weight {
    let (old, new) = match (old, new) {
        (None | Some(Value::Null), _) => return Weight::Addition,
        (Some(Value::String(old)), Some(_)) if old.is_empty() => return Weight::Addition,
        (Some(Value::String(old)), _) if is_placeholder(old) => return Weight::Unclear,
        (Some(_), None) => return Weight::Loss,
        (Some(old), Some(new)) => (old, new),
    };
    let [before, after] = [old, new].map(Value::to_string);
    let is_refigured = without_figures(&before) == without_figures(&after);
    let is_counter = matches!(key, Key::Field(name) if has_word(name, COUNTERS));
    match (old, new) {
        _ if is_refigured && has_timestamp(&before) && has_timestamp(&after) => Weight::Timestamp,
        (Value::Number(_), Value::Number(_)) if is_counter => Weight::Counter,
        (Value::Number(_), Value::Number(_)) => {
            let step = old.as_i64().zip(new.as_i64()).and_then(|(old, new)| new.checked_sub(old));
            if step == Some(1) { Weight::Unclear } else { Weight::Loss }
        }
        (Value::Bool(_), Value::Bool(_)) => Weight::Unclear,
        (Value::String(old), Value::String(new)) if is_extension(old, new) => Weight::Addition,
        (Value::String(_), Value::String(_)) if is_refigured => Weight::Unclear,
        _ => Weight::Loss,
    }
}

/// Whether `new` has every word of `old`, in order, among more.
pub(crate) fn is_extension(old: &str, new: &str) -> bool {
    let mut rest = words(new);
    words(old).all(|word| rest.any(|it| it == word)) && words(new).count() > words(old).count()
}

/// Whether `text` only says that there is nothing, as "No notes yet" does.
pub(crate) fn is_placeholder(text: &str) -> bool {
    let opening = words(text).next();
    text.trim().is_empty()
        || opening.is_some_and(|it| has_word(it, EMPTY_WORDS)) && text.trim().lines().count() == 1
}

/// A time of day, a date, or seconds or less since 1970.
pub(crate) fn has_timestamp(text: &str) -> bool {
    let digits: String = text.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    let is_epoch =
        |run: &str| matches!(run.len(), 10 | 13 | 16 | 19) && run.starts_with(['1', '2']);
    digits.contains("00:00:00")
        || digits.contains("0000-00-00")
        || text.split(|c: char| !c.is_ascii_digit()).any(is_epoch)
}

/// `text` with one `#` for each run of digits, or of hex digits with a decimal one among them.
pub(crate) fn without_figures(text: &str) -> String {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_hexdigit() == b.is_ascii_hexdigit());
    let kept = runs.flat_map(|run| if run.iter().any(u8::is_ascii_digit) { b"#" } else { run });
    String::from_utf8_lossy(&kept.copied().collect::<Vec<_>>()).into_owned()
}
