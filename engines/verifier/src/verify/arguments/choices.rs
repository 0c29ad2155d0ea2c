//! The places in a tool's arguments where each value may make it do something else.

use serde_json::{Value, json};

use super::{MAX_VALUES, Maker, alternatives, items, own_kind, strings};
use crate::JsonObject;

/// How far into objects and lists choices are looked for.
const MAX_DEPTH: usize = 8;

/// An enum, a flag, the branches of a union, or the values that a description names.
#[derive(Debug, PartialEq)]
pub(in crate::verify) struct Choice {
    /// The keys that lead to it. `None` is the first item of a list.
    path: Vec<Option<String>>,
    pub(in crate::verify) values: Vec<Value>,
    pub(in crate::verify) default: Option<Value>,
    /// Whether the schema gives the values. Else they are guesses, and a refusal means nothing.
    pub(in crate::verify) is_declared: bool,
}

struct Search<'a> {
    maker: &'a Maker<'a>,
    found: Vec<Choice>,
    budget: usize,
}

impl Maker<'_> {
    pub(in crate::verify) fn choices(&self) -> Vec<Choice> {
        let mut search = Search { maker: self, found: Vec::new(), budget: MAX_VALUES };
        search.visit(self.root, &[], 0);
        search.found
    }

    /// `set` with `value` as its `choice`. A key that leads there is added if it was left out.
    pub(in crate::verify) fn choosing(
        &self,
        set: &JsonObject,
        choice: &Choice,
        value: &Value,
    ) -> JsonObject {
        let mut whole = Value::Object(set.clone());
        if let [Some(key), _, ..] = &choice.path[..]
            && !set.contains_key(key)
        {
            whole[key] = self.value(self.property(key), key, 0);
        }
        let place = choice.path.iter().fold(&mut whole, |holder, step| match step {
            Some(key) => {
                *holder = if holder.is_object() { holder.take() } else { json!({}) };
                &mut holder[key]
            }
            None => {
                *holder = if holder.get(0).is_some() { holder.take() } else { json!([null]) };
                &mut holder[0]
            }
        });
        match (place, value) {
            (Value::Object(fields), Value::Object(more)) if choice.path.is_empty() => {
                fields.extend(more.clone());
            }
            (place, _) => *place = value.clone(),
        }
        whole.as_object().cloned().unwrap_or_default()
    }
}

impl Choice {
    /// Such as `edits.mode`.
    pub(in crate::verify) fn name(&self) -> String {
        self.path.iter().flatten().cloned().collect::<Vec<_>>().join(".")
    }

    pub(in crate::verify) fn is_flag(&self) -> bool {
        self.values.iter().all(Value::is_boolean)
    }

    /// What `set` has there, if anything.
    pub(in crate::verify) fn in_set(&self, set: &JsonObject) -> Option<Value> {
        let whole = Value::Object(set.clone());
        let found = self.path.iter().try_fold(&whole, |holder, step| match step {
            Some(key) => holder.get(key),
            None => holder.get(0),
        });
        found.cloned()
    }
}

impl Search<'_> {
    fn visit(&mut self, schema: &Value, path: &[Option<String>], depth: usize) {
        if depth > MAX_DEPTH || self.budget == 0 {
            return;
        }
        self.budget -= 1;
        self.note(schema, path);
        for (key, property) in schema["properties"].as_object().into_iter().flatten() {
            self.visit(property, &[path, &[Some(key.clone())]].concat(), depth + 1);
        }
        if schema["items"].is_object() {
            self.visit(&schema["items"], &[path, &[None]].concat(), depth + 1);
        }
        let first = alternatives(schema).next();
        let parts = self.maker.parts(schema).into_iter().filter(|part| Some(*part) != first);
        for part in parts.chain(alternatives(schema)) {
            self.visit(part, path, depth + 1);
        }
    }

    fn note(&mut self, schema: &Value, path: &[Option<String>]) {
        let key = path.iter().flatten().next_back().map_or("", String::as_str);
        let listed = items(&schema["enum"]).iter().filter(|it| !it.is_null());
        let is_open_text = self.maker.kind(schema) == "string" && !self.maker.is_path(key);
        let (values, is_declared): (Vec<_>, _) = if schema["enum"].is_array() {
            (listed.cloned().collect(), true)
        } else if schema.get("const").is_some() {
            return;
        } else if own_kind(schema) == Some("boolean") {
            (vec![json!(false), json!(true)], true)
        } else if alternatives(schema).nth(1).is_some() {
            let branches = alternatives(schema).map(|it| self.maker.value(it, key, 0));
            (
                branches.collect(),
                alternatives(schema)
                    .all(|it| self.maker.kind(it) == "object" || it.get("const").is_some()),
            )
        } else if is_open_text && self.maker.knowledge.is_bold() {
            (strings::named(self.maker, schema, key).into_iter().map(Value::from).collect(), false)
        } else {
            return;
        };
        let default = schema.get("default").filter(|it| !it.is_null()).cloned();
        let choice = Choice { path: path.to_vec(), values, default, is_declared };
        if choice.values.len() > 1 && !self.found.contains(&choice) {
            self.found.push(choice);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::with_maker;
    use super::*;

    #[test]
    fn a_choice_is_found_and_made_at_any_depth() {
        let step = json!({ "properties": { "op": { "$ref": "#/$defs/op" } }, "required": ["op"] });
        let schema = json!({
            "$defs": { "op": { "enum": ["get", "drop"] } },
            "properties": {
                "steps": { "type": "array", "items": step },
                "options": { "properties": { "fix": { "type": "boolean" } } },
            },
        });
        let sets = with_maker(schema, |maker| {
            let last = |it: &Choice| maker.choosing(&JsonObject::new(), it, &it.values[1]);
            maker.choices().iter().map(last).collect::<Vec<_>>()
        });
        let expected = json!([{ "steps": [{ "op": "drop" }] }, { "options": { "fix": true } }]);
        assert_eq!(json!(sets), expected);
    }
}
