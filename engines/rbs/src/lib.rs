//! A reader and printer for RBS, Ruby's signature language.
//!
//! ```
//! let overload = rigor_rbs::parse_method_type("[T] (T value) -> Array[ T ]")?;
//! assert_eq!(overload.to_string(), "[T] (T value) -> Array[T]");
//! # Ok::<(), rigor_rbs::Error>(())
//! ```

mod ast;
mod error;
mod inline;
mod parser;
mod print;

pub use ast::*;
pub use error::Error;
pub use inline::parse_inline;
use parser::Parser;

/// Reads the text of an `.rbs` file.
///
/// # Errors
///
/// At the first syntax error, past 64 levels of nesting, and past 100 type parameters in a list.
pub fn parse_file(text: &str) -> Result<File, Error> {
    Parser::new(text, 0).whole(Parser::file)
}

/// Reads one type. No type variable is in scope, so `T` is read as a class.
///
/// # Errors
///
/// As [`parse_file`], and when text follows the type.
pub fn parse_type(text: &str) -> Result<Type, Error> {
    Parser::new(text, 0).whole(Parser::ty)
}

/// Reads one method type, such as `(String) -> Integer`.
///
/// # Errors
///
/// As [`parse_file`], and when text follows the method type.
pub fn parse_method_type(text: &str) -> Result<Overload, Error> {
    Parser::new(text, 0).whole(Parser::overload)
}
