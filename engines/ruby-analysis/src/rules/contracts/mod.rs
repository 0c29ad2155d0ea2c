//! Definitions that contradict their signatures or their ancestors.

mod overrides;
mod returns;
mod visibility;

use rigor_ruby_syntax::{Expr, Name, Span};

use super::{Report, Rule};
use crate::Analysis;
use crate::index::{BodyRef, FileId, Owner};

pub(super) const RULES: &[Rule] = &[
    returns::RETURN_TYPE_MISMATCH,
    overrides::RETURN_WIDENED,
    overrides::PARAM_NARROWED,
    visibility::VISIBILITY_REDUCED,
];

pub(crate) fn check(analysis: &Analysis, file: FileId) -> Vec<Report> {
    let index = &analysis.index;
    let hidden = visibility::hidden_names(&analysis.ruby(file).outline);
    let mut reports = Vec::new();
    for def in defs(analysis, file) {
        if let Some(declared) = index.declared.of_body(index, def.body) {
            reports.extend(returns::check(analysis, &def, declared));
            reports.extend(overrides::check(index, &def, declared));
        }
        if hidden.contains(&def.name) {
            reports.extend(visibility::check(analysis, &def));
        }
    }
    reports
}

/// A method that is defined on a known class.
struct Def {
    owner: Owner,
    name: Name,
    /// Of the name.
    span: Span,
    body: BodyRef,
}

impl Def {
    fn label(&self) -> String {
        self.owner.label(self.name)
    }
}

fn defs(analysis: &Analysis, file: FileId) -> impl Iterator<Item = Def> {
    let exprs = analysis.ruby(file).syntax.bodies.iter().flat_map(|body| body.exprs());
    exprs.filter_map(move |(_, expr)| {
        let &Expr::Def { name, name_start: start, body, .. } = expr else {
            return None;
        };
        let body = BodyRef { file, body };
        let owner = analysis.index.this(body).filter(|_| !analysis.index.context(body).guarded)?;
        let span = Span { start, end: start + name.as_str().len() as u32 };
        Some(Def { owner, name, span, body })
    })
}
