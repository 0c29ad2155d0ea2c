//! Checks a call against its tool's schema.
//!
//! A general validator would cost each program fifty crates, and the schemas of keys use only the
//! few keywords below. The tests hold this one to the verdicts of `jsonschema`.

use serde_json::{Map, Value};

use super::keys::CONFIRM_KEY;
use super::{Entry, nearest};
use crate::Result;

/// A longer value is not quoted back.
pub(super) const MAX_QUOTED: usize = 200;

impl Entry<'_> {
    pub(super) fn validate(self, arguments: &Map<String, Value>) -> Result<()> {
        for (name, value) in arguments {
            let fault = match self.keys().iter().find(|key| key.name == *name) {
                Some(key) => fault(&key.schema, value),
                None if !self.key_names().any(|known| known == name) => {
                    return Err(self.unknown_key(name));
                }
                None if name == CONFIRM_KEY => wrong_type("boolean", value),
                None => wrong_type("string", value),
            };
            if let Some(fault) = fault {
                return Err(self.rejection(name, format!("`{name}`: {fault}")));
            }
        }
        match self.keys().iter().find(|key| key.required && !arguments.contains_key(&key.name)) {
            Some(key) => Err(self.rejection(&key.name, format!("`{}` is required", key.name))),
            None => Ok(()),
        }
    }
}

/// Why `value` does not fit the schema of a key.
pub(super) fn fault(schema: &Value, value: &Value) -> Option<String> {
    if let Some(forms) = schema["anyOf"].as_array() {
        let faults: Option<Vec<_>> = forms.iter().map(|form| fault(form, value)).collect();
        return faults?.into_iter().next();
    }
    let unlisted = || {
        let options = schema.get("enum")?;
        let names = options.as_array().filter(|names| !names.contains(value))?;
        let similar = nearest(&value.to_string(), names.iter().filter_map(Value::as_str))?;
        Some(format!("{} is not one of {options}; the nearest is {similar:?}", quoted(value)))
    };
    unlisted()
        .or_else(|| wrong_type(schema["type"].as_str()?, value))
        .or_else(|| out_of_bounds(schema, value))
        .or_else(|| value.as_array()?.iter().find_map(|item| fault(&schema["items"], item)))
}

fn wrong_type(name: &str, value: &Value) -> Option<String> {
    let fits = match name {
        "array" => value.is_array(),
        "boolean" => value.is_boolean(),
        "integer" => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        "number" => value.is_number(),
        _ => value.is_string(),
    };
    (!fits).then(|| format!("{} is not of type {name:?}", quoted(value)))
}

/// A schema has no bound that an `f64` cannot hold exactly.
fn out_of_bounds(schema: &Value, value: &Value) -> Option<String> {
    let (size, keywords, phrases, unit) = match value {
        Value::Number(number) => {
            let phrases = ["is less than the minimum of", "is greater than the maximum of"];
            (number.as_f64()?, ["minimum", "maximum"], phrases, None)
        }
        Value::String(text) => {
            let phrases = ["is shorter than", "is longer than"];
            (text.chars().count() as f64, ["minLength", "maxLength"], phrases, Some("character"))
        }
        Value::Array(items) => {
            let phrases = ["has less than", "has more than"];
            (items.len() as f64, ["minItems", "maxItems"], phrases, Some("item"))
        }
        _ => return None,
    };
    let (phrase, bound) = match keywords.map(|keyword| schema[keyword].as_f64()) {
        [Some(least), _] if size < least => (phrases[0], least),
        [_, Some(most)] if size > most => (phrases[1], most),
        _ => return None,
    };
    let plural = if bound == 1.0 { "" } else { "s" };
    let unit = unit.map(|unit| format!(" {unit}{plural}")).unwrap_or_default();
    Some(format!("{} {phrase} {bound}{unit}", quoted(value)))
}

fn quoted(value: &Value) -> String {
    Some(value.to_string())
        .filter(|it| it.len() <= MAX_QUOTED)
        .unwrap_or_else(|| "the value".into())
}

#[cfg(test)]
mod tests {
    use clap::builder::ValueParser;
    use clap::{Arg, ArgAction, Command, value_parser};
    use fastrand::Rng;
    use serde_json::json;

    use super::*;
    use crate::Adopt;

    const IDS: [&str; 2] = ["one", "other"];

    fn argument(id: &'static str, rng: &mut Rng) -> Arg {
        let arg = Arg::new(id).long(id);
        let parsers: [ValueParser; 10] = [
            value_parser!(bool),
            value_parser!(u8).into(),
            value_parser!(i8).into(),
            value_parser!(u64).into(),
            value_parser!(std::num::NonZeroU32).into(),
            value_parser!(f64).into(),
            value_parser!(char).into(),
            value_parser!(std::path::PathBuf),
            value_parser!(String),
            ["a", "true"].into(),
        ];
        let action = match rng.u8(..10) {
            0 => return arg.action(ArgAction::SetTrue),
            1 => return arg.action(ArgAction::Count),
            2..5 => ArgAction::Append,
            _ => ArgAction::Set,
        };
        let arity = rng.choice([1..=1, 1..=1, 0..=1, 0..=2, 2..=2, 2..=3, 1..=usize::MAX]).unwrap();
        let parser = rng.choice(parsers).unwrap();
        arg.action(action).num_args(arity).value_parser(parser).required(rng.u8(..4) == 0)
    }

    fn value(rng: &mut Rng, depth: u8) -> Value {
        let edges = json!([
            null,
            true,
            false,
            {},
            "",
            "a",
            "é",
            "😀",
            "ab",
            "true",
            "3",
            0,
            -0.0,
            1,
            1.0,
            1.5,
            -1,
            127,
            128,
            -128,
            -129,
            255,
            255.0,
            256,
            u32::MAX,
            1_u64 << 32,
            u64::MAX,
            i64::MIN,
            1e300
        ]);
        if depth == 0 {
            return rng.choice(edges.as_array().unwrap()).unwrap().clone();
        }
        // Equal items get past `items` often enough to meet the bounds on a list's length.
        let mut items = vec![value(rng, depth - 1); rng.usize(..5)];
        if rng.u8(..4) == 0 {
            let depth = rng.u8(..depth);
            items.push(value(rng, depth));
        }
        items.into()
    }

    #[test]
    fn a_call_passes_exactly_if_jsonschema_accepts_it() {
        let (mut accepted, mut refused) = (0, 0);
        for seed in 0..300 {
            let rng = &mut Rng::with_seed(seed);
            let command = Command::new("any").args(IDS.map(|id| argument(id, rng)));
            let app = Adopt::new(command).into_app().unwrap();
            let entry = app.catalog().unwrap().find("any").unwrap();
            let schema = Value::Object(entry.input_schema());
            let judge = jsonschema::draft202012::new(&schema).unwrap();
            for _ in 0..300 {
                let names = [IDS[0], IDS[1], "confirm", "plan_digest", "unknown"];
                let mut call = Map::new();
                for (name, odds) in names.into_iter().zip([2, 2, 12, 12, 40]) {
                    let depth = rng.choice([0, 0, 1, 1, 2]).unwrap();
                    call.extend(
                        (rng.u8(..odds) == 0).then(|| (name.to_owned(), value(rng, depth))),
                    );
                }
                let passes = entry.validate(&call).is_ok();
                let (is_empty, call) = (call.is_empty(), Value::Object(call));
                assert_eq!(passes, judge.is_valid(&call), "seed {seed}: {call} against {schema}");
                *(if passes { &mut accepted } else { &mut refused }) += usize::from(!is_empty);
            }
        }
        assert!(accepted > 2000 && refused > 2000, "{accepted} accepted, {refused} refused");
    }
}
