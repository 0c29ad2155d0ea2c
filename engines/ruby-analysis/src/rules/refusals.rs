//! Calls that reach a method which does not take them.

use rigor_ruby_index::{Callable, Cause, Owner, Weight};
use rigor_ruby_infer::{Finding, Objection};
use rigor_ruby_syntax::{Expr, Name, name};
use rigor_ruby_types::{Bound, Type};

use super::evidence::Evidence;
use super::report::Report;
use super::{arguments, failures, visibility};
use crate::model::Model;

/// `owner` has the method `name` that makes the objection.
pub(super) fn judge(
    finding: &Finding,
    objection: &Objection,
    owner: Owner,
    name: Name,
    receiver: Type,
    model: &Model,
) -> Option<Report> {
    let evidence = Evidence::new(model, finding.body.file, name);
    let is_about_types = matches!(
        objection,
        Objection::Type { .. }
            | Objection::NotAnException(_)
            | Objection::ZeroDivision
            | Objection::AbsentKey { .. }
            | Objection::Frozen
            | Objection::Elements { .. }
    );
    let is_circumstantial = finding.is_circumstantial();
    if is_circumstantial && (is_about_types || !model.index.is_own(owner.class))
        || precedes_definition(finding, name, model)
    {
        return None;
    }
    let doubt =
        receiver.known().members().filter_map(|it| doubt_of_refusal(it, owner, evidence)).max();
    let is_new = name == name!("new");
    let callee = if is_new { Owner::of(receiver).unwrap_or(owner) } else { owner }.label(name);
    let report = match objection {
        _ if doubt == Some(Weight::Covers) => return None,
        Objection::Hidden(hidden) => visibility::hidden(finding, *hidden, &callee, evidence)?,
        Objection::NotAnException(raised) => failures::not_an_exception(finding.span, *raised),
        Objection::Frozen
        | Objection::ZeroDivision
        | Objection::AbsentKey { .. }
        | Objection::NoBlock => failures::always_raises(finding.span, objection, name, receiver)?,
        _ => {
            let declared =
                model.index.declared.method(owner, if is_new { name!("initialize") } else { name });
            let report = arguments::refused(finding.span, objection, &callee)?;
            let note = if declared.is_some() { ", by its declared signature" } else { "" };
            Report { message: report.message + note, ..report }
        }
    };
    let report =
        if doubt.is_some() || is_circumstantial { arguments::unlikely(report) } else { report };
    Some(report.about(receiver, name))
}

/// How far another definition may run in the place of the one that `definer` has.
fn doubt_of_refusal(member: Type, definer: Owner, evidence: Evidence<'_>) -> Option<Weight> {
    let (index, name) = (&evidence.model.index, evidence.name);
    let mut owner = Owner::of(member)?;
    let mut definer = definer;
    let method = if name == name!("new") && definer.is_universal() {
        owner = Owner::instance(owner.class);
        definer = index
            .dispatch(owner, true, name!("initialize"))
            .methods
            .first()
            .map_or(definer, |it| it.owner);
        name!("initialize")
    } else {
        name
    };
    let is_own = index.is_own(definer.class) || definer.is_made_up();
    let is_replaced_by_test = evidence.is_in_test()
        && (index.is_added_by_test(method) || index.is_reopened_by_tests(owner.class));
    // A library's class may well replace a method of Kernel, such as `warn`, in a way we have missed.
    let is_fallback = definer.is_universal() && method == name && index.builds_on_library(owner);
    let is_patched = !is_own && index.is_patched_on(owner, name) && !evidence.is_core_name();
    // The methods at the top of a script are its own.
    let is_of_other_script = index.dispatch(definer, true, name).methods.iter().any(|it| {
        matches!(it.callable, Callable::Body(body) if definer.is_universal() && body.file != evidence.file && !evidence.model.files.get(body.file).path.ends_with(".rb"))
    });
    let is_of_framework = index.builtin(definer.class).is_some_and(|it| it.is_of_framework());
    let is_native = definer.is_universal()
        && (index.world.may_be_native(method) || index.world.has_unread_native_code())
        && !index.builtin(owner.class).is_some_and(|it| it.is_core());
    let is_shadowed = index.is_shadowed_in(owner.class, evidence.file);
    if index.may_be_on_any_object(name)
        || is_replaced_by_test
        || is_fallback
        || is_patched
        || is_of_other_script
        || is_shadowed
        || is_native
        || evidence.is_for_other_runtime()
    {
        return Some(Weight::Covers);
    }
    // Only a class that comes before the definer can hide its method.
    let chain = index.chain(owner);
    let ahead = &chain[..chain.iter().position(|&it| it == definer).unwrap_or(chain.len())];
    let doubts = index
        .doubts(owner, member.bound() == Bound::Exact)
        .iter()
        .filter(|it| ahead.contains(&it.0) || it.0.is_hosts() && index.is_module(definer.class));
    let hiding = doubts.filter_map(|(_, doubt)| match doubt.cause {
        Cause::Macro(_) | Cause::ComputedNames if method != name || doubt.singles_out(name) => {
            Some(Weight::Covers)
        }
        Cause::ComputedNames if doubt.covers_all() && evidence.is_mentioned() => {
            Some(Weight::Covers)
        }
        Cause::Macro(_) | Cause::Ancestor(_) | Cause::MadeElsewhere
            if doubt.covers_all() || index.world.listed.define(name) =>
        {
            Some(Weight::Weakens)
        }
        _ => None,
    });
    (hiding.max())
        .max(evidence.doubt_of_frameworks(Some(member), Some(definer)))
        .max((is_of_framework && index.world.has_unknown_code).then_some(Weight::Weakens))
}

/// Whether the same body goes on to define the method, so that the call reaches an earlier one.
fn precedes_definition(finding: &Finding, method: Name, model: &Model) -> bool {
    let is_later = |expr: &Expr| matches!(*expr, Expr::Def { name, name_start, .. } if name == method && name_start > finding.span.start);
    model.files.body(finding.body).exprs().any(|(_, expr)| is_later(expr))
}
