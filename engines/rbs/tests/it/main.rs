//! The reader and the printer, through the public API.

mod corpus;
mod files;
mod inline;
mod types;
