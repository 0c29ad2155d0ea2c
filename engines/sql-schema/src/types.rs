//! Active Record's names for SQL's types.

use crate::statements::Reader;
use crate::tokens::{Token, is_any, items, parenthesized};
use crate::{Column, Dialect};

/// The words that may follow the first in the name of a type.
const LATER_WORDS: &[&str] = &["PRECISION", "TIME", "VARYING", "WITH", "WITHOUT", "ZONE"];

/// Active Record's name, and the database's names without their arguments.
type Names = &'static [(&'static str, &'static [&'static str])];

const POSTGRESQL: Names = &[
    ("binary", &["bytea"]),
    ("bit_varying", &["bit varying", "varbit"]),
    ("boolean", &["bool", "boolean"]),
    ("datetime", &["timestamp", "timestamp without time zone"]),
    ("decimal", &["decimal", "numeric"]),
    ("float", &["double precision", "float", "float4", "float8", "real"]),
    ("integer", &["bigint", "int", "int2", "int4", "int8", "integer", "smallint"]),
    ("integer", &["bigserial", "serial", "smallserial"]),
    ("string", &["bpchar", "char", "character", "character varying", "name", "varchar"]),
    ("time", &["time", "time without time zone"]),
    ("timestamptz", &["timestamp with time zone", "timestamptz"]),
];

/// The types that Active Record calls what PostgreSQL does.
#[rustfmt::skip]
const POSTGRESQL_OWN: &[&str] = &[
    "bit", "box", "cidr", "circle", "citext", "date", "daterange", "hstore", "inet", "int4range",
    "int8range", "interval", "json", "jsonb", "line", "lseg", "ltree", "macaddr", "money",
    "numrange", "oid", "path", "point", "polygon", "text", "tsrange", "tstzrange", "tsvector",
    "uuid", "xml",
];

/// The other databases' types are told by a part of their names. The first that fits wins.
const BY_PART: Names = &[
    ("decimal", &["decimal", "numeric", "number"]),
    ("json", &["json"]),
    ("float", &["double", "float"]),
    ("datetime", &["datetime", "timestamp"]),
    ("text", &["clob", "text"]),
    ("binary", &["binary", "blob"]),
    ("integer", &["int"]),
    ("time", &["time"]),
    ("date", &["date"]),
    ("string", &["char"]),
    ("boolean", &["boolean"]),
];

impl Reader {
    /// A nullable column of the type that the tokens start with.
    pub(crate) fn typed_column(&self, name: String, tokens: &[Token]) -> Column {
        let WrittenType { base, arguments, is_array } =
            WrittenType::read(self.dialect, tokens).unwrap_or_default();
        if let Some(like) = self.own_types.get(&base) {
            return Column { name, is_array: is_array || like.is_array, ..like.clone() };
        }
        let rails_type = rails_type(self.dialect, &base.to_ascii_lowercase(), &arguments);
        let is_whole_decimal =
            rails_type == Some("decimal") && matches!(*arguments, [_] | [_, "0"]);
        Column { name, rails_type, is_whole_decimal, is_array, is_nullable: true }
    }
}

/// A type such as `time(6) with time zone[]`.
#[derive(Default)]
struct WrittenType<'a> {
    /// Its words, without a namespace.
    base: String,
    /// The numbers or words in its parentheses.
    arguments: Vec<&'a str>,
    is_array: bool,
}

impl<'a> WrittenType<'a> {
    fn read(dialect: Dialect, tokens: &'a [Token<'a>]) -> Option<Self> {
        let ((_, base), mut rest) = dialect.qualified_name(tokens)?;
        let mut written = Self { base, ..Self::default() };
        loop {
            if let Some((inside, after)) = parenthesized(rest) {
                let words = items(inside).filter_map(|item| match item {
                    [Token::Word(word)] => Some(*word),
                    _ => None,
                });
                (written.arguments, rest) = (words.collect(), after);
            } else if let [next @ Token::Word(word), after @ ..] = rest
                && is_any(next, LATER_WORDS)
            {
                written.base.extend([" ", word]);
                rest = after;
            } else {
                written.is_array = rest
                    .first()
                    .is_some_and(|it| *it == Token::Mark('[') || is_any(it, &["ARRAY"]));
                return Some(written);
            }
        }
    }
}

fn rails_type(dialect: Dialect, name: &str, arguments: &[&str]) -> Option<&'static str> {
    let first_word = name.split(' ').next()?;
    let find = |table: Names, fits: &dyn Fn(&str) -> bool| {
        Some(table.iter().find(|(_, names)| names.iter().any(|it| fits(it)))?.0)
    };
    match (dialect, first_word) {
        (Dialect::PostgreSql, _) => find(POSTGRESQL, &|it| it == name)
            .or_else(|| POSTGRESQL_OWN.iter().copied().find(|it| *it == first_word)),
        (Dialect::MySql, "tinyint") if arguments == ["1"] => Some("boolean"),
        (Dialect::MySql, "enum" | "set") => Some("string"),
        (Dialect::MySql, "year") => Some("integer"),
        (Dialect::MySql, "bit") => Some("binary"),
        (Dialect::MySql, "point" | "multipoint") => None,
        _ => find(BY_PART, &|part| name.contains(part)),
    }
}
