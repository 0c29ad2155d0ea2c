//! All the checks of one file.

use rigor_ruby_index::{FileId, RubyFile};
use rigor_ruby_infer::MAX_LOCALS;
use rigor_ruby_syntax::{Body, Span};

use super::report::Report;
use super::{contracts, findings, lints, suppression};
use crate::model::Model;

pub(crate) fn check(model: &Model, id: FileId) -> Vec<Report> {
    let RubyFile { syntax, signatures, .. } = model.files.get(id);
    let errors = syntax.errors.iter().chain(&signatures.errors);
    let mut reports: Vec<Report> =
        errors.map(|error| Report::new(None, error.span, error.message.clone())).collect();
    reports.extend(syntax.bodies.iter().filter_map(too_large));
    // What the parser recovers is good enough for the index, but not to find fault with.
    if syntax.errors.is_empty() {
        reports.extend(findings::check(model, id));
        reports.extend(lints::check(model, id));
        reports.extend(contracts::check(model, id));
        suppression::apply(syntax, &mut reports);
    }
    reports
}

fn too_large(body: &Body) -> Option<Report> {
    (body.locals.len() > MAX_LOCALS).then(|| {
        let start = body.span(body.root).start;
        let message = format!(
            "this code has more than {MAX_LOCALS} local variables, so it is not checked; \
             split it, or exclude the file"
        );
        Report::new(None, Span { start, end: start }, message)
    })
}
