//! Values, as far as they can be read without running anything.

use rigor_ruby_syntax::{Body, ConstantScope, Expr, ExprId, ExprList, HashEntry, Name, name};

use super::interface::{Arity, arity};
use super::names::HOLE;

/// Longer strings are prose or code, not names.
const MAX_TEXT_BYTES: usize = 200;
const MAX_DEPTH: u8 = 24;
/// Interpolations that would spell more names than this are read as a pattern.
const MAX_SPELLINGS: usize = 512;

/// One value, without its position.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Nil,
    Bool(bool),
    Integer(i64),
    Symbol(Name),
    String(Box<str>),
    Interpolated(Box<[Literal]>),
    List(Box<[Literal]>),
    /// A key is `None` unless it is a symbol or a string.
    Map(Box<[(Option<Name>, Literal)]>),
    /// One of these: a branch of a condition, or the variable of a loop over literals.
    Either(Box<[Literal]>),
    /// By its path as written.
    Constant(Name),
    /// With no `receiver`, it goes to `self`.
    Call {
        receiver: Option<Box<Literal>>,
        name: Name,
        has_block: bool,
    },
    /// A lambda or a proc. Only a lambda has an `arity`.
    Closure {
        arity: Option<Arity>,
        result: Box<Literal>,
    },
    Unknown,
}

/// Gives the value of a variable or a constant, where its surroundings tell.
pub(super) type Known<'a> = &'a dyn Fn(&Expr) -> Option<Literal>;

impl Literal {
    pub(super) fn read(body: &Body, id: ExprId, known: Known<'_>) -> Self {
        Self::read_to(MAX_DEPTH, body, id, known)
    }

    fn read_to(depth: u8, body: &Body, id: ExprId, known: Known<'_>) -> Self {
        let Some(depth) = depth.checked_sub(1) else { return Self::Unknown };
        let read = |id| Self::read_to(depth, body, id, known);
        let read_or_nil = |id: Option<ExprId>| id.map_or(Self::Nil, read);
        let all = |list: ExprList| body[list].iter().copied().map(read).collect();
        let closure = |block: ExprId, is_lambda: bool| match &body[block] {
            Expr::Block { params, body: result, .. } => Self::Closure {
                arity: arity(params).filter(|_| is_lambda),
                result: Box::new(read(*result)),
            },
            _ => Self::Unknown,
        };
        match &body[id] {
            Expr::Nil => Self::Nil,
            Expr::Bool(value) => Self::Bool(*value),
            Expr::Integer(Some(value)) => Self::Integer(*value),
            Expr::Symbol(name) | Expr::Def { name, .. } => Self::Symbol(*name),
            Expr::String(text) if text.len() <= MAX_TEXT_BYTES => Self::String(text.clone()),
            Expr::Interpolated { parts, .. } => Self::Interpolated(all(*parts)),
            Expr::Array(items) => Self::List(all(*items)),
            Expr::Hash { entries, .. } => {
                let key = |entry: &HashEntry| read(entry.key?).name();
                Self::Map(entries.iter().map(|entry| (key(entry), read(entry.value))).collect())
            }
            Expr::Splat(list) => match read(*list) {
                list @ Self::List(_) => list,
                _ => Self::Unknown,
            },
            Expr::Sequence(list) => read_or_nil(body[*list].last().copied()),
            Expr::If { then, otherwise, .. } => {
                Self::Either([*then, *otherwise].map(read_or_nil).into())
            }
            Expr::Block { .. } => closure(id, true),
            Expr::Call(call) => match (call.name.as_str(), call.receiver, call.block) {
                ("lambda" | "proc", None, Some(it)) => closure(it, call.name == name!("lambda")),
                ("to_sym" | "to_s" | "intern" | "freeze", Some(value), None) => read(value),
                ("index_with", Some(keys), _) | ("index_by", Some(keys), Some(_))
                    if call.name == name!("index_with")
                        || call.block.is_some_and(|it| matches!(body[it], Expr::BlockPass(_))) =>
                {
                    match read(keys) {
                        Self::List(keys) => {
                            Self::Map(keys.iter().map(|key| (key.name(), Self::Unknown)).collect())
                        }
                        _ => Self::Unknown,
                    }
                }
                ("keys", Some(map), None) if let Some(keys) = read(map).keys() => keys,
                (_, receiver, block) => Self::Call {
                    receiver: receiver
                        .filter(|&it| body[it] != Expr::SelfRef)
                        .map(read)
                        .map(Box::new),
                    name: call.name,
                    has_block: block.is_some(),
                },
            },
            expr => known(expr).or_else(|| constant_path(body, id)).unwrap_or(Self::Unknown),
        }
    }

    /// The text of a symbol or a string.
    pub fn name(&self) -> Option<Name> {
        match self {
            Self::Symbol(name) => Some(*name),
            Self::String(text) => Some(Name::new(text)),
            _ => None,
        }
    }

    /// A list as it is, and a map as the list of its keys.
    pub fn keys(&self) -> Option<Self> {
        match self {
            Self::List(_) => Some(self.clone()),
            Self::Map(entries) => {
                let keys = entries.iter().map(|entry| entry.0.map_or(Self::Unknown, Self::Symbol));
                Some(Self::List(keys.collect()))
            }
            _ => None,
        }
    }

    /// Every text that it or its items may spell, with a [`HOLE`] for what cannot be read.
    pub fn texts(&self) -> Vec<String> {
        match self {
            Self::Symbol(name) => vec![name.to_string()],
            Self::String(text) => vec![text.to_string()],
            Self::List(items) | Self::Either(items) => items.iter().flat_map(Self::texts).collect(),
            Self::Interpolated(parts) => concatenations(parts.iter().map(Self::texts)),
            _ => vec![HOLE.into()],
        }
    }

    /// Adds each symbol, string and key that it holds.
    pub(crate) fn collect_words<'a>(&'a self, words: &mut Vec<&'a str>) {
        match self {
            Self::Symbol(name) => words.push(name.as_str()),
            Self::String(text) => words.push(text),
            Self::List(items) | Self::Either(items) => {
                items.iter().for_each(|item| item.collect_words(words));
            }
            Self::Map(entries) => {
                for (key, value) in entries {
                    words.extend(key.map(Name::as_str));
                    value.collect_words(words);
                }
            }
            _ => {}
        }
    }
}

/// Each way to join one text of each part.
pub(super) fn concatenations(parts: impl Iterator<Item = Vec<String>>) -> Vec<String> {
    parts.fold(vec![String::new()], |starts, mut ends| {
        if starts.len() * ends.len() > MAX_SPELLINGS {
            ends = vec![HOLE.into()];
        }
        starts
            .iter()
            .flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")))
            .collect()
    })
}

fn constant_path(body: &Body, mut id: ExprId) -> Option<Literal> {
    let mut segments = Vec::new();
    loop {
        let Expr::Constant { scope, name } = body[id] else { return None };
        segments.push(name.as_str());
        match scope {
            ConstantScope::Within(outer) => id = outer,
            ConstantScope::Root => break segments.push(""),
            ConstantScope::Lexical => break,
        }
    }
    segments.reverse();
    Some(Literal::Constant(Name::new(&segments.join("::"))))
}
