//! Calls of methods that a known receiver lacks.

use rigor_core::Explain;
use rigor_ruby_index::ProjectKind;
use rigor_ruby_index::{Owner, Weight, spelling};
use rigor_ruby_infer::{Finding, MissingMethod};
use rigor_ruby_syntax::Name;
use rigor_ruby_types::{Bound, Type};

use super::evidence::Evidence;
use super::report::Report;
use super::rule::{ERROR, OFF, Rule, SUPPRESSION, WARNING};
use super::unknown_receiver::UNKNOWN_METHOD;
use crate::model::Model;

/// A method is called on a value that does not have it.
///
/// # Fires when
///
/// - Every class that the receiver may be lacks the method, and the whole ancestry of each is known.
///
/// ```ruby
/// "hello".upcaes
/// ```
///
/// # Does not fire when
///
/// - The receiver's type is unknown.
/// - The class has `method_missing`, metaprogramming that cannot be read, or a subclass with the method.
/// - The file tests for the method, or the call is under `rescue NoMethodError` or a version test.
/// - A gem may add the method. If nothing is known of that gem, `call.unknown-method` may fire instead.
///
/// ```ruby
/// "hello".squish if "hello".respond_to?(:squish)
/// ```
#[derive(Explain)]
#[explain(id = "call.undefined-method", severity = "error", since = "0.1.0", suppression = SUPPRESSION)]
struct UndefinedMethod;
pub(super) const UNDEFINED_METHOD: Rule = Rule::new::<UndefinedMethod>([ERROR, ERROR, ERROR]);

/// A class calls a method of its own, or reads a variable, that does not exist.
///
/// # Fires when
///
/// - A call with no receiver finds no method in the class, its ancestors, its subclasses or its includers.
///
/// ```ruby
/// class Report
///   def render = format_rwos
///   def format_rows = []
/// end
/// Report.new.render
/// ```
///
/// # Does not fire when
///
/// - The call is in a block that may run with another `self`.
/// - It is in a module or an abstract class that code outside the project may complete.
///
/// ```ruby
/// module Greeting
///   def greet = "hi #{nickname}"
/// end
/// ```
#[derive(Explain)]
#[explain(id = "call.self-undefined-method", severity = "error", since = "0.1.0", suppression = SUPPRESSION)]
struct SelfUndefinedMethod;
pub(super) const SELF_UNDEFINED_METHOD: Rule =
    Rule::new::<SelfUndefinedMethod>([WARNING, ERROR, ERROR]);

/// Top-level code calls a method that nothing defines.
///
/// # Fires when
///
/// - A call with no receiver, outside any class, finds no method in the project or in Ruby.
///
/// ```ruby
/// def greet = puts("hi")
/// gret
/// ```
///
/// # Does not fire when
///
/// - One of the project's gems has a method of that name.
///
/// ```ruby
/// require "rake"
/// task(:greet) { puts "hi" }
/// ```
#[derive(Explain)]
#[explain(id = "call.unresolved-toplevel", severity = "warning", since = "0.1.0", suppression = SUPPRESSION)]
struct UnresolvedToplevel;
pub(super) const UNRESOLVED_TOPLEVEL: Rule = Rule::new::<UnresolvedToplevel>([OFF, WARNING, ERROR]);

pub(super) fn judge(call: &MissingMethod, finding: &Finding, model: &Model) -> Option<Report> {
    let evidence =
        Evidence { is_symbol: call.is_named, ..Evidence::new(model, finding.body.file, call.name) };
    // A test may pass a double where the project's own callers pass the real thing.
    if evidence.is_excused()
        || evidence.is_in_test()
            && finding.unseen
            && (evidence.is_defined_by_project() || evidence.is_core_name())
    {
        return None;
    }
    // That a value may also be nil says nothing for or against a call on it.
    let searched =
        Some(call.searched.without_nil()).filter(|&ty| ty != Type::BOT).unwrap_or(call.searched);
    let doubt = evidence.doubt_of_all(searched, call.on_self);
    let doubt = doubt.max(call.is_identifier.then(|| evidence.doubt_of_local()).flatten());
    let is_partly_known = call.receiver.is_dynamic();
    // Whoever else calls, it fails if no class at all has the method.
    let is_circumstantial = finding.is_circumstantial()
        && (evidence.is_defined_by_project()
            || model.index.is_defined_by_library(call.name)
            || evidence.is_mentioned()
                && (model.index.world.kind != ProjectKind::Scripts
                    || model.index.world.has_unknown_code)
            || model.index.is_doubted_anywhere(call.name));
    let is_proven = doubt.is_none() && !is_partly_known && !finding.is_tried && !is_circumstantial;
    if doubt == Some(Weight::Covers) || !is_proven && !is_likely(call, finding, evidence) {
        return None;
    }

    let (name, receiver) = (call.name, call.receiver.known());
    let present = Some(receiver.without_nil()).filter(|&ty| ty != Type::BOT);
    let shown = shown(present.map_or(receiver, |ty| ty.widen().unshaped()));
    let what = if call.is_identifier { "local variable or method" } else { "method" };
    let (rule, message) = if Owner::of(receiver) == Some(Owner::main()) {
        // Many a script is evaluated by a gem, in an object of its own.
        let is_config = model.files.get(evidence.file).path.split('/').any(|it| it == "config")
            && !evidence.is_defined_by_project()
            && !model.index.is_coined(name);
        if is_partly_known
            || model.settings.packaged && (is_config || model.index.is_defined_by_library(name))
        {
            return is_partly_known
                .then(|| unheard_of(call, finding, model))
                .filter(|_| evidence.is_unheard_of());
        }
        (UNRESOLVED_TOPLEVEL, format!("undefined {what} `{name}` at the top level"))
    } else if !is_proven {
        (UNKNOWN_METHOD, format!("no {what} `{name}` is known for {shown}"))
    } else if call.on_self {
        (SELF_UNDEFINED_METHOD, format!("undefined {what} `{name}` for {shown}"))
    } else {
        (UNDEFINED_METHOD, format!("undefined method `{name}` for {shown}"))
    };
    let suggestion = spelling::suggestion(name.as_str(), neighbours_of(call, finding, model));
    let report =
        Report::new(rule, finding.span, message).suggesting(suggestion).about(call.receiver, name);
    Some(Report { is_guess: is_partly_known, ..report })
}

/// A class that a framework has made up is shown as what it stands for: `Shop::<Views>` as `views`.
fn shown(receiver: Type) -> String {
    let text = receiver.to_string();
    match text.split_once("::<").filter(|_| receiver.is_single()) {
        Some((class, _)) if Owner::of(receiver).is_some_and(Owner::is_hosts) => {
            format!("the hosts of {}", class.trim_start_matches("singleton("))
        }
        Some((_, rest)) => rest.trim_end_matches(['>', ')']).to_lowercase(),
        None => text,
    }
}

fn unheard_of(call: &MissingMethod, finding: &Finding, model: &Model) -> Report {
    let suggestion = spelling::suggestion(call.name.as_str(), neighbours_of(call, finding, model));
    super::unknown_receiver::unheard_of(finding.span, call.name).suggesting(suggestion)
}

/// Whether a call that is not proven to fail is worth a warning.
fn is_likely(call: &MissingMethod, finding: &Finding, evidence: Evidence<'_>) -> bool {
    let index = &evidence.model.index;
    if call.receiver.is_dynamic()
        && (evidence.handles_foreign_objects()
            || !evidence.trusts_origin_at(finding.body, finding.span))
    {
        return false;
    }
    if evidence.is_unheard_of() {
        return true;
    }
    // It is a real method, and so may well be meant for what we do not know of the receiver.
    let is_elsewhere = evidence.is_defined_by_project() && !index.is_defined_by_library(call.name);
    let owners = || call.searched.without_nil().members().filter_map(Owner::of);
    let may_be_supplied = |member: Type| {
        member.bound() != Bound::Exact
            && Owner::of(member).is_some_and(|it| evidence.may_be_abstract(it))
    };
    let is_sure_of_receiver = !call.receiver.is_dynamic()
        && !finding.is_circumstantial()
        && !call.searched.members().any(may_be_supplied);
    let is_common = evidence.is_defined_by_project() || index.world.builtins.defines(call.name);
    let is_gems_own =
        index.is_defined_by_library(call.name) && owners().any(|it| index.is_from_gem(it.class));
    let may_be_added = is_gems_own
        || index.is_added_by_gem(call.name)
        || index.may_be_given_blindly(call.name, evidence.is_mentioned());
    let may_be_mixed_in = index.may_be_given_blindly(call.name, false);
    if is_sure_of_receiver
        && !evidence.is_in_test()
        && !may_be_mixed_in
        && (is_common || !may_be_added)
    {
        return !evidence.is_often_missing(call.searched) && !finding.is_tried;
    }
    let is_of_kin = |owner: Owner| {
        let mut classes = index.superclasses(owner.class).take(2).filter(|&it| {
            it == owner.class || index.is_own(it) && !it.as_str().starts_with("Application")
        });
        classes.any(|class| {
            !index.dispatch(Owner { class, ..owner }, false, call.name).methods.is_empty()
        })
    };
    let may_be_meant = match call.receiver.is_dynamic() {
        // Only one of the project's classes hints at what the rest may be.
        true => {
            call.on_self || !owners().any(|it| index.is_own(it.class)) || owners().any(is_of_kin)
        }
        false => owners().any(|it| index.is_mixin(it) && index.known_hosts(it).is_none()),
    };
    is_elsewhere && evidence.is_compound() && !finding.is_tried && !may_be_meant
}

/// What could have been meant: the receiver's methods, and for a bare word the local variables.
fn neighbours_of(call: &MissingMethod, finding: &Finding, model: &Model) -> Vec<&'static str> {
    let members = call.searched.members().filter(|it| !it.is_nil() || *it == call.searched);
    let methods = members.filter_map(|it| {
        Some(model.index.method_names(Owner::of(it)?, it.bound() == Bound::Exact))
    });
    let locals = model.files.body(finding.body).locals.iter().filter(|_| call.is_identifier);
    methods.flatten().chain(locals.map(|local| local.name.as_str())).collect()
}

pub(super) fn no_super_method(
    finding: &Finding,
    owner: Owner,
    name: Name,
    model: &Model,
) -> Option<Report> {
    let evidence = Evidence::new(model, finding.body.file, name);
    let is_doubted = evidence.is_excused()
        || model.index.world.has_unknown_code
        || evidence.doubt_of_class(owner, true).is_some()
        || model.index.may_be_given_blindly(name, true)
        || model.index.is_generated(name);
    let message = format!("`super` finds no method `{name}` above {}", owner.class);
    (!is_doubted).then(|| Report::new(UNDEFINED_METHOD, finding.span, message))
}
