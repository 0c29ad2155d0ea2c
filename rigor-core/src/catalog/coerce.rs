//! Accepts the near misses that models send: `"3"` for 3, a list as a string, `null` for nothing.
//!
//! What is not plainly one of those is left as it is, for the schema to refuse.

use std::any::TypeId;

use clap::Arg;
use serde_json::{Map, Number, Value};

use super::Entry;
use super::keys::Key;
use super::parser::Reading;
use super::shape::{Arity, Scalar, Shape, is_float};

impl Entry<'_> {
    /// Some clients send `""` for each string that they mean to omit, and others mean an empty text.
    /// So an optional one is left out if the call is refused with it: the key that the refusal
    /// blames, else all such keys.
    pub(super) fn without_refused_blanks(
        self,
        mut arguments: Map<String, Value>,
        reading: Reading,
    ) -> Map<String, Value> {
        if let Reading::Grammar = reading {
            // No value parser may be asked, and one that makes anything but a string needs some text.
            let is_parsed =
                |key: &&Key| key.arg.get_value_parser().type_id() != TypeId::of::<String>();
            let parsed = self.keys().iter().filter(|key| !key.required).filter(is_parsed);
            let parsed: Vec<_> = parsed.map(|key| &key.name).collect();
            arguments.retain(|name, value| value != "" || !parsed.contains(&name));
        }
        loop {
            let is_blank = |key: &&Key| arguments.get(&key.name).is_some_and(|value| value == "");
            let optional = self.keys().iter().filter(|key| is_text(key) && !key.required);
            let blanks: Vec<_> = optional.filter(is_blank).map(|key| key.name.as_str()).collect();
            if blanks.is_empty() {
                return arguments;
            }
            let Err(refusal) = self.read(arguments.clone(), reading) else { return arguments };
            let refusal = refusal.envelope();
            match blanks.iter().find(|&&name| refusal["error"]["key"] == name) {
                Some(&blamed) => arguments.retain(|name, _| name != blamed),
                None => arguments.retain(|name, _| !blanks.contains(&name.as_str())),
            }
        }
    }
}

/// None means that the key counts as omitted.
pub(super) fn value(key: &Key, value: Value) -> Option<Value> {
    use Shape::{Count, Groups, List, One, OneOrBare, Switch};
    if value.is_null() || (value == "" && !key.required && !is_text(key)) {
        return None;
    }
    let value = match &key.shape {
        // Where a boolean is one of the forms, its text is no value of the other.
        Count | OneOrBare(Scalar::Integer(_) | Scalar::Number) => {
            one(&Scalar::Boolean, &key.arg, value)
        }
        _ => value,
    };
    let item = |scalar: &Scalar, value| one(scalar, &key.arg, value);
    let items = |scalar: &Scalar, values: Vec<Value>| -> Value {
        values.into_iter().map(|value| item(scalar, value)).collect()
    };
    Some(match (&key.shape, value) {
        (Switch { .. }, value) => item(&Scalar::Boolean, value),
        (Count, Value::Bool(once)) => u8::from(once).into(),
        (Count, value) => item(&Scalar::Number, value),
        (OneOrBare(_), Value::Bool(bare)) => return bare.then_some(true.into()),
        (One(scalar) | OneOrBare(scalar), value) => item(scalar, value),
        (List(scalar), value) => {
            let values = list(value);
            // An empty list is the option alone, if that is allowed and adds no value of its own.
            let is_bare = Arity::of(&key.arg).min == 0 && !key.field.has_missing_value;
            if values.is_empty() && !key.required && (!is_bare || key.arg.is_positional()) {
                return None;
            }
            items(scalar, values)
        }
        (Groups(scalar), value) => {
            let mut groups = list(value);
            if groups.is_empty() && !key.required {
                return None;
            }
            if !groups.is_empty() && !groups.iter().any(Value::is_array) {
                groups = vec![groups.into()];
            }
            (groups.into_iter().map(|group| items(scalar, list(group)))).collect()
        }
    })
}

fn is_text(key: &Key) -> bool {
    matches!(key.shape, Shape::One(Scalar::Text) | Shape::OneOrBare(Scalar::Text))
}

fn list(value: Value) -> Vec<Value> {
    match value {
        Value::Array(values) => values,
        Value::String(text) => serde_json::from_str(&text).unwrap_or_else(|_| vec![text.into()]),
        value => vec![value],
    }
}

fn one(scalar: &Scalar, arg: &Arg, value: Value) -> Value {
    match (scalar, value) {
        (Scalar::Boolean, Value::String(text)) => {
            (text.trim().to_lowercase().parse()).map_or(text.into(), Value::Bool)
        }
        (Scalar::Integer(_) | Scalar::Number, Value::String(text)) => {
            (text.trim().parse::<Number>()).map_or(text.into(), Value::Number)
        }
        (Scalar::Boolean | Scalar::Integer(_) | Scalar::Number, value) => value,
        (Scalar::Choice(choices), Value::String(text)) => {
            let choice =
                (choices.iter()).find(|choice| choice.matches(&text, arg.is_ignore_case_set()));
            choice.map_or(text.into(), |choice| choice.get_name().into())
        }
        // `1.10` has lost its spelling by now, which only a parser of floats can do without.
        (_, Value::Number(number)) if !number.is_f64() || is_float(arg) => {
            number.to_string().into()
        }
        (_, value) => value,
    }
}
