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

pub(super) fn fit_whole(entries: &[Explanation]) -> bool {
    entries.len() <= 1 || json!(entries).to_string().len() <= MAX_BYTES
}

pub(super) fn shortened(entry: &Explanation) -> Value {
    let mut entry = json!(entry);
    if let Some(keys) = entry.as_object_mut() {
        keys.retain(|key, _| KEPT_KEYS.contains(&key.as_str()));
    }
    entry["details"] = json!("Explain this id for the rest.");
    entry
}
