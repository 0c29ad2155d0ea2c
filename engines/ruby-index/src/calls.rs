//! The calls that the index reads by their names, wherever they stand.

use rayon::prelude::*;
use rigor_ruby_syntax::{Expr, Name};
use rustc_hash::FxHashSet;

use crate::file::RubyFile;
use crate::files::Files;
use crate::ids::FileId;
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

/// The same for all the project's own files, in their order.
pub(crate) fn all_calls_named(
    files: &Files,
    names: &FxHashSet<Name>,
) -> Vec<(FileId, WrittenCall)> {
    let files: Vec<_> = files.iter().filter(|_| !names.is_empty()).collect();
    let of_file = |&(id, file): &(FileId, &RubyFile)| {
        calls_named(file, names).into_iter().map(move |it| (id, it))
    };
    files.par_iter().flat_map_iter(of_file).collect()
}
