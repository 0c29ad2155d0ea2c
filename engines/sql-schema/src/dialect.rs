//! The databases whose dumps are read.

use sqlparser::ast::Ident;
use sqlparser::dialect::{MySqlDialect, PostgreSqlDialect, SQLiteDialect};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

/// The database that wrote a dump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialect {
    /// From `pg_dump`.
    PostgreSql,
    /// From `mysqldump`, MariaDB's included.
    MySql,
    /// From `sqlite3`.
    Sqlite,
}

impl Dialect {
    /// Tells by what each tool always writes.
    pub fn of(sql: &str) -> Self {
        if sql.contains("search_path") || sql.contains("CREATE TABLE public.") {
            Self::PostgreSql
        } else if sql.contains(") ENGINE=") || sql.contains("/*!") {
            Self::MySql
        } else {
            Self::Sqlite
        }
    }

    pub(crate) fn grammar(self) -> &'static dyn sqlparser::dialect::Dialect {
        match self {
            Self::PostgreSql => &PostgreSqlDialect {},
            Self::MySql => &MySqlDialect {},
            Self::Sqlite => &SQLiteDialect {},
        }
    }

    pub(crate) fn parser(self, tokens: &[Token]) -> Parser<'static> {
        Parser::new(self.grammar()).with_tokens(tokens.to_vec())
    }

    /// The name that the database gives an identifier.
    pub(crate) fn name(self, identifier: Ident) -> String {
        match (self, identifier.quote_style) {
            (Self::PostgreSql, None) => identifier.value.to_ascii_lowercase(),
            _ => identifier.value,
        }
    }

    /// The name that the tokens start with.
    pub(crate) fn first_name(self, tokens: &[Token]) -> Option<String> {
        Some(self.name(self.parser(tokens.get(..1)?).parse_identifier().ok()?))
    }

    /// A name that may have a namespace, and the tokens after it.
    pub(crate) fn qualified_name(self, tokens: &[Token]) -> Option<(QualifiedName, &[Token])> {
        let first = self.first_name(tokens)?;
        Some(match &tokens[1..] {
            [Token::Period, rest @ ..] => ((Some(first), self.first_name(rest)?), &rest[1..]),
            rest => ((None, first), rest),
        })
    }
}

/// A namespace, if one is written, and a name.
pub(crate) type QualifiedName = (Option<String>, String);
