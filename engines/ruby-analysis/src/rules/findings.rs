//! From the findings of inference to reports.

use rigor_ruby_frameworks::is_redefined_by_active_support;
use rigor_ruby_index::Owner;
use rigor_ruby_infer::{Finding, Objection, Problem};
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Expr, Name, Span, name};
use rustc_hash::FxHashSet;

use super::report::Report;
use super::{
    annotations, arguments, constants, failures, libraries, missing_method, nil_receiver,
    visibility,
};
use crate::model::Model;

/// How many calls on unknown receivers are checked for spelling in one file.
const MAX_GUESSES: usize = 2_000;

/// The reports that a file's findings amount to.
pub(super) fn judge_findings<'a>(
    findings: impl Iterator<Item = &'a Finding>,
    model: &Model,
) -> Vec<Report> {
    let mut guesses = 0;
    let mut reports: Vec<Report> = findings
        .filter(|finding| {
            !is_guess(finding) || {
                guesses += 1;
                guesses <= MAX_GUESSES
            }
        })
        .filter_map(|finding| report(finding, model))
        .collect();
    // A call that is known to fail needs no word that it may.
    let rule_at = |report: &Report, rule| (report.rule == Some(rule)).then_some(report.span);
    let failing: FxHashSet<Span> = reports
        .iter()
        .filter_map(|report| rule_at(report, missing_method::UNDEFINED_METHOD))
        .collect();
    reports.retain(|report| {
        rule_at(report, nil_receiver::POSSIBLE_NIL_RECEIVER)
            .is_none_or(|span| !failing.contains(&span))
    });
    reports
}

fn is_guess(finding: &Finding) -> bool {
    matches!(&finding.problem, Problem::MissingMethod(missing) if !missing.closed)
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
    match &finding.problem {
        Problem::MissingMethod(missing) => missing_method::judge(missing, finding, model),
        Problem::NilReceiver(nil) => nil_receiver::judge(nil, finding, model),
        Problem::MissingConstant { name, within, closed } => {
            constants::judge(finding, *name, *within, *closed, model)
        }
        Problem::Annotation { expected, actual } => {
            annotations::judge(finding.span, expected.as_deref(), *actual)
        }
        _ if finding.is_tried || finding.is_circumstantial() => None,
        Problem::NoSuperMethod { name, .. } if model.index.may_be_on_any_object(*name) => None,
        Problem::NoSuperMethod { owner, name } => {
            Some(missing_method::no_super_method(finding.span, *owner, *name))
        }
        Problem::Refused { name, .. } if precedes_definition(finding, *name, model) => None,
        Problem::Refused { name, .. } if model.index.may_be_on_any_object(*name) => None,
        Problem::Refused { owner, name, .. }
            if model.frameworks.project.may_load_active_support
                && !model.index.is_own(owner.class)
                && is_redefined_by_active_support(owner.class.as_str(), name.as_str()) =>
        {
            None
        }
        Problem::Refused { owner, name, receiver, .. }
            if libraries::may_differ(*receiver, *owner, *name, model) =>
        {
            None
        }
        Problem::Refused { objection, owner, name, receiver } => {
            let is_job = owner.side == Side::Instance
                && matches!(name.as_str(), "perform_later" | "perform_now")
                && receiver.class().is_none();
            let name = &if is_job { name!("perform") } else { *name };
            let callee = if name.as_str() == "new" {
                Owner::of(*receiver).unwrap_or(*owner)
            } else {
                *owner
            }
            .label(*name);
            let report = match objection {
                Objection::Hidden(hidden) => {
                    visibility::hidden(finding, *hidden, &callee, *name, model)?
                }
                Objection::NotAnException(raised) => {
                    failures::not_an_exception(finding.span, *raised)
                }
                Objection::Frozen | Objection::ZeroDivision | Objection::AbsentKey { .. } => {
                    failures::always_raises(finding.span, objection, *name, *receiver)?
                }
                _ => {
                    let is_declared = model
                        .index
                        .declared
                        .method(
                            *owner,
                            if name.as_str() == "new" { name!("initialize") } else { *name },
                        )
                        .is_some();
                    let report = arguments::refused(finding.span, objection, &callee)?;
                    let note = if is_declared { ", by its declared signature" } else { "" };
                    Report { message: report.message + note, ..report }
                }
            };
            Some(report.about(*receiver, *name))
        }
    }
}

/// Whether the same body goes on to define the method, so that the call reaches an earlier one.
fn precedes_definition(finding: &Finding, method: Name, model: &Model) -> bool {
    model.files.body(finding.body).exprs().any(|(_, expr)| matches!(*expr, Expr::Def { name, name_start, .. } if name == method && name_start > finding.span.start))
}
