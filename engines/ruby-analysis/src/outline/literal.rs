//! The arguments of a call, as far as they can be read without running anything.

use rigor_ruby_syntax::{Body, Expr, ExprId, Name};

/// Longer strings are prose or code, not names.
const MAX_TEXT_BYTES: usize = 200;

/// One value, without its position.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Literal {
    /// A symbol or a string.
    Text(Box<str>),
    List(Box<[Literal]>),
    /// A key is `None` unless it is a symbol or a string.
    Map(Box<[(Option<Name>, Literal)]>),
    Unknown,
}

impl Literal {
    pub(crate) fn read(body: &Body, id: ExprId) -> Self {
        match &body[id] {
            Expr::Symbol(name) | Expr::Def { name, .. } => Self::Text(name.as_str().into()),
            Expr::String(text) if text.len() <= MAX_TEXT_BYTES => Self::Text(text.clone()),
            Expr::Array(items) => {
                Self::List(body[*items].iter().map(|&item| Self::read(body, item)).collect())
            }
            Expr::Hash { entries, .. } => {
                let key = |id| match Self::read(body, id) {
                    Self::Text(text) => Some(Name::new(&text)),
                    _ => None,
                };
                let pairs =
                    entries.iter().map(|it| (it.key.and_then(key), Self::read(body, it.value)));
                Self::Map(pairs.collect())
            }
            _ => Self::Unknown,
        }
    }

    /// Adds each symbol, string and key that it holds.
    pub(crate) fn collect_words<'a>(&'a self, words: &mut Vec<&'a str>) {
        match self {
            Self::Text(text) => words.push(text),
            Self::List(items) => items.iter().for_each(|item| item.collect_words(words)),
            Self::Map(entries) => {
                for (key, value) in entries {
                    words.extend(key.map(Name::as_str));
                    value.collect_words(words);
                }
            }
            Self::Unknown => {}
        }
    }
}
