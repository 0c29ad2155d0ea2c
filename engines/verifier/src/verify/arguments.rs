//! Arguments made up from a tool's input schema, for a tool with no samples.

use serde_json::{Value, json};

use super::claims::validator;
use crate::JsonObject;

const WORD: &str = "rigor";
const NEW_FILE: &str = "rigor-new.txt";
/// A schema may refer to itself, or ask for a million items.
const MAX_DEPTH: usize = 16;
const MAX_VALUES: usize = 2000;
const MAX_LENGTH: u64 = 10_000;

struct Generator<'a> {
    root: &'a Value,
    /// The value for keys that name a file.
    path: &'a str,
    /// Whether to fill in optional keys. Never flags: one of them may be a user's consent.
    is_full: bool,
    budget: usize,
}

/// The distinct sets that the schema accepts: the required keys with an existing file, a folder and
/// a new file as their paths, and then the optional keys too.
pub(super) fn generate(
    schema: &JsonObject,
    existing_file: Option<&str>,
) -> Result<Vec<JsonObject>, String> {
    let validator = validator(schema)
        .map_err(|problem| format!("it has no sample, and its input schema is wrong: {problem}"))?;
    let root = Value::Object(schema.clone());
    let variants = match existing_file {
        Some(file) => vec![(file, false), (".", false), (NEW_FILE, false), (file, true)],
        None => vec![(NEW_FILE, false), (NEW_FILE, true)],
    };
    let mut sets = Vec::new();
    for (path, is_full) in variants {
        let value =
            Generator { root: &root, path, is_full, budget: MAX_VALUES }.value(&root, "", 0);
        let value = if value.is_object() { value } else { json!({}) };
        if validator.is_valid(&value)
            && let Value::Object(set) = value
            && !sets.contains(&set)
        {
            sets.push(set);
        }
    }
    match sets.is_empty() {
        true => Err("it has no sample, and no generated arguments fit its input schema".into()),
        false => Ok(sets),
    }
}

impl Generator<'_> {
    fn value(&mut self, schema: &Value, key: &str, depth: usize) -> Value {
        if depth > MAX_DEPTH || self.budget == 0 {
            return Value::Null;
        }
        self.budget -= 1;
        let given =
            [&schema["const"], &schema["examples"][0], &schema["default"], &schema["enum"][0]];
        if let Some(value) = given.into_iter().find(|value| !value.is_null()) {
            return value.clone();
        }
        let pointer = schema["$ref"].as_str().and_then(|target| target.strip_prefix('#'));
        let target = pointer.and_then(|pointer| self.root.pointer(pointer));
        let choice = |keyword| items(&schema[keyword]).iter().find(|it| it["type"] != "null");
        let parts = [target, choice("anyOf"), choice("oneOf")].into_iter().flatten();
        let parts: Vec<_> = parts.chain(items(&schema["allOf"])).collect();

        let kind =
            items(&schema["type"]).iter().find(|it| *it != "null").unwrap_or(&schema["type"]);
        let mut value = match kind.as_str() {
            Some("object") => self.object(schema, depth),
            None if schema["properties"].is_object() => self.object(schema, depth),
            _ if !parts.is_empty() => Value::Null,
            Some("array") => self.array(schema, key, depth),
            Some("integer") => json!(number(schema, 1.0) as i64),
            Some("number") => json!(number(schema, 0.0)),
            Some("boolean") => json!(false),
            Some("null") => Value::Null,
            _ => self.string(schema, key).into(),
        };
        for part in parts {
            match (&mut value, self.value(part, key, depth + 1)) {
                (Value::Object(fields), Value::Object(more)) => fields.extend(more),
                (Value::Null, first) => value = first,
                _ => {}
            }
        }
        value
    }

    fn object(&mut self, schema: &Value, depth: usize) -> Value {
        let mut fields = JsonObject::new();
        for key in items(&schema["required"]).iter().filter_map(Value::as_str) {
            fields.insert(key.into(), self.value(&schema["properties"][key], key, depth + 1));
        }
        let optional = schema["properties"].as_object().filter(|_| self.is_full && depth == 0);
        for (key, property) in optional.into_iter().flatten() {
            let value = self.value(property, key, depth + 1);
            if !value.is_boolean() && property["default"].is_null() {
                fields.entry(key).or_insert(value);
            }
        }
        fields.into()
    }

    fn array(&mut self, schema: &Value, key: &str, depth: usize) -> Value {
        let leading = [items(&schema["prefixItems"]), items(&schema["items"])].concat();
        // A tree has to end somewhere.
        let wanted = leading.len().max(usize::from(depth < MAX_DEPTH / 3)) as u64;
        let item = |index| leading.get(index as usize).unwrap_or(&schema["items"]);
        let length = length(schema, "minItems", "maxItems", wanted);
        (0..length).map(|index| self.value(item(index), key, depth + 1)).collect()
    }

    fn string(&self, schema: &Value, key: &str) -> String {
        let key = key.to_ascii_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| key.contains(word));
        let text = match schema["format"].as_str().unwrap_or_default() {
            "date-time" => "2000-01-01T00:00:00Z",
            "date" => "2000-01-01",
            "time" => "00:00:00Z",
            "duration" => "PT1S",
            "uuid" => "00000000-0000-4000-8000-000000000000",
            // These names and addresses are reserved, and belong to nobody.
            "email" => "rigor@rigor.invalid",
            "hostname" => "rigor.invalid",
            "ipv4" => "192.0.2.1",
            "ipv6" => "2001:db8::1",
            "uri" | "url" => "https://rigor.invalid/",
            _ if key.ends_with("url") => "https://rigor.invalid/",
            _ if has(&["directory", "folder", "repo_", "cwd"]) || key.ends_with("dir") => ".",
            _ if has(&["destination"]) => NEW_FILE,
            _ if has(&["path", "file"]) && !has(&["profile"]) => self.path,
            _ => WORD,
        };
        let length = length(schema, "minLength", "maxLength", text.chars().count() as u64);
        text.chars().chain(std::iter::repeat('x')).take(length as usize).collect()
    }
}

/// 1 if that is in range, else a value near a bound. `step` is 0 where fractions will do.
fn number(schema: &Value, step: f64) -> f64 {
    let bound = |keyword| schema[keyword].as_f64();
    let step = bound("multipleOf").unwrap_or(step);
    let span = bound("exclusiveMaximum").or(bound("maximum")).unwrap_or(f64::MAX)
        - bound("exclusiveMinimum").or(bound("minimum")).unwrap_or(0.0);
    let margin = if step > 0.0 { step } else { (span.abs() / 2.0).clamp(f64::EPSILON, 1.0) };
    let low = bound("exclusiveMinimum").map(|it| it + margin).or(bound("minimum"));
    let high = bound("exclusiveMaximum").map(|it| it - margin).or(bound("maximum"));
    let value = low.unwrap_or(1.0).max(1.0).min(high.unwrap_or(f64::MAX));
    if step > 0.0 { (value / step).ceil() * step } else { value }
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

    fn sets(schema: Value) -> Result<Value, String> {
        generate(schema.as_object().unwrap(), Some("a.txt")).map(|sets| json!(sets))
    }

    fn requiring(key: Value) -> Value {
        json!({ "type": "object", "properties": { "key": key }, "required": ["key"] })
    }

    #[test]
    fn values_keep_to_their_constraints() {
        let cases = [
            (json!({ "type": "integer", "exclusiveMinimum": 6, "multipleOf": 5 }), json!(15)),
            (json!({ "type": "integer", "maximum": -3 }), json!(-3)),
            (json!({ "type": "number", "minimum": 0, "exclusiveMaximum": 1 }), json!(0.5)),
            (json!({ "type": ["null", "string"], "minLength": 7 }), json!("rigorxx")),
            (json!({ "anyOf": [{ "type": "null" }, { "enum": ["b"] }] }), json!("b")),
            (json!({ "type": "array", "items": { "const": 2 }, "minItems": 2 }), json!([2, 2])),
            (json!({ "type": "string", "format": "date" }), json!("2000-01-01")),
        ];
        for (schema, value) in cases {
            assert_eq!(sets(requiring(schema)), Ok(json!([{ "key": value }])));
        }
    }

    #[test]
    fn paths_vary_and_optional_flags_are_never_set() {
        let text = json!({ "type": "string" });
        let properties = json!({ "path": text, "note": text, "confirm": { "type": "boolean" } });
        let schema = json!({ "type": "object", "properties": properties, "required": ["path"] });
        let full = json!({ "path": "a.txt", "note": WORD });
        let expected = json!([{ "path": "a.txt" }, { "path": "." }, { "path": NEW_FILE }, full]);
        assert_eq!(sets(schema), Ok(expected));
    }

    #[test]
    fn a_schema_that_cannot_be_met_asks_for_a_sample() {
        let huge = json!({ "type": "array", "minItems": 4_000_000_000_u64 });
        for key in [json!({ "$ref": "#" }), json!({ "type": "string", "pattern": "^\\d$" }), huge] {
            assert!(sets(requiring(key)).unwrap_err().contains("no sample"));
        }
    }
}
