//! The tables and columns in a Rails application's `db/structure.sql`.
//!
//! ```
//! use rigor_sql_schema::{Dialect, read};
//!
//! let schema = read("CREATE TABLE public.posts (tags text[] NOT NULL);", Dialect::PostgreSql);
//! let tags = &schema.tables[0].columns[0];
//! assert_eq!((tags.rails_type, tags.is_array, tags.is_nullable), (Some("text"), true, false));
//! ```

mod dialect;
mod lexer;
mod schema;
mod statements;
mod table;
mod tokens;
mod types;
mod view;

pub use crate::dialect::Dialect;
pub use crate::schema::{Column, Schema, Table};
use crate::statements::Reader;
use crate::tokens::Token;

/// Reads a dump. What cannot be read makes its own table incomplete, and no other.
pub fn read(sql: &str, dialect: Dialect) -> Schema {
    let (tokens, is_complete) = lexer::tokens(sql.trim_start_matches('\u{feff}'), dialect);
    let mut reader = Reader::new(dialect);
    tokens.split(|token| *token == Token::Mark(';')).for_each(|statement| reader.read(statement));
    Schema { tables: reader.tables, is_complete }
}
