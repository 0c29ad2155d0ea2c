//! The calls that the index reads by their names, wherever they stand.

use rigor_ruby_syntax::{Expr, Name};
use rustc_hash::FxHashSet;

use crate::file::RubyFile;
use crate::outline::Literal;

/// A call, without its position.
#[derive(PartialEq)]
pub(crate) struct WrittenCall {
    pub(crate) name: Name,
    pub(crate) arguments: Vec<Literal>,
}

/// A file's calls of methods with these names.
pub(crate) fn calls_named(file: &RubyFile, names: &FxHashSet<Name>) -> Vec<WrittenCall> {
    if !file.vocabulary.uses_any(names) {
        return Vec::new();
    }
    let mut calls = Vec::new();
    for body in &file.syntax.bodies {
        for (_, expr) in body.exprs() {
            if let Expr::Call(call) = expr
                && names.contains(&call.name)
            {
                let arguments = body[call.args].iter().map(|&it| Literal::read(body, it)).collect();
                calls.push(WrittenCall { name: call.name, arguments });
            }
        }
    }
    calls
}
