//! The types of Ruby values, and the signatures of methods.
//!
//! Types are interned for the life of the process, so a [`Type`] is one `u32`. Nothing here knows
//! of files or of a project's classes.

#![expect(missing_docs, reason = "a layer of the engine, whose names explain themselves")]

mod bindings;
mod construct;
mod convert;
mod display;
mod generics;
mod signature;
mod spread;
mod table;
mod union;
mod widen;

pub use bindings::Bindings;
pub use construct::MAX_ITEMS;
pub use convert::{Converter, Names, RubyNames, builtin_signatures};
pub use display::Tier;
pub use signature::{BlockSignature, Keyword, Overloads, Parameters, Signature, as_value};
pub use table::{Bound, Data, Type};
