//! Active Record's names for SQL's types.

use sqlparser::tokenizer::Token;

use crate::statements::Reader;
use crate::{Column, Dialect};

/// No type is longer, apart from the values of a MySQL enum, which do not matter.
const MAX_TYPE_TOKENS: usize = 24;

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
        let mut parser = self.dialect.parser(&tokens[..tokens.len().min(MAX_TYPE_TOKENS)]);
        // Of a type that the parser does not know, the first word may still tell enough.
        let parsed = parser.parse_data_type().map(|it| it.to_string()).ok();
        let written = parsed.or_else(|| self.dialect.first_name(tokens)).unwrap_or_default();
        let (base, arguments) = split_arguments(written.split('[').next().unwrap_or_default());
        let base = base.rsplit('.').next().unwrap_or_default().trim_matches('"');
        let is_array = written.ends_with(']');
        if let Some(like) = self.own_types.get(base) {
            return Column { name, is_array: is_array || like.is_array, ..like.clone() };
        }
        let rails_type = rails_type(self.dialect, &base.to_ascii_lowercase(), arguments);
        let has_no_scale = arguments.split_once(',').is_none_or(|(_, scale)| scale.trim() == "0");
        let is_whole_decimal =
            rails_type == Some("decimal") && !arguments.is_empty() && has_no_scale;
        Column { name, rails_type, is_whole_decimal, is_array, is_nullable: true }
    }
}

/// `time(6) with time zone` to `time with time zone` and `6`.
fn split_arguments(written: &str) -> (String, &str) {
    let (head, rest) = written.split_once('(').unwrap_or((written, ""));
    let (arguments, tail) = rest.rsplit_once(')').unwrap_or_default();
    (format!("{head}{tail}"), arguments)
}

fn rails_type(dialect: Dialect, name: &str, arguments: &str) -> Option<&'static str> {
    let first_word = name.split(' ').next()?;
    let find = |table: Names, fits: &dyn Fn(&str) -> bool| {
        Some(table.iter().find(|(_, names)| names.iter().any(|it| fits(it)))?.0)
    };
    match (dialect, first_word) {
        (Dialect::PostgreSql, _) => find(POSTGRESQL, &|it| it == name)
            .or_else(|| POSTGRESQL_OWN.iter().copied().find(|it| *it == first_word)),
        (Dialect::MySql, "tinyint") if arguments == "1" => Some("boolean"),
        (Dialect::MySql, "enum" | "set") => Some("string"),
        (Dialect::MySql, "year") => Some("integer"),
        (Dialect::MySql, "bit") => Some("binary"),
        (Dialect::MySql, "point" | "multipoint") => None,
        _ => find(BY_PART, &|part| name.contains(part)),
    }
}
