//! Explain entries, shortened so that a long list of them fits in a tool's reply.

use serde_json::{Value, json};

use super::entry::Explanation;

const MAX_BYTES: usize = 39_000;

/// What the output schema names, but for `details`.
const KEPT_KEYS: [&str; 8] = [
    "kind",
    "id",
    "summary",
    "severity_authored",
    "since",
    "fires_when",
    "does_not_fire_when",
    "suppression",
];

/// The longest of those, which go next.
const LONG_KEYS: [&str; 3] = ["fires_when", "does_not_fire_when", "suppression"];

/// `None` if the entries fit whole.
pub(super) fn fitted(entries: &[Explanation]) -> Option<Value> {
    let fits = |list: &Value| list.to_string().len() <= MAX_BYTES;
    if entries.len() <= 1 || fits(&json!(entries)) {
        return None;
    }
    let without =
        |keys: &[&str]| -> Value { entries.iter().map(|entry| shortened(entry, keys)).collect() };
    Some(without(&[])).filter(fits).or_else(|| Some(without(&LONG_KEYS)))
}

fn shortened(entry: &Explanation, dropped: &[&str]) -> Value {
    let mut entry = json!(entry);
    if let Some(keys) = entry.as_object_mut() {
        keys.retain(|key, _| KEPT_KEYS.contains(&key.as_str()) && !dropped.contains(&key.as_str()));
    }
    entry["details"] = json!("Explain this id for the rest.");
    entry
}
