//! Compares two JSON schemas. An input may only widen, and an output may only narrow.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use super::child;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Input,
    Output,
}

pub(super) struct Difference {
    pub(super) at: String,
    pub(super) message: String,
    pub(super) is_breaking: bool,
}

pub(super) fn compare(old: &Value, new: &Value, side: Side, at: &str) -> Vec<Difference> {
    if old == new {
        return Vec::new();
    }
    let mut comparison = Comparison { side, at, found: Vec::new() };
    if old["description"] != new["description"] {
        comparison.note(false, "has a new description".to_owned());
    }
    if old["default"] != new["default"] {
        // A call that leaves the key out would now do something else.
        let is_breaking = side == Side::Input && !old["default"].is_null();
        comparison.note(is_breaking, changed("default", old, new));
    }
    comparison.forms(&forms(old), &forms(new));
    comparison.found
}

/// How the set of values that a schema allows has moved.
#[derive(Clone, Copy)]
enum Shift {
    Narrower,
    Wider,
    Both,
}

struct Comparison<'a> {
    side: Side,
    at: &'a str,
    found: Vec<Difference>,
}

const LOWER_BOUNDS: [&str; 5] =
    ["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"];
const UPPER_BOUNDS: [&str; 5] =
    ["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"];
/// Constraints of which two different values cannot be ranked.
const OPAQUE: [&str; 9] = [
    "pattern",
    "format",
    "multipleOf",
    "uniqueItems",
    "prefixItems",
    "patternProperties",
    "allOf",
    "not",
    "$ref",
];

impl Comparison<'_> {
    /// Pairs each old form with the new one of its type that differs least.
    fn forms(&mut self, old: &[Value], new: &[Value]) {
        let mut is_paired = vec![false; new.len()];
        for old in old {
            let candidates = new.iter().enumerate().filter(|(_, new)| overlap(old, new));
            let closest =
                candidates.map(|(index, new)| (index, self.of_pair(old, new))).min_by_key(
                    |(_, found)| (found.iter().filter(|it| it.is_breaking).count(), found.len()),
                );
            match closest {
                Some((index, found)) => {
                    is_paired[index] = true;
                    self.found.extend(found);
                }
                None => self.shift(Shift::Narrower, format!("can no longer be {}", name(old))),
            }
        }
        for (new, _) in new.iter().zip(is_paired).filter(|(_, is_paired)| !is_paired) {
            self.shift(Shift::Wider, format!("can now be {}", name(new)));
        }
    }

    fn of_pair(&self, old: &Value, new: &Value) -> Vec<Difference> {
        let mut pair = Comparison { side: self.side, at: self.at, found: Vec::new() };
        if old["type"] != new["type"] {
            let shift = if includes(new, old) { Shift::Wider } else { Shift::Narrower };
            pair.shift(shift, format!("was {} and is now {}", name(old), name(new)));
        }
        pair.choices(old, new);
        pair.constraints(old, new);
        pair.keys(old, new);
        for (keyword, suffix) in [("items", "[]"), ("additionalProperties", ".*")] {
            let at = format!("{}{suffix}", self.at);
            pair.found.extend(compare(&old[keyword], &new[keyword], self.side, &at));
        }
        for (name, old) in members(&old["$defs"]) {
            if let Some(new) = new["$defs"].get(name) {
                pair.found.extend(compare(old, new, self.side, &child(self.at, name)));
            }
        }
        pair.found
    }

    fn choices(&mut self, old: &Value, new: &Value) {
        match (choices(old), choices(new)) {
            (Some(old), Some(new)) => {
                for lost in missing(&old, &new) {
                    self.shift(Shift::Narrower, format!("can no longer be {lost}"));
                }
                for gained in missing(&new, &old) {
                    self.shift(Shift::Wider, format!("can now be {gained}"));
                }
            }
            (None, Some(new)) => {
                self.shift(Shift::Narrower, format!("is now one of {}", new.join(", ")));
            }
            (Some(_), None) => self.shift(Shift::Wider, "is no longer one of a list".to_owned()),
            (None, None) => {}
        }
    }

    fn constraints(&mut self, old: &Value, new: &Value) {
        for keyword in LOWER_BOUNDS.into_iter().chain(UPPER_BOUNDS).chain(OPAQUE) {
            let shift = match (&old[keyword], &new[keyword]) {
                (was, is) if was == is => continue,
                (Value::Null, _) => Shift::Narrower,
                (_, Value::Null) => Shift::Wider,
                _ if OPAQUE.contains(&keyword) => Shift::Both,
                (was, is) if was.as_f64() == is.as_f64() => continue,
                (was, is) if (was.as_f64() < is.as_f64()) == LOWER_BOUNDS.contains(&keyword) => {
                    Shift::Narrower
                }
                _ => Shift::Wider,
            };
            self.shift(shift, changed(keyword, old, new));
        }
    }

    fn keys(&mut self, old: &Value, new: &Value) {
        let [was_required, is_required] = [old, new].map(|schema| {
            let names = schema["required"].as_array().into_iter().flatten();
            names.filter_map(Value::as_str).collect::<HashSet<_>>()
        });
        let added = members(&new["properties"]).filter(|(key, _)| old["properties"][key].is_null());
        for (key, _) in members(&old["properties"]).chain(added) {
            let at = child(self.at, key);
            let mut of_key = Comparison { side: self.side, at: &at, found: Vec::new() };
            let required = (was_required.contains(&**key), is_required.contains(&**key));
            match (old["properties"].get(key), new["properties"].get(key)) {
                (Some(old), Some(new)) => {
                    match required {
                        (false, true) => of_key.shift(Shift::Narrower, "is now required".into()),
                        (true, false) => of_key.shift(Shift::Wider, "is now optional".into()),
                        _ => {}
                    }
                    of_key.found.extend(compare(old, new, self.side, &at));
                }
                (_, None) => of_key.note(true, "was removed".into()),
                _ if required.1 && self.side == Side::Input => {
                    of_key.note(true, "is new and required".into());
                }
                _ => of_key.note(false, "is new".into()),
            }
            self.found.extend(of_key.found);
        }
    }

    fn shift(&mut self, shift: Shift, message: String) {
        let is_safe = matches!(
            (shift, self.side),
            (Shift::Wider, Side::Input) | (Shift::Narrower, Side::Output)
        );
        self.note(!is_safe, message);
    }

    fn note(&mut self, is_breaking: bool, message: String) {
        self.found.push(Difference { at: self.at.to_owned(), message, is_breaking });
    }
}

/// The alternatives that a schema allows, each of at most one type. An absent schema allows all.
fn forms(schema: &Value) -> Vec<Value> {
    let Value::Object(keywords) = schema else {
        return if *schema == false { Vec::new() } else { vec![json!({})] };
    };
    let (keyword, alternatives) = match (&schema["anyOf"], &schema["oneOf"], &schema["type"]) {
        (Value::Array(list), ..) => ("anyOf", list.iter().flat_map(forms).collect()),
        (_, Value::Array(list), _) => ("oneOf", list.iter().flat_map(forms).collect()),
        (.., Value::Array(types)) => {
            ("type", types.iter().map(|it| json!({ "type": it })).collect())
        }
        _ => return vec![schema.clone()],
    };
    let with_shared = |alternative: Value| {
        let shared = keywords.iter().filter(|(key, _)| *key != keyword);
        let all = shared.chain(members(&alternative));
        all.map(|(key, value)| (key.clone(), value.clone())).collect()
    };
    merge_choices(Vec::into_iter(alternatives).map(with_shared))
}

/// schemars writes an enum as one list or, once a variant has a doc comment, as many constants.
fn merge_choices(forms: impl Iterator<Item = Value>) -> Vec<Value> {
    let (mut merged, mut words) = (Vec::new(), Vec::new());
    for form in forms {
        match (form["type"] == "string", form.get("const"), form["enum"].as_array()) {
            (true, Some(word), _) => words.push(word.clone()),
            (true, _, Some(list)) => words.extend(list.iter().filter(|it| it.is_string()).cloned()),
            _ if form["type"] == "null" => merged.push(json!({ "type": "null" })),
            _ => merged.push(form),
        }
    }
    merged.extend((!words.is_empty()).then(|| json!({ "type": "string", "enum": words })));
    merged
}

fn choices(form: &Value) -> Option<Vec<String>> {
    let list = form.get("const").map(std::slice::from_ref);
    let list = list.or_else(|| form["enum"].as_array().map(Vec::as_slice))?;
    Some(list.iter().map(Value::to_string).collect())
}

fn missing<'a>(these: &'a [String], from: &'a [String]) -> impl Iterator<Item = &'a String> {
    let from: HashSet<_> = from.iter().collect();
    these.iter().filter(move |it| !from.contains(it))
}

fn overlap(one: &Value, other: &Value) -> bool {
    includes(one, other) || includes(other, one)
}

fn includes(wide: &Value, narrow: &Value) -> bool {
    let (wide, narrow) = (&wide["type"], &narrow["type"]);
    wide.is_null() || wide == narrow || (wide == "number" && narrow == "integer")
}

fn name(form: &Value) -> &str {
    form["type"].as_str().unwrap_or("anything")
}

fn changed(keyword: &str, old: &Value, new: &Value) -> String {
    let [was, is] = [old, new].map(|it| it.get(keyword).map_or("none".into(), Value::to_string));
    format!("had {keyword} {was} and now has {is}")
}

pub(super) fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flat_map(Map::iter)
}
