//! The methods of strings, lists and hashes that routes files use.

use crate::pattern::{HOLE, inflected};
use crate::reader::Reader;
use crate::value::{Hash, Value, flatten, join};

impl Reader<'_> {
    pub(super) fn core_method(&self, receiver: &Value, name: &str, arguments: &[Value]) -> Value {
        let result = match (receiver, name, arguments) {
            (_, "freeze" | "dup" | "clone", []) => Some(receiver.clone()),
            (_, "to_s", []) => Some(Value::String(receiver.text())),
            (_, "to_sym", []) => Some(Value::Symbol(receiver.text())),
            (_, "!", []) => receiver.truth().map(|truth| Value::Bool(!truth)),
            (_, "nil?", []) => receiver.truth().map(|_| Value::Bool(*receiver == Value::Nil)),
            (_, "==" | "!=", [other]) => (receiver.is_exact() && other.is_exact())
                .then(|| Value::Bool((receiver == other) == (name == "=="))),
            (Value::String(text), ..) => self.string_method(text, name, arguments),
            (Value::List(items), ..) => list_method(items, name, arguments),
            (Value::Hash(hash), ..) => hash_method(hash, name, arguments),
            (Value::Glob(_), "sort", []) => Some(receiver.clone()),
            _ => None,
        };
        result.unwrap_or(Value::Unknown)
    }

    /// What a method that changes its receiver leaves of it, and what it returns.
    pub(super) fn mutate(
        &self,
        receiver: Value,
        name: &str,
        arguments: &[Value],
    ) -> (Value, Value) {
        match (receiver, name, arguments) {
            (Value::List(items), "<<" | "push" | "append", more) => {
                let list = Value::List([&items, more].concat());
                (list.clone(), list)
            }
            (Value::List(mut items), "extract_options!", [])
                if items.last() != Some(&Value::Unknown) =>
            {
                let options = items.pop_if(|last| matches!(last, Value::Hash(_)));
                (Value::List(items), Value::Hash(options.unwrap_or_default().hash()))
            }
            (Value::Hash(mut hash), "[]=", [key, value]) if key.is_exact() => {
                hash.insert(key.clone(), value.clone());
                (Value::Hash(hash), value.clone())
            }
            (Value::Hash(mut hash), "delete", [Value::Symbol(key)]) if !key.contains(HOLE) => {
                let value = hash.take(key).unwrap_or_default();
                (Value::Hash(hash), value)
            }
            (hash @ Value::Hash(_), "merge!" | "reverse_merge!", _) => {
                let merged = self.core_method(&hash, name.trim_end_matches('!'), arguments);
                (merged.clone(), merged)
            }
            _ => (Value::Unknown, Value::Unknown),
        }
    }

    fn string_method(&self, text: &str, name: &str, arguments: &[Value]) -> Option<Value> {
        Some(Value::String(match (name, arguments) {
            ("+", [other]) => format!("{text}{}", other.text()),
            ("downcase", []) => text.to_lowercase(),
            ("upcase", []) => text.to_uppercase(),
            ("dasherize", []) => text.replace('_', "-"),
            ("pluralize", []) => inflected(text, |word| self.inflector.pluralize(word)),
            ("singularize", []) => inflected(text, |word| self.inflector.singularize(word)),
            ("underscore", []) => self.inflector.underscore(text),
            ("tr" | "gsub", [Value::String(from), Value::String(to)])
                if from.len() == 1 && to.len() == 1 && from != HOLE =>
            {
                text.replace(from, to)
            }
            // A `Pathname` is held as a string.
            ("join" | "/", parts) => format!("{text}/{}", join(parts, "/")),
            ("glob", [part]) => {
                return Some(Value::Glob(format!("{text}/{}", part.text().replace('*', HOLE))));
            }
            ("read", []) => return Some(Value::Contents(text.into())),
            _ => return None,
        }))
    }
}

fn list_method(items: &[Value], name: &str, arguments: &[Value]) -> Option<Value> {
    let is_exact = items.iter().chain(arguments).all(Value::is_exact);
    let select = |keeps: &dyn Fn(&Value) -> bool| {
        Value::List(items.iter().filter(|item| keeps(item)).cloned().collect())
    };
    Some(match (name, arguments) {
        // Which routes exist depends neither on order nor on repetition.
        ("to_a" | "sort" | "uniq", []) => Value::List(items.to_vec()),
        ("flatten", []) => Value::List(flatten(items)),
        ("compact", []) => select(&|item| *item != Value::Nil),
        ("+" | "|", [Value::List(more)]) => Value::List([items, more].concat()),
        ("-", [other @ Value::List(_)]) if is_exact => {
            select(&|item| !other.items().contains(item))
        }
        ("&", [other @ Value::List(_)]) if is_exact => select(&|item| other.items().contains(item)),
        ("include?", [item]) if is_exact => Value::Bool(items.contains(item)),
        ("first", []) => items.first()?.clone(),
        ("last", []) => items.last()?.clone(),
        ("[]", [Value::Integer(index)]) if is_exact => {
            items.get(usize::try_from(*index).ok()?)?.clone()
        }
        ("join", []) => Value::String(join(items, "")),
        ("join", [separator]) => Value::String(join(items, &separator.text())),
        _ => return None,
    })
}

fn hash_method(hash: &Hash, name: &str, arguments: &[Value]) -> Option<Value> {
    let merged = |mut base: Hash, other| {
        base.merge(other);
        Value::Hash(base)
    };
    let (keys, values) = hash.entries.iter().cloned().unzip();
    Some(match (name, arguments) {
        ("[]" | "fetch", [key]) => hash.lookup(key).unwrap_or_default(),
        ("fetch", [key, default]) => hash.lookup(key).unwrap_or_else(|| default.clone()),
        ("merge", [other]) => merged(hash.clone(), other.hash()),
        ("reverse_merge", [other]) => merged(other.hash(), hash.clone()),
        _ if hash.is_open || !arguments.iter().all(Value::is_exact) => return None,
        ("key?" | "has_key?", [key]) => Value::Bool(hash.lookup(key).is_some()),
        ("keys", []) => Value::List(keys),
        ("values", []) => Value::List(values),
        ("slice" | "except", named) => {
            let mut rest = hash.clone();
            rest.entries.retain(|(key, _)| named.contains(key) == (name == "slice"));
            Value::Hash(rest)
        }
        _ => return None,
    })
}
