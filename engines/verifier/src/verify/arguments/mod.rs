//! Arguments for a tool, made up from its schema and from what is known of its server's data.

mod choices;
mod description;
mod knowledge;
mod numbers;
mod sql;
mod strings;

use serde_json::{Value, json};

pub(super) use self::choices::Choice;
pub(super) use self::knowledge::{Knowledge, Site};
use crate::text::has_word;
use crate::{JsonObject, Tool};

/// A schema may refer to itself, or ask for a million items.
const MAX_DEPTH: usize = 16;
const MAX_VALUES: usize = 2000;
const MAX_LENGTH: u64 = 10_000;
/// How many values are thought up for one key.
const MAX_RANK: usize = 10;
/// A flag of such a name must be set before the tool does anything.
const CONSENT: &str = "confirm confirmed consent yes";

/// Makes values for one tool. Each key has a ranked list of them, the likeliest to work first.
pub(super) struct Maker<'a> {
    tool: &'a Tool,
    root: &'a Value,
    knowledge: &'a Knowledge,
}

/// The making of one value.
struct Draft<'a> {
    maker: &'a Maker<'a>,
    rank: usize,
    budget: usize,
}

impl<'a> Maker<'a> {
    /// `root` is the tool's input schema.
    pub(super) fn new(tool: &'a Tool, root: &'a Value, knowledge: &'a Knowledge) -> Self {
        Self { tool, root, knowledge }
    }

    /// The required keys, each with its value of this rank. Under confinement, consent is given too.
    pub(super) fn required(&self, rank: usize) -> JsonObject {
        let Value::Object(mut set) = self.value(self.root, "", rank) else {
            return JsonObject::new();
        };
        let is_consent = |(key, schema): &(&String, &Value)| {
            self.knowledge.is_bold() && has_word(key, CONSENT) && self.kind(schema) == "boolean"
        };
        set.extend(self.properties().filter(is_consent).map(|(key, _)| (key.clone(), json!(true))));
        set
    }

    /// The distinct values for a key of the arguments, in their ranks.
    pub(super) fn candidates(&self, key: &str) -> Vec<Value> {
        let mut values = Vec::new();
        for value in (0..MAX_RANK).map(|rank| self.value(self.property(key), key, rank)) {
            if !values.contains(&value) {
                values.push(value);
            }
        }
        values
    }

    /// The keys that may be left out and are not flags, paths first.
    pub(super) fn options(&self) -> Vec<String> {
        let required = self.required(0);
        let optional = self.properties().filter(|(key, _)| !required.contains_key(*key));
        let open = optional.filter(|(_, schema)| self.kind(schema) != "boolean");
        let mut keys: Vec<_> = open.map(|(key, _)| key.clone()).collect();
        keys.sort_by_key(|key| !self.is_path(key));
        keys
    }

    pub(super) fn is_path(&self, key: &str) -> bool {
        strings::path_role(self.tool, key).is_some()
    }

    /// A file, a folder and a new file, from where `current` is, in the form that `key` takes.
    pub(super) fn paths_beside(&self, key: &str, current: &Value) -> Vec<Value> {
        let shaped = |path: &str| if current.is_array() { json!([path]) } else { json!(path) };
        let is_here = |site: &&Site| site.paths().any(|path| shaped(path) == *current);
        let site = self.knowledge.sites().iter().find(is_here).filter(|_| self.is_path(key));
        site.into_iter().flat_map(Site::paths).map(shaped).collect()
    }

    fn value(&self, schema: &Value, key: &str, rank: usize) -> Value {
        Draft { maker: self, rank, budget: MAX_VALUES }.value(schema, key, 0)
    }

    fn properties(&self) -> impl Iterator<Item = (&'a String, &'a Value)> {
        let schemas = [self.root].into_iter().chain(self.parts(self.root));
        schemas.filter_map(|schema| schema["properties"].as_object()).flatten()
    }

    fn property(&self, key: &str) -> &'a Value {
        self.properties().find(|(name, _)| *name == key).map_or(&Value::Null, |(_, schema)| schema)
    }

    /// The schemas that a value must fit as well. Of alternatives, that is the first.
    fn parts(&self, schema: &'a Value) -> Vec<&'a Value> {
        let pointer = schema["$ref"].as_str().and_then(|target| target.strip_prefix('#'));
        let target = pointer.and_then(|pointer| self.root.pointer(pointer));
        let first = alternatives(schema).next();
        target.into_iter().chain(first).chain(items(&schema["allOf"])).collect()
    }

    fn kind(&self, schema: &'a Value) -> &'a str {
        [schema].into_iter().chain(self.parts(schema)).find_map(own_kind).unwrap_or_default()
    }
}

impl Draft<'_> {
    fn value(&mut self, schema: &Value, key: &str, depth: usize) -> Value {
        if depth > MAX_DEPTH || self.budget == 0 {
            return Value::Null;
        }
        self.budget -= 1;
        let given = items(&schema["examples"]).iter().chain([&schema["default"]]);
        let mut values: Vec<_> = given.filter(|it| !it.is_null()).cloned().collect();
        let fixed = schema.get("const").into_iter().chain(items(&schema["enum"]));
        if let Some(first) = fixed.into_iter().find(|it| !it.is_null()) {
            return values.first().unwrap_or(first).clone();
        }

        let parts = self.maker.parts(schema);
        match own_kind(schema) {
            Some("object") => values.push(self.object(schema, depth)),
            _ if !parts.is_empty() => values.push(Value::Null),
            Some("array") => values.push(self.array(schema, key, depth)),
            Some("integer") => values.extend(numbers::integers(self.maker.knowledge, schema, key)),
            Some("number") => values.push(json!(numbers::within(schema, 0.0))),
            Some("boolean") => values.push(json!(false)),
            Some("null") => values.push(Value::Null),
            _ => {
                values.extend(strings::ranked(self.maker, schema, key).into_iter().map(Value::from))
            }
        }
        let mut value = values.swap_remove(self.rank.min(values.len() - 1));
        for part in parts {
            // An optional key has its description beside its alternatives.
            let mut part = part.clone();
            if let (Some(fields), Some(text)) = (part.as_object_mut(), schema.get("description")) {
                fields.entry("description").or_insert_with(|| text.clone());
            }
            match (&mut value, self.value(&part, key, depth + 1)) {
                (Value::Object(fields), Value::Object(more)) => fields.extend(more),
                (Value::Null, first) => value = first,
                _ => {}
            }
        }
        value
    }

    fn object(&mut self, schema: &Value, depth: usize) -> Value {
        let required = items(&schema["required"]).iter().filter_map(Value::as_str);
        required.map(|key| (key, self.value(&schema["properties"][key], key, depth + 1))).collect()
    }

    fn array(&mut self, schema: &Value, key: &str, depth: usize) -> Value {
        let leading = [items(&schema["prefixItems"]), items(&schema["items"])].concat();
        // A tree has to end somewhere.
        let wanted = leading.len().max(usize::from(depth < MAX_DEPTH / 3)) as u64;
        let item = |index| leading.get(index as usize).unwrap_or(&schema["items"]);
        let length = length(schema, "minItems", "maxItems", wanted);
        (0..length).map(|index| self.value(item(index), key, depth + 1)).collect()
    }
}

fn own_kind(schema: &Value) -> Option<&str> {
    let kind = items(&schema["type"]).iter().find(|it| *it != "null").unwrap_or(&schema["type"]);
    kind.as_str().or(schema["properties"].is_object().then_some("object"))
}

fn alternatives(schema: &Value) -> impl Iterator<Item = &Value> {
    items(&schema["anyOf"]).iter().chain(items(&schema["oneOf"])).filter(|it| it["type"] != "null")
}

fn length(schema: &Value, min: &str, max: &str, wanted: u64) -> u64 {
    let bound = |keyword| schema[keyword].as_u64();
    wanted.max(bound(min).unwrap_or(0)).min(bound(max).unwrap_or(u64::MAX)).min(MAX_LENGTH)
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

#[cfg(test)]
mod tests {
    use super::*;

    pub(super) fn with_maker<T>(schema: Value, check: impl FnOnce(&Maker<'_>) -> T) -> T {
        let tool = Tool::new("tool", "", schema.as_object().cloned().unwrap());
        let site =
            Site { file: Some("a.txt".into()), folder: ".".into(), new_file: "b.txt".into() };
        check(&Maker::new(&tool, &schema, &Knowledge::bold(vec![site], None, Vec::new())))
    }

    #[test]
    fn the_first_value_keeps_to_its_constraints_and_heeds_its_hints() {
        let described = |text: &str| json!({ "type": "string", "description": text });
        let optional = json!([{ "type": "null" }, { "type": "string" }]);
        for (schema, value) in [
            (json!({ "type": "integer", "exclusiveMinimum": 6, "multipleOf": 5 }), json!(15)),
            (json!({ "type": "integer", "maximum": -3 }), json!(-3)),
            (json!({ "type": "number", "minimum": 0, "exclusiveMaximum": 1 }), json!(0.5)),
            (json!({ "type": ["null", "string"], "minLength": 7 }), json!("rigorxx")),
            (json!({ "anyOf": [{ "type": "null" }, { "enum": ["b"] }] }), json!("b")),
            (json!({ "type": "array", "items": { "const": 2 }, "minItems": 2 }), json!([2, 2])),
            (json!({ "type": "string", "format": "date" }), json!("2000-01-01")),
            (json!({ "type": "string", "pattern": "^\\d$" }), json!("1")),
            (json!({ "type": "string", "examples": ["x"], "default": "y" }), json!("x")),
            (json!({ "anyOf": optional, "description": "Such as 'UTC'." }), json!("UTC")),
            (described("The start, as HH:MM"), json!("12:00")),
            (described("A SQL statement"), json!("SELECT * FROM \"rigor\"")),
        ] {
            let schema = json!({ "properties": { "key": schema }, "required": ["key"] });
            assert_eq!(with_maker(schema, |maker| maker.required(0))["key"], value);
        }
    }

    #[test]
    fn a_schema_without_end_gives_a_value_that_has_one() {
        let huge = json!({ "type": "array", "minItems": 4_000_000_000_u64 });
        for key in [json!({ "$ref": "#" }), huge] {
            let schema = json!({ "properties": { "key": key }, "required": ["key"] });
            let (set, choices) = with_maker(schema, |maker| (maker.required(0), maker.choices()));
            assert!(json!(set).to_string().len() < 100_000 && choices.is_empty());
        }
    }
}
