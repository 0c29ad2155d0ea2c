//! Prints types and method types as RBS, on one line.

use std::fmt::{self, Display, Formatter, Write};

use crate::{
    Block, Field, Function, Literal, Named, Overload, Param, Params, Proc, Type, TypeParam,
    Variance,
};

pub(crate) const ANNOTATION_DELIMITERS: [(char, char); 5] =
    [('{', '}'), ('(', ')'), ('[', ']'), ('<', '>'), ('|', '|')];

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Class(named) | Self::Interface(named) | Self::Alias(named) => named.fmt(f),
            Self::Singleton(Named { name, args }) => {
                write!(f, "singleton({name}){}", bracketed(args))
            }
            Self::Variable(name) => f.write_str(name),
            Self::Literal(literal) => literal.fmt(f),
            Self::Union(parts) if parts.is_empty() => f.write_str("bot"),
            Self::Union(parts) => join(f, " | ", parts.iter().map(operand)),
            Self::Intersection(parts) if parts.is_empty() => f.write_str("top"),
            Self::Intersection(parts) => join(f, " & ", parts.iter().map(operand)),
            Self::Optional(ty) => match **ty {
                // `:a?` is another symbol, and `A??` is no type.
                Self::Literal(Literal::Symbol(_)) | Self::Optional(_) => write!(f, "({ty})?"),
                _ => write!(f, "{}?", operand(ty)),
            },
            Self::Tuple(items) if items.is_empty() => f.write_str("[]"),
            Self::Tuple(items) => bracketed(items).fmt(f),
            Self::Record(fields) if fields.is_empty() => f.write_str("{}"),
            Self::Record(fields) => {
                f.write_str("{ ")?;
                join(f, ", ", fields.iter().map(record_field))?;
                f.write_str(" }")
            }
            Self::Proc(proc) => {
                let Proc { function, self_type, block } = &**proc;
                f.write_char('^')?;
                callable(f, function, self_type.as_ref(), block.as_ref())
            }
            Self::SelfType => f.write_str("self"),
            Self::InstanceType => f.write_str("instance"),
            Self::ClassType => f.write_str("class"),
            Self::Bool => f.write_str("bool"),
            Self::Nil => f.write_str("nil"),
            Self::Untyped => f.write_str("untyped"),
            Self::Void => f.write_str("void"),
            Self::Top => f.write_str("top"),
            Self::Bot => f.write_str("bot"),
        }
    }
}

impl Display for Overload {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for text in &self.annotations {
            // RBS has no escapes here, so it cannot carry a text that holds all five closers.
            if let Some((open, close)) =
                ANNOTATION_DELIMITERS.into_iter().find(|(_, close)| !text.contains(*close))
            {
                write!(f, "%a{open}{text}{close} ")?;
            }
        }
        if !self.type_params.is_empty() {
            write!(f, "{} ", bracketed(&self.type_params))?;
        }
        callable(f, &self.function, None, self.block.as_ref())
    }
}

impl Display for Named {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, bracketed(&self.args))
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => write!(f, "{value}"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::String(text) => quoted(f, text),
            Self::Symbol(name) if is_label(name) => write!(f, ":{name}"),
            Self::Symbol(name) => {
                f.write_char(':')?;
                quoted(f, name)
            }
        }
    }
}

impl Display for TypeParam {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let unchecked = if self.unchecked { "unchecked " } else { "" };
        let variance = match self.variance {
            Variance::Invariant => "",
            Variance::Covariant => "out ",
            Variance::Contravariant => "in ",
        };
        write!(f, "{unchecked}{variance}{}", self.name)?;
        let clauses = [('<', &self.upper_bound), ('>', &self.lower_bound), ('=', &self.default)];
        for (sign, ty) in clauses {
            if let Some(ty) = ty {
                write!(f, " {sign} {ty}")?;
            }
        }
        Ok(())
    }
}

fn callable(
    f: &mut Formatter<'_>,
    function: &Function,
    self_type: Option<&Type>,
    block: Option<&Block>,
) -> fmt::Result {
    match &function.params {
        Some(params) => parameters(f, params)?,
        // RBS allows no block after `(?)`.
        None if block.is_some() => f.write_str("(*untyped, **untyped)")?,
        None => f.write_str("(?)")?,
    }
    if let Some(ty) = self_type {
        write!(f, " [self: {ty}]")?;
    }
    if let Some(block) = block {
        write!(f, " {}{{ ", optional_mark(block.required))?;
        callable(f, &block.function, block.self_type.as_ref(), None)?;
        f.write_str(" }")?;
    }
    write!(f, " -> {}", operand(&function.returns))
}

fn parameters(f: &mut Formatter<'_>, params: &Params) -> fmt::Result {
    let marked = |mark: &str, Param { ty, name }: &Param| match name {
        Some(name) if is_identifier(name) => format!("{mark}{ty} {name}"),
        Some(name) => format!("{mark}{ty} `{name}`"),
        None => format!("{mark}{ty}"),
    };
    let keyword = |Field { key, ty, required }: &Field| {
        let quote = if is_label(key) { "" } else { "`" };
        format!("{}{quote}{key}{quote}: {ty}", optional_mark(*required))
    };
    let all = (params.required.iter().map(|param| marked("", param)))
        .chain(params.optional.iter().map(|param| marked("?", param)))
        .chain(params.rest.iter().map(|param| marked("*", param)))
        .chain(params.trailing.iter().map(|param| marked("", param)))
        .chain(params.keywords.iter().map(keyword))
        .chain(params.rest_keywords.iter().map(|param| marked("**", param)));
    f.write_char('(')?;
    join(f, ", ", all)?;
    f.write_char(')')
}

fn record_field(Field { key, ty, required }: &Field<Literal>) -> impl Display {
    let mark = optional_mark(*required);
    fmt::from_fn(move |f| match key {
        Literal::Symbol(name) if is_identifier(name) => write!(f, "{mark}{name}: {ty}"),
        _ => write!(f, "{mark}{key} => {ty}"),
    })
}

/// A type, in parentheses where an operator beside it could split it.
fn operand(ty: &Type) -> impl Display {
    fmt::from_fn(move |f| match ty {
        Type::Union(_) | Type::Intersection(_) | Type::Proc(_) => write!(f, "({ty})"),
        _ => ty.fmt(f),
    })
}

/// `[a, b]`, or nothing for no items.
fn bracketed(items: &[impl Display]) -> impl Display {
    fmt::from_fn(move |f| {
        if items.is_empty() {
            return Ok(());
        }
        f.write_char('[')?;
        join(f, ", ", items.iter())?;
        f.write_char(']')
    })
}

fn join(
    f: &mut Formatter<'_>,
    separator: &str,
    items: impl Iterator<Item = impl Display>,
) -> fmt::Result {
    for (index, item) in items.enumerate() {
        write!(f, "{}{item}", if index == 0 { "" } else { separator })?;
    }
    Ok(())
}

fn quoted(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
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

fn optional_mark(required: bool) -> &'static str {
    if required { "" } else { "?" }
}

fn is_label(name: &str) -> bool {
    is_identifier(name.strip_suffix(['?', '!']).unwrap_or(name))
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
