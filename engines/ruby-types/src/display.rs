//! Types as text: our own notation, and valid RBS.

use std::fmt::{self, Write};

use rigor_ruby_syntax::Name;

use crate::table::{Data, Type};

/// How much a type says, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Bot,
    Constant,
    Refined,
    Shaped,
    Nominal,
    DynamicSpecific,
    DynamicTop,
    Top,
}

impl Type {
    /// What people are shown: what is known of the project's own calls.
    fn shown(self) -> Self {
        if self == Self::UNSEEN {
            return Self::DYNAMIC;
        }
        self.map(|member| match member {
            Self::UNSEEN => Self::BOT,
            Self::YIELDED => Self::DYNAMIC,
            Self::EXCUSED_NIL => Self::NIL,
            _ => member.with_frozen(false),
        })
    }

    /// A union counts as its worst member.
    pub fn tier(self) -> Tier {
        let shown = self.shown();
        let tiers = shown.members().map(|member| match member.data() {
            Data::Dynamic if member == shown => Tier::DynamicTop,
            Data::Dynamic => Tier::DynamicSpecific,
            Data::Top => Tier::Top,
            Data::IntegerRange { .. } | Data::NonEmptyString => Tier::Refined,
            Data::Tuple { .. } | Data::Shape { .. } => Tier::Shaped,
            _ if member.is_literal() => Tier::Constant,
            _ => Tier::Nominal,
        });
        tiers.max().unwrap_or(Tier::Bot)
    }

    /// The narrowest RBS type that holds every value of this one.
    pub fn erased(self) -> String {
        self.rbs(&|class| class.to_string(), &|_| 0)
    }

    /// The same, with the caller's spelling of class names and count of their type parameters.
    pub fn rbs(self, spell: &dyn Fn(Name) -> String, arity: &dyn Fn(Name) -> usize) -> String {
        let shown = self.shown();
        if shown.contains(Self::DYNAMIC) {
            return "untyped".into();
        }
        let present = shown.without_nil();
        let mut parts: Vec<String> = Vec::new();
        for member in present.members() {
            let part = match member {
                Self::TRUE | Self::FALSE
                    if present.contains(Self::TRUE) && present.contains(Self::FALSE) =>
                {
                    "bool".into()
                }
                _ => member.member_rbs(spell, arity),
            };
            if !parts.contains(&part) {
                parts.push(part);
            }
        }
        match (parts.as_slice(), present == shown) {
            ([], true) => "bot".into(),
            ([], false) => "nil".into(),
            (_, true) => parts.join(" | "),
            // `:a?` would read as one symbol.
            ([only], false) if !only.starts_with(':') => format!("{only}?"),
            (_, false) => format!("({})?", parts.join(" | ")),
        }
    }

    fn member_rbs(self, spell: &dyn Fn(Name) -> String, arity: &dyn Fn(Name) -> usize) -> String {
        let part = |ty: Self| ty.or_dynamic().rbs(spell, arity);
        let list =
            |types: &mut dyn Iterator<Item = Self>| types.map(part).collect::<Vec<_>>().join(", ");
        match self.data() {
            Data::Integer(_) | Data::True | Data::False | Data::Top => self.to_string(),
            Data::String { text, .. } | Data::Symbol(text) if is_plain(text.as_str()) => {
                self.to_string()
            }
            Data::Tuple { items, .. } => format!("[{}]", list(&mut items.iter().copied())),
            Data::Shape { entries, .. }
                if !entries.is_empty() && entries.iter().all(|entry| label(entry.0).is_some()) =>
            {
                let field = |&(key, value): &(Self, Self)| {
                    format!("{}: {}", label(key).unwrap_or(""), part(value))
                };
                format!("{{ {} }}", entries.iter().map(field).collect::<Vec<_>>().join(", "))
            }
            Data::Shape { .. } => self.unshaped().member_rbs(spell, arity),
            Data::Singleton { class, .. } if is_constant(*class) => {
                format!("singleton({})", spell(*class))
            }
            Data::Instance { class, args, .. } if is_constant(*class) => {
                match args.len().max(arity(*class)) {
                    0 => spell(*class),
                    count => format!(
                        "{}[{}]",
                        spell(*class),
                        list(&mut (0..count).map(|at| self.argument(at)))
                    ),
                }
            }
            _ => self
                .class()
                .filter(|class| is_constant(*class))
                .map_or_else(|| "untyped".into(), spell),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = self.shown();
        match shown.data() {
            Data::Union(_) if shown.contains(Self::DYNAMIC) => {
                write!(f, "Dynamic[{}]", shown.known())
            }
            Data::Union(members) => {
                let bool = members.contains(&Self::TRUE) && members.contains(&Self::FALSE);
                let members = members.iter().filter(|&&member| !(bool && member == Self::FALSE));
                separated(f, " | ", members, |f, &member| match member {
                    Self::TRUE if bool => f.write_str("bool"),
                    _ => member.fmt(f),
                })
            }
            Data::Integer(value) => value.fmt(f),
            Data::IntegerRange { min, max } => {
                let end =
                    |end: &Option<i64>| end.map(|value| value.to_string()).unwrap_or_default();
                write!(f, "Integer[{}..{}]", end(min), end(max))
            }
            Data::Float(bits) => write!(f, "{:?}", f64::from_bits(*bits)),
            Data::String { text, .. } => quoted(f, text.as_str()),
            Data::NonEmptyString => f.write_str("non-empty-string"),
            Data::Symbol(name) if is_bare_symbol(name.as_str()) => write!(f, ":{name}"),
            Data::Symbol(name) => f.write_char(':').and_then(|()| quoted(f, name.as_str())),
            Data::Tuple { items, .. } => bracketed(f, items.iter().copied()),
            Data::Shape { entries, .. } if entries.is_empty() => f.write_str("{}"),
            Data::Shape { entries, .. } => {
                f.write_str("{ ")?;
                separated(f, ", ", entries, |f, (key, value)| match label(*key) {
                    Some(label) => write!(f, "{label}: {value}"),
                    None => write!(f, "{key} => {value}"),
                })?;
                f.write_str(" }")
            }
            Data::Instance { class, args, .. } if args.is_empty() => {
                f.write_str(display_name(*class))
            }
            Data::Instance { class, args, .. } => {
                class.fmt(f)?;
                bracketed(f, args.iter().map(|arg| arg.or_dynamic()))
            }
            Data::Singleton { class, .. } => {
                write!(f, "singleton({class})")
            }
            Data::Proc { .. } => f.write_str("Proc"),
            Data::Variable(name) => name.fmt(f),
            Data::Interface(methods) => {
                separated(f, " & ", methods, |f, name| write!(f, "#{name}"))
            }
            Data::True => f.write_str("true"),
            Data::False => f.write_str("false"),
            Data::Nil | Data::ExcusedNil => f.write_str("nil"),
            Data::Top => f.write_str("top"),
            Data::Dynamic | Data::Unseen | Data::Yielded => f.write_str("Dynamic[top]"),
            Data::Bot => f.write_str("bot"),
        }
    }
}

/// `main` and `ENV` have classes of their own only so that we can hang their methods somewhere.
fn display_name(class: Name) -> &'static str {
    match class.as_str() {
        "main" | "ENVClass" => "Object",
        other => other,
    }
}

/// Whether Ruby code could name the class.
fn is_constant(class: Name) -> bool {
    display_name(class) == class.as_str() && !class.as_str().contains('<')
}

fn separated<T>(
    f: &mut fmt::Formatter<'_>,
    separator: &str,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut fmt::Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    for (position, item) in items.into_iter().enumerate() {
        if position > 0 {
            f.write_str(separator)?;
        }
        write(f, item)?;
    }
    Ok(())
}

fn bracketed(f: &mut fmt::Formatter<'_>, types: impl Iterator<Item = Type>) -> fmt::Result {
    f.write_char('[')?;
    separated(f, ", ", types, |f, ty| write!(f, "{ty}"))?;
    f.write_char(']')
}

fn quoted(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('"')?;
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => write!(f, "{}", character.escape_default())?,
            _ if character.is_control() => write!(f, "\\u{:04X}", u32::from(character))?,
            _ => f.write_char(character)?,
        }
    }
    f.write_char('"')
}

/// Whether the text needs no escape and means the same to Ruby and to RBS.
fn is_plain(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii() && !c.is_control() && !matches!(c, '"' | '\\' | '#'))
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn is_bare_symbol(text: &str) -> bool {
    is_identifier(
        text.trim_start_matches('@')
            .strip_suffix(['?', '!', '='])
            .unwrap_or(text.trim_start_matches('@')),
    ) || matches!(
        text,
        "+" | "-" | "*" | "/" | "%" | "<" | ">" | "<=" | ">=" | "==" | "<<" | "[]" | "[]=" | "<=>"
    )
}

/// A key that can be written `key:`.
fn label(key: Type) -> Option<&'static str> {
    match key.data() {
        Data::Symbol(name) if is_identifier(name.as_str()) => Some(name.as_str()),
        _ => None,
    }
}
