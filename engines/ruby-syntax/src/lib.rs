//! Ruby source lowered to a small expression tree.
//!
//! This is the only crate that sees prism. [`parse`] drops prism's tree before it returns, so a
//! [`SourceFile`] is plain data that threads can share.

mod encoding;
mod error;
mod file;
mod intern;
mod lower;
mod memo;
mod name;
mod node;
mod store;
mod template;
mod text;
mod tree;
mod workers;

pub use encoding::as_saved;
pub use error::SyntaxError;
pub use file::{MAX_ERRORS, MAX_FILE_BYTES, STACK_BYTES, SourceFile, parse};
pub use intern::Interner;
pub use lower::MAX_DEPTH;
pub use memo::Memo;
pub use name::Name;
pub use node::NodeKind;
pub use store::{Pages, Store};
pub use template::{Template, parse_template};
pub use text::{Position, ShortSpan, SourceText, Span};
pub use tree::*;
pub use workers::on_workers;
