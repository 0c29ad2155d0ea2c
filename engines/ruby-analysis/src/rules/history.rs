//! Uses that an edit has left behind. The earlier code is the evidence, so no doubt counts.

use rigor_ruby_index::{BodyRef, Cause, Doubt, FileId, Lookup, Owner};
use rigor_ruby_infer::{CallEdge, CallTarget, Finding, Problem};
use rigor_ruby_syntax::{Body, Name};

use super::constants::UNDEFINED;
use super::evidence::Evidence;
use super::missing_method::UNDEFINED_METHOD;
use super::report::Report;
use super::suppression;
use super::unknown_receiver::UNKNOWN_METHOD;
use crate::model::Model;

/// The uses, in a file of `now`, of the methods and constants that only `before` defines.
pub(crate) fn left_behind(now: &Model, before: &Model, file: FileId) -> Vec<Report> {
    let syntax = &now.files.get(file).syntax;
    if !syntax.errors.is_empty() {
        return Vec::new();
    }
    let mut reports = Vec::new();
    for (at, body) in now.files.bodies(file) {
        let calls = now.solution.calls_in(at).iter().filter(|edge| edge.is_relied_on);
        reports.extend(calls.filter_map(|edge| stale_call(now, before, at, body, edge)));
    }
    reports.extend(now.solution.findings_in(file).filter_map(|it| stale_constant(now, before, it)));
    suppression::apply(syntax, &mut reports);
    reports.retain(|report| report.rule != Some(super::unknown_rule::UNKNOWN_RULE));
    reports
}

fn stale_call(
    now: &Model,
    before: &Model,
    at: BodyRef,
    body: &Body,
    edge: &CallEdge,
) -> Option<Report> {
    let (name, index) = (edge.name, &now.index);
    let mut lost = before.index.definers(name).iter().filter(|&&it| !index.defines(it, name));
    let is_resolved = |other: &CallEdge| {
        other.expr == edge.expr
            && other.name == name
            && matches!(other.target(), CallTarget::Method(_))
    };
    let first_lost = *lost.clone().next()?;
    let evidence = Evidence::new(now, at.file, name);
    if now.solution.calls_in(at).iter().any(is_resolved) || evidence.is_excused() {
        return None;
    }
    let gone =
        |owner: Owner| format!("`{}` was removed, but is still called here", owner.label(name));
    let (rule, message) = match edge.target() {
        CallTarget::Missing(receiver) | CallTarget::Doubted(receiver) => {
            // The edit may have moved it into code that we cannot read.
            let doubts = index
                .doubts(receiver, false)
                .iter()
                .filter(|(_, it)| it.covers_all() || it.singles_out(name));
            let had = |(owner, doubt): &(Owner, Doubt)| match doubt.cause {
                // It is in doubt now because the edit has removed the macro's own definition.
                Cause::Macro(name) if before.usage.count(name) > 0 => true,
                // A macro that has lost its callers may seem to make any name.
                Cause::ComputedNames if doubt.covers_all() => {
                    before.index.doubts(*owner, true).iter().any(|(_, it)| it.cause == doubt.cause)
                }
                _ => before.index.doubts(*owner, true).iter().any(|(_, it)| it.is_like(doubt)),
            };
            let reached = &before.index.dispatch(receiver, false, name).methods;
            let definer = lost.find(|&&it| reached.iter().any(|method| method.owner == it));
            let may_be_inherited = index.is_patched_on(receiver, name)
                || !index.doubts(receiver, false).is_empty() && index.is_defined_by_library(name);
            match definer {
                _ if !doubts.into_iter().all(had)
                    || may_be_inherited && !evidence.is_compound() =>
                {
                    return None;
                }
                Some(&definer) if !index.has_method_missing(receiver) && !may_be_inherited => {
                    (UNDEFINED_METHOD, gone(definer))
                }
                _ if evidence.is_defined_by_project() => return None,
                _ => (UNKNOWN_METHOD, gone(first_lost)),
            }
        }
        CallTarget::Unknown
            if !evidence.is_defined_by_project()
                && (evidence.is_compound() || !index.is_defined_by_library(name)) =>
        {
            (UNKNOWN_METHOD, gone(first_lost))
        }
        _ => return None,
    };
    Some(Report { method: Some(name), ..Report::new(rule, edge.span(body)?, message) })
}

fn stale_constant(now: &Model, before: &Model, finding: &Finding) -> Option<Report> {
    let Problem::MissingConstant { name, within, .. } = finding.problem else { return None };
    let lexical = now.index.lexical_scopes(finding.body).flatten().map(|it| it.class);
    let mut scopes =
        within.into_iter().chain(lexical.chain([Name::new("Object")]).filter(|_| within.is_none()));
    let was_found =
        scopes.any(|scope| matches!(before.index.constant_of(scope, name), Lookup::Found(_)));
    let is_moved = now.index.may_be_in_any_scope(name)
        || now.index.world.may_define(name) && !before.index.world.may_define(name);
    let message = format!("`{name}` was removed, but is still used here");
    (was_found && !is_moved && !finding.is_tried)
        .then(|| Report::new(UNDEFINED, finding.span, message))
}
