//! The databases whose dumps are read.

use crate::tokens::Token;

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

    /// The name that the tokens start with, as the database spells it.
    pub(crate) fn first_name(self, tokens: &[Token]) -> Option<String> {
        match tokens.first()? {
            Token::Word(word) if self == Self::PostgreSql => Some(word.to_ascii_lowercase()),
            Token::Word(word) => Some((*word).to_owned()),
            Token::Quoted(name) => Some(name.clone()),
            Token::Mark(_) => None,
        }
    }

    /// A name that may have a namespace, and the tokens after it.
    pub(crate) fn qualified_name<'a>(
        self,
        tokens: &'a [Token<'a>],
    ) -> Option<(QualifiedName, &'a [Token<'a>])> {
        let first = self.first_name(tokens)?;
        Some(match &tokens[1..] {
            [Token::Mark('.'), rest @ ..] => ((Some(first), self.first_name(rest)?), &rest[1..]),
            rest => ((None, first), rest),
        })
    }
}

/// A namespace, if one is written, and a name.
pub(crate) type QualifiedName = (Option<String>, String);
