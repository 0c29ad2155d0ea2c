//! Tells which items of a list were removed, which added, and which only changed.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::{Difference, Key};
use crate::text::words;

/// The fields by which a record is known, the surest first.
const IDENTITIES: [&str; 6] = ["id", "_id", "uuid", "key", "name", "title"];
/// Past this many pairs, a changed item counts as one removed and one added.
const MAX_PAIRS: usize = 250_000;

pub(super) fn compare(
    found: &mut Vec<Difference>,
    within: &str,
    old: &[Value],
    new: &[Value],
    key: fn(usize) -> Key,
) {
    let (gone, mut come) = (lacking(old, new), lacking(new, old));
    let can_pair = gone.len().saturating_mul(come.len()) <= MAX_PAIRS;
    for index in gone {
        let is_successor = |it: &usize| is_same_item(&old[index], &new[*it]);
        let successor = can_pair.then(|| come.iter().position(is_successor)).flatten();
        let successor = successor.map(|position| come.remove(position));
        let key = key(successor.unwrap_or(index));
        super::compare(found, within, key, Some(&old[index]), successor.map(|it| &new[it]));
    }
    for index in come {
        super::compare(found, within, key(index), None, Some(&new[index]));
    }
}

/// The positions of the `items` that `others` has no equal left for.
fn lacking(items: &[Value], others: &[Value]) -> Vec<usize> {
    let mut left: HashMap<&Value, isize> = HashMap::new();
    others.iter().for_each(|other| *left.entry(other).or_default() += 1);
    let is_lacking = |index: &usize| {
        let count = left.entry(&items[*index]).or_default();
        *count -= 1;
        *count < 0
    };
    (0..items.len()).filter(is_lacking).collect()
}

fn is_same_item(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            let identity = IDENTITIES.iter().find_map(|it| old.get(*it).zip(new.get(*it)));
            let kept = || old.iter().filter(|(key, value)| new.get(*key) == Some(value)).count();
            identity.map_or_else(|| 2 * kept() >= old.len(), |(old, new)| old == new)
        }
        (Value::String(old), Value::String(new)) => {
            let [old, new] = [old, new].map(|text| super::without_figures(text));
            let later: HashSet<_> = words(&new).collect();
            old == new
                || 2 * words(&old).filter(|it| later.contains(it)).count() > words(&old).count()
        }
        _ => false,
    }
}
