//! From the findings of inference to reports.

use rigor_ruby_index::FileId;
use rigor_ruby_infer::{Finding, Problem};
use rigor_ruby_syntax::Span;
use rustc_hash::FxHashSet;

use super::nil_receiver::POSSIBLE_NIL_RECEIVER;
use super::report::Report;
use super::{
    annotations, constants, failures, frameworks, missing_method, nil_receiver, refusals,
    unknown_receiver, variables,
};
use crate::model::Model;

/// A file with more unknown names than this is using a library that we do not know.
const MAX_GUESSED_NAMES: usize = 3;

/// The reports on a file's calls and constants.
pub(super) fn check(model: &Model, file: FileId) -> Vec<Report> {
    let mut reports: Vec<_> =
        model.solution.findings_in(file).filter_map(|it| report(it, model)).collect();
    // A call that is known to fail needs no word that it may.
    let is_vague = |report: &Report| report.rule == Some(POSSIBLE_NIL_RECEIVER);
    let failing: FxHashSet<Span> = reports
        .iter()
        .filter(|it| !is_vague(it) && it.method.is_some())
        .map(|it| it.span)
        .collect();
    reports.retain(|it| !is_vague(it) || !failing.contains(&it.span));
    reports.extend(
        unknown_receiver::check(model, file).into_iter().filter(|it| !failing.contains(&it.span)),
    );
    let guessed: FxHashSet<_> =
        reports.iter().filter(|it| it.is_guess).map(|it| it.method).collect();
    reports.retain(|report| !report.is_guess || guessed.len() <= MAX_GUESSED_NAMES);
    reports.extend(
        model.index.expected_calls_in(file).filter_map(|it| frameworks::judge_expected(it, model)),
    );
    reports
}

fn report(finding: &Finding, model: &Model) -> Option<Report> {
    let report = judge(finding, model)?;
    let Some(caller) = finding.caller else { return Some(report) };
    let mut in_callee = model.solution.findings_in(finding.body.file);
    if in_callee.any(|other| {
        other.caller.is_none() && other.span == finding.span && judge(other, model).is_some()
    }) {
        return None;
    }
    let file = model.files.get(finding.body.file);
    let line = file.syntax.text.position(finding.span.start).line;
    let message = format!(
        "`{}` fails for these arguments, at {}:{line}: {}",
        caller.name, file.path, report.message
    );
    Some(Report { span: caller.span, message, suggestion: None, ..report })
}

fn judge(finding: &Finding, model: &Model) -> Option<Report> {
    match finding.problem {
        Problem::MissingMethod(ref missing) => missing_method::judge(missing, finding, model),
        Problem::NilReceiver(ref nil) => nil_receiver::judge(nil, finding, model),
        Problem::MissingConstant { name, within, closed } => {
            constants::judge(finding, name, within, closed, model)
        }
        Problem::Annotation { ref expected, actual } => {
            annotations::judge(finding.span, expected.as_deref(), actual)
        }
        _ if finding.is_tried => None,
        Problem::Refused { ref objection, owner, name, receiver } => {
            refusals::judge(finding, objection, owner, name, receiver, model)
        }
        Problem::UnsetVariable { name, owner, method } => {
            variables::unset(finding, name, owner, method, model)
        }
        Problem::NoSuperMethod { owner, name } => {
            missing_method::no_super_method(finding, owner, name, model)
        }
        Problem::Complaint(ref complaint) => frameworks::judge(complaint, finding, model),
        Problem::NoMatch(value) => Some(failures::no_match(finding.span, value)),
    }
}
