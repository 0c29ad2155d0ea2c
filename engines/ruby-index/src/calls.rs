//! The calls that the index reads by their names, wherever they stand.

use rigor_ruby_syntax::{Expr, Name};
use rustc_hash::FxHashSet;

use crate::file::RubyFile;
use crate::outline::WrittenCall;

/// A file's calls of methods with these names, each with the calls in its block.
pub fn calls_named(file: &RubyFile, names: &FxHashSet<Name>) -> Vec<WrittenCall> {
    if !file.vocabulary.uses_any(names) {
        return Vec::new();
    }
    let mut calls = Vec::new();
    for body in &file.syntax.bodies {
        for (_, expr) in body.exprs() {
            if let Expr::Call(call) = expr
                && names.contains(&call.name)
            {
                calls.push(WrittenCall::with_block_calls(body, call));
            }
        }
    }
    calls
}
