//! A reader and printer for RBS, Ruby's signature language.

mod ast;

pub use ast::*;
