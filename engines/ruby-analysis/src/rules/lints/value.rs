//! Values that are written out.

use rigor_ruby_syntax::{Expr, Name, TextKind, name};

/// One value, equal to another if Ruby's `eql?` says so.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Value<'a> {
    Nil,
    Bool(bool),
    Integer(i64),
    /// By its bits.
    Float(u64),
    String(&'a str),
    Symbol(Name),
}

impl<'a> Value<'a> {
    pub(super) fn of(expr: &'a Expr) -> Option<Self> {
        Some(match expr {
            Expr::Nil => Self::Nil,
            Expr::Bool(value) => Self::Bool(*value),
            Expr::Integer(value) => Self::Integer((*value)?),
            Expr::Float(value) => Self::Float(value.to_bits()),
            // Different invalid bytes all read as the same character.
            Expr::String(text) if !text.contains(char::REPLACEMENT_CHARACTER) => Self::String(text),
            Expr::Symbol(name) if !name.as_str().contains(char::REPLACEMENT_CHARACTER) => {
                Self::Symbol(*name)
            }
            _ => return None,
        })
    }

    pub(super) fn is_truthy(self) -> bool {
        !matches!(self, Self::Nil | Self::Bool(false))
    }
}

/// The class of a literal of any kind, whatever it holds.
pub(super) fn class_of(expr: &Expr) -> Option<Name> {
    Some(match expr {
        Expr::Nil => name!("NilClass"),
        Expr::Bool(true) => name!("TrueClass"),
        Expr::Bool(false) => name!("FalseClass"),
        Expr::Integer(_) => name!("Integer"),
        Expr::Float(_) => name!("Float"),
        Expr::String(_) | Expr::Interpolated { kind: TextKind::String, .. } => name!("String"),
        Expr::Symbol(_) | Expr::Interpolated { kind: TextKind::Symbol, .. } => name!("Symbol"),
        Expr::Regexp(_) | Expr::Interpolated { kind: TextKind::Regexp, .. } => name!("Regexp"),
        Expr::Array(_) => name!("Array"),
        Expr::Hash { .. } => name!("Hash"),
        Expr::Range { .. } => name!("Range"),
        _ => return None,
    })
}
