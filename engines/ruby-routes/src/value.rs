//! What an expression in a routes file is known to be.

use std::slice;

use rigor_ruby_syntax::ExprId;

use crate::pattern::HOLE;

/// The most bytes and items that a value may hold, so that no loop can exhaust memory.
const MAX_SIZE: usize = 16 * 1024;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Value {
    #[default]
    Nil,
    Bool(bool),
    Integer(i64),
    /// It may have a [`HOLE`] for each unknown part, as may a symbol.
    String(String),
    Symbol(String),
    Regexp,
    List(Vec<Value>),
    Hash(Hash),
    /// A constant that no given file assigns, as written.
    Constant(String),
    Block(Closure),
    /// The object that takes `get` and `resources`, with the options that `with_options` adds.
    Mapper(Hash),
    /// The list of the files that fit this path.
    Glob(String),
    /// What the file at this path holds.
    Contents(String),
    Unknown,
}

/// A block, and the frame whose variables it sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Closure {
    pub(crate) frame: usize,
    pub(crate) block: ExprId,
}

impl Value {
    /// Ruby's `to_s`.
    pub(crate) fn text(&self) -> String {
        match self {
            Self::Nil => String::new(),
            Self::Bool(value) => value.to_string(),
            Self::Integer(value) => value.to_string(),
            Self::String(text) | Self::Symbol(text) => text.clone(),
            _ => HOLE.into(),
        }
    }

    /// The text of an option, unless it is `nil` or `false`.
    pub(crate) fn given_text(&self) -> Option<String> {
        self.may_be_true().then(|| self.text())
    }

    pub(crate) fn truth(&self) -> Option<bool> {
        match self {
            Self::Nil | Self::Bool(false) => Some(false),
            Self::Unknown | Self::Constant(_) => None,
            _ => Some(true),
        }
    }

    pub(crate) fn may_be_true(&self) -> bool {
        self.truth() != Some(false)
    }

    pub(crate) fn or(self, other: &Self) -> Self {
        if self == Self::Nil { other.clone() } else { self }
    }

    /// Whether it can be compared with another.
    pub(crate) fn is_exact(&self) -> bool {
        match self {
            Self::Nil | Self::Bool(_) | Self::Integer(_) => true,
            Self::String(text) | Self::Symbol(text) => !text.contains(HOLE),
            Self::List(items) => items.iter().all(Self::is_exact),
            _ => false,
        }
    }

    /// Ruby's `Array(value)`.
    pub(crate) fn items(&self) -> &[Self] {
        match self {
            Self::Nil => &[],
            Self::List(items) => items,
            single => slice::from_ref(single),
        }
    }

    pub(crate) fn hash(&self) -> Hash {
        match self {
            Self::Hash(hash) => hash.clone(),
            other => Hash { entries: Vec::new(), is_open: other.may_be_true() },
        }
    }

    /// The value, or an unknown one if it is too large.
    pub(crate) fn bounded(self) -> Self {
        if self.size() <= MAX_SIZE { self } else { Self::Unknown }
    }

    fn size(&self) -> usize {
        // Each level weighs enough to keep the nesting within the stack.
        8 + match self {
            Self::String(text) | Self::Symbol(text) | Self::Glob(text) => text.len(),
            Self::List(items) => items.iter().map(Self::size).sum(),
            Self::Hash(hash) | Self::Mapper(hash) => {
                hash.entries.iter().map(|(key, value)| key.size() + value.size()).sum()
            }
            _ => 0,
        }
    }
}

/// Ruby's `flatten`.
pub(crate) fn flatten(values: &[Value]) -> Vec<Value> {
    let flat = |value: &Value| match value {
        Value::List(items) => flatten(items),
        other => vec![other.clone()],
    };
    values.iter().flat_map(flat).collect()
}

/// The texts of the values, with a separator between them.
pub(crate) fn join(values: &[Value], separator: &str) -> String {
    flatten(values).iter().map(Value::text).collect::<Vec<_>>().join(separator)
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Hash {
    pub(crate) entries: Vec<(Value, Value)>,
    /// Whether it may have further entries.
    pub(crate) is_open: bool,
}

impl Hash {
    pub(crate) fn lookup(&self, key: &Value) -> Option<Value> {
        let found = self.entries.iter().find(|(it, _)| it == key).map(|(_, value)| value.clone());
        found.or((self.is_open || !key.is_exact()).then_some(Value::Unknown))
    }

    /// The value under a symbol, or `nil`.
    pub(crate) fn get(&self, key: &str) -> Value {
        self.lookup(&Value::Symbol(key.into())).unwrap_or_default()
    }

    /// Removes the entry under a symbol.
    pub(crate) fn take(&mut self, key: &str) -> Option<Value> {
        let key = Value::Symbol(key.into());
        let value = self.lookup(&key);
        self.entries.retain(|(it, _)| *it != key);
        value
    }

    /// Removes an option, and gives its text unless it is `nil` or `false`.
    pub(crate) fn take_text(&mut self, key: &str) -> Option<String> {
        self.take(key)?.given_text()
    }

    pub(crate) fn insert(&mut self, key: Value, value: Value) {
        match self.entries.iter_mut().find(|(it, _)| *it == key) {
            Some(entry) => entry.1 = value,
            None => self.entries.push((key, value)),
        }
    }

    pub(crate) fn set(&mut self, key: &str, value: Value) {
        self.insert(Value::Symbol(key.into()), value);
    }

    pub(crate) fn set_if_absent(&mut self, key: &str, value: Value) {
        let value = self.take(key).unwrap_or(value);
        self.set(key, value);
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.is_open |= other.is_open;
        other.entries.into_iter().for_each(|(key, value)| self.insert(key, value));
    }
}

/// What a method is called with.
#[derive(Clone, Default)]
pub(crate) struct Arguments {
    pub(crate) values: Vec<Value>,
    /// `nil` if there is none.
    pub(crate) block: Value,
}

impl Arguments {
    /// Removes the options at the end. After a first argument, an unknown one is taken for them.
    pub(crate) fn take_options(&mut self) -> Hash {
        match self.values[..] {
            [.., Value::Hash(_)] | [_, .., Value::Unknown | Value::Constant(_)] => {
                self.values.pop().unwrap_or_default().hash()
            }
            _ => Hash::default(),
        }
    }

    /// Whether the method is handed the means to draw routes.
    pub(crate) fn has_mapper(&self) -> bool {
        self.values.iter().any(|value| matches!(value, Value::Mapper(_)))
    }

    pub(crate) fn first(&self) -> Value {
        self.values.first().cloned().unwrap_or_default()
    }
}
