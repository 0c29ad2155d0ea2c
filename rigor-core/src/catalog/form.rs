//! The keys that a person fills in, as the flat schemas that a client can show as a form.

use clap::builder::PossibleValue;
use serde_json::{Map, Value, json};

use super::keys::Key;
use super::shape::{Scalar, Shape, is_listed};
use super::{Entry, describe, schema};

/// The keys with one name in `#[tool(ask = "name")]`.
pub(crate) struct Form<'a> {
    pub(crate) name: &'static str,
    pub(crate) keys: Vec<&'a Key>,
}

/// What a protocol's forms can hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// 2025-06-18 has no lists, and names choices in `enumNames`.
    First,
    Current,
}

impl<'a> Entry<'a> {
    /// The forms for what neither the call nor the server's own options give, in order.
    pub(crate) fn forms(self, is_given: impl Fn(&str) -> bool, dialect: Dialect) -> Vec<Form<'a>> {
        let mut forms: Vec<Form<'_>> = Vec::new();
        for key in self.keys() {
            let Some(name) = key.field.ask else { continue };
            let is_too_new = dialect == Dialect::First && matches!(key.shape, Shape::List(_));
            if is_too_new || is_given(&key.name) || self.preset(&key.arg, key.depth).is_some() {
                continue;
            }
            match forms.iter_mut().find(|form| form.name == name) {
                Some(form) => form.keys.push(key),
                None => forms.push(Form { name, keys: vec![key] }),
            }
        }
        forms
    }

    /// Why a form could not be shown.
    pub(super) fn form_flaw(self) -> Option<String> {
        // Most verbs ask for nothing, and their keys need not be worked out yet.
        self.levels().iter().flat_map(|(node, _)| &node.fields).find(|it| it.ask.is_some())?;
        let fits = |key: &Key| match &key.shape {
            Shape::List(scalar) => matches!(scalar, Scalar::Choice(_)),
            Shape::OneOrBare(_) | Shape::Groups(_) => false,
            Shape::Switch { .. } | Shape::Count | Shape::One(_) => true,
        };
        let misfit = self.keys().iter().find(|key| key.field.ask.is_some() && !fits(key))?;
        Some(format!(
            "it asks for `{}`, but a form takes one value or a list of choices",
            misfit.name
        ))
    }
}

impl Form<'_> {
    pub(crate) fn schema(&self, dialect: Dialect) -> Value {
        let fields = self.keys.iter().map(|key| (key.name.clone(), field(key, dialect)));
        let required = self.keys.iter().filter(|key| key.required).map(|key| key.name.as_str());
        let (fields, required): (Map<_, _>, Value) = (fields.collect(), required.collect());
        json!({ "type": "object", "properties": fields, "required": required })
    }
}

fn field(key: &Key, dialect: Dialect) -> Value {
    let mut field = key.schema.clone();
    match &key.shape {
        Shape::One(Scalar::Choice(choices)) if has_help(choices) => match dialect {
            Dialect::First => field["enumNames"] = listed(choices).map(title).collect(),
            Dialect::Current => field = json!({ "type": "string", "oneOf": titled(choices) }),
        },
        Shape::List(Scalar::Choice(choices)) if has_help(choices) => {
            field["items"] = json!({ "anyOf": titled(choices) });
        }
        _ => {}
    }
    if let Some(help) = describe::help(&key.arg) {
        field["description"] = help.into();
    }
    if let Some(default) = schema::default(key) {
        field["default"] = default;
    }
    field
}

fn listed(choices: &[PossibleValue]) -> impl Iterator<Item = &PossibleValue> {
    choices.iter().filter(|choice| is_listed(choice))
}

fn has_help(choices: &[PossibleValue]) -> bool {
    listed(choices).any(|choice| choice.get_help().is_some())
}

fn title(choice: &PossibleValue) -> String {
    choice.get_help().map_or_else(|| choice.get_name().to_owned(), ToString::to_string)
}

fn titled(choices: &[PossibleValue]) -> Value {
    listed(choices).map(|it| json!({ "const": it.get_name(), "title": title(it) })).collect()
}
