//! The tables and columns in a Rails application's `db/structure.sql`.
//!
//! A dump is full of clauses that `sqlparser` does not know and that change no column. So it is
//! given only the parts that matter, one at a time: a name, a type, a view's select list.
//!
//! ```
//! use rigor_sql_schema::{Dialect, read};
//!
//! let schema = read("CREATE TABLE public.posts (tags text[] NOT NULL);", Dialect::PostgreSql);
//! let tags = &schema.tables[0].columns[0];
//! assert_eq!((tags.rails_type, tags.is_array, tags.is_nullable), (Some("text"), true, false));
//! ```

mod dialect;
mod schema;
mod statements;
mod table;
mod tokens;
mod types;
mod view;

use sqlparser::tokenizer::{Token, Tokenizer};

pub use crate::dialect::Dialect;
pub use crate::schema::{Column, Schema, Table};
use crate::statements::Reader;

/// Reads a dump. What cannot be read makes its own table incomplete, and no other.
pub fn read(sql: &str, dialect: Dialect) -> Schema {
    let mut spanned = Vec::new();
    let mut tokenizer = Tokenizer::new(dialect.grammar(), sql.trim_start_matches('\u{feff}'));
    let is_complete = tokenizer.tokenize_with_location_into_buf(&mut spanned).is_ok();
    let tokens = spanned.into_iter().map(|it| it.token);
    let tokens: Vec<_> = tokens.filter(|token| !matches!(token, Token::Whitespace(_))).collect();

    let mut reader = Reader::new(dialect);
    tokens.split(|token| *token == Token::SemiColon).for_each(|statement| reader.read(statement));
    Schema { tables: reader.tables, is_complete }
}
