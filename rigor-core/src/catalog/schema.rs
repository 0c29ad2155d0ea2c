//! JSON schemas in the dialect that real clients accept: no `$schema`, no combinator at the top,
//! no `null` in an input, no invented format, and no `$ref` unless a type is recursive.

use clap::Arg;
use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Map, Value, json};

use super::keys::{CONFIRM_KEY, DIGEST_KEY, Key, STDIN_KEY};
use super::shape::{Arity, Scalar, Shape, is_listed, repeats};
use super::{Entry, coerce, describe};

/// JavaScript reads no larger integer exactly, so a wider bound is left to clap.
const MAX_SAFE_INTEGER: i128 = (1 << 53) - 1;

pub(crate) const STANDARD_FORMATS: [&str; 9] =
    ["date-time", "date", "time", "email", "hostname", "ipv4", "ipv6", "uri", "uuid"];

impl Entry<'_> {
    pub(crate) fn input_schema(self) -> Map<String, Value> {
        let mut properties = Map::new();
        for key in self.keys() {
            let mut property = key.schema.clone();
            let description = self.describe(key);
            if !description.is_empty() {
                property["description"] = description.into();
            }
            // The server's own value may be a secret, and clap's default would be untrue.
            if let (None, Some(default)) = (self.preset(&key.arg, key.depth), default(key)) {
                property["default"] = default;
            }
            properties.insert(key.name.clone(), property);
        }
        if self.action().stdin {
            let stdin = json!({ "type": "string", "description": describe::STDIN });
            properties.insert(STDIN_KEY.to_owned(), stdin);
        }
        if self.is_guarded() {
            let confirm = json!({ "type": "boolean", "description": describe::CONFIRM });
            let digest = json!({ "type": "string", "description": describe::DIGEST });
            properties.insert(CONFIRM_KEY.to_owned(), confirm);
            properties.insert(DIGEST_KEY.to_owned(), digest);
        }
        let required = self.keys().iter().filter(|key| key.required);
        let required: Vec<_> = required.map(|key| key.name.as_str()).collect();

        let mut schema = Map::new();
        schema.insert("type".to_owned(), "object".into());
        schema.insert("properties".to_owned(), properties.into());
        if !required.is_empty() {
            schema.insert("required".to_owned(), required.into());
        }
        schema.insert("additionalProperties".to_owned(), false.into());
        schema
    }

    /// None if the tool returns text.
    pub(crate) fn output_schema(self) -> Option<Map<String, Value>> {
        let mut settings = (SchemaSettings::draft2020_12().for_serialize())
            .with_transform(RecursiveTransform(make_portable));
        settings.inline_subschemas = true;
        settings.meta_schema = None;
        let mut schema = (self.action().handler.output_schema?)(settings.into_generator());
        let root = schema.ensure_object();
        take(root, "title");
        // An enum at the root keeps only what its variants share: their type.
        for combinator in ["oneOf", "anyOf", "allOf"] {
            let Some(Value::Array(variants)) = take(root, combinator) else {
                continue;
            };
            take(root, "unevaluatedProperties");
            if let Some(ty) = variants.first().and_then(|variant| variant.get("type"))
                && variants.iter().all(|variant| variant.get("type") == Some(ty))
            {
                root.entry("type").or_insert_with(|| ty.clone());
            }
        }
        Some(std::mem::take(root))
    }

    /// The output schema down to the types of its own keys. What fits the whole one fits this.
    pub(crate) fn output_outline(self) -> Option<Map<String, Value>> {
        let mut schema = self.output_schema()?;
        schema.retain(|keyword, _| ["type", "properties", "required"].contains(&keyword.as_str()));
        if let Some(Value::Object(keys)) = schema.get_mut("properties") {
            keys.values_mut().for_each(keep_only_types);
        }
        Some(schema)
    }
}

fn keep_only_types(schema: &mut Value) {
    if let Value::Object(keywords) = schema {
        // Beside `prefixItems`, `items` describes only the items after those.
        let is_tuple = keywords.contains_key("prefixItems");
        keywords.retain(|keyword, _| keyword == "type" || keyword == "items");
        match keywords.get_mut("items") {
            Some(items) if is_tuple => *items = json!({}),
            Some(items) => keep_only_types(items),
            None => {}
        }
    }
}

/// Unlike `Map::remove`, this keeps the other keys in order, where `serde_json` keeps an order.
fn take(map: &mut Map<String, Value>, key: &str) -> Option<Value> {
    let value = map.get_mut(key)?.take();
    map.retain(|name, _| name != key);
    Some(value)
}

fn make_portable(schema: &mut Schema) {
    let format = schema.get("format").and_then(Value::as_str);
    if format.is_some_and(|format| !STANDARD_FORMATS.contains(&format)) {
        schema.remove("format");
    }
    // Clients that want an object for each schema refuse `true`, which `{}` also means.
    if schema.as_bool() == Some(true) {
        schema.ensure_object();
    }
    if schema.get("type").is_some_and(|ty| ty == "array") && schema.get("items").is_none() {
        schema.insert("items".to_owned(), json!({}));
    }
}

pub(super) fn of_argument(arg: &Arg, shape: &Shape, required: bool) -> Value {
    let arity = Arity::of(arg);
    // clap counts values before it splits them, so a delimiter lifts the upper limit.
    let most =
        Some(arity.max).filter(|&max| max < usize::MAX && arg.get_value_delimiter().is_none());
    match shape {
        Shape::Switch { .. } => json!({ "type": "boolean" }),
        Shape::Count => json!({ "type": "integer", "minimum": 0, "maximum": u8::MAX }),
        Shape::One(scalar) => of_scalar(scalar),
        Shape::OneOrBare(scalar) => json!({ "anyOf": [of_scalar(scalar), { "type": "boolean" }] }),
        Shape::List(scalar) => {
            let needs_one = required && (arity.min > 0 || arg.is_positional());
            let least = if arity.min > 1 { arity.min } else { needs_one.into() };
            let is_unlimited = repeats(arg) && (!arg.is_positional() || arity.max == 1);
            array(of_scalar(scalar), least, most.filter(|_| !is_unlimited))
        }
        Shape::Groups(scalar) => {
            let group = array(of_scalar(scalar), arity.min, most);
            array(group, required.into(), None)
        }
    }
}

fn array(items: Value, least: usize, most: Option<usize>) -> Value {
    let mut schema = json!({ "type": "array", "items": items });
    if least > 0 {
        schema["minItems"] = least.into();
    }
    if let Some(most) = most {
        schema["maxItems"] = most.into();
    }
    schema
}

fn of_scalar(scalar: &Scalar) -> Value {
    match scalar {
        Scalar::Boolean => json!({ "type": "boolean" }),
        Scalar::Integer(bounds) => {
            let mut schema = json!({ "type": "integer" });
            for (keyword, bound) in [("minimum", bounds.min), ("maximum", bounds.max)] {
                let is_safe = |bound: &i128| (-MAX_SAFE_INTEGER..=MAX_SAFE_INTEGER).contains(bound);
                if let Some(bound) = bound.filter(is_safe) {
                    schema[keyword] = json!(bound);
                }
            }
            schema
        }
        Scalar::Number => json!({ "type": "number" }),
        Scalar::Choice(choices) => {
            let listed = choices.iter().filter(|choice| is_listed(choice));
            let names: Vec<_> = listed.map(|choice| choice.get_name()).collect();
            json!({ "type": "string", "enum": names })
        }
        Scalar::Character => json!({ "type": "string", "minLength": 1, "maxLength": 1 }),
        Scalar::Path => json!({ "type": "string", "minLength": 1 }),
        Scalar::Text => json!({ "type": "string" }),
    }
}

/// None if a variable may stand in its place, since a schema must read alike in any environment.
pub(super) fn default(key: &Key) -> Option<Value> {
    last_resort(key).filter(|_| key.arg.get_env().is_none())
}

/// The value of a key that neither the call nor the environment gives.
pub(crate) fn last_resort(key: &Key) -> Option<Value> {
    let arg = &key.arg;
    if arg.is_hide_default_value_set() {
        return None;
    }
    let words = (arg.get_default_values().iter()).map(|word| word.to_str());
    let words: Vec<&str> = words.collect::<Option<_>>()?;
    let words =
        (words.iter()).flat_map(|word| word.split(|c| Some(c) == arg.get_value_delimiter()));
    let mut words: Vec<Value> = words.map(Value::from).collect();
    let value = match key.shape {
        Shape::List(_) | Shape::Groups(_) if !words.is_empty() => words.into(),
        Shape::Switch { when_present: true } | Shape::Count => return None,
        _ => words.pop()?,
    };
    coerce::value(key, value)
}
