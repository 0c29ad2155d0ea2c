//! Calls of methods that a known receiver lacks.

use rigor_core::Explain;
use rigor_ruby_index::{Owner, spelling};
use rigor_ruby_infer::{Finding, MissingMethod};
use rigor_ruby_syntax::Name;
use rigor_ruby_types::{Bound, Type};

use super::certainty::{Case, Certainty, present};
use super::evidence::Evidence;
use super::report::Report;
use super::rule::{ERROR, OFF, Rule, SUPPRESSION, WARNING};
use super::unknown_receiver::{UNKNOWN_METHOD, unheard_of};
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
    let certainty = Case { call, finding, evidence }.certainty()?;
    let (name, receiver) = (call.name, call.receiver.known());
    let shown = shown(present(receiver).widen().unshaped());
    let what = if call.is_identifier { "local variable or method" } else { "method" };
    let report =
        |rule, message| Report::new(rule, finding.span, message).about(call.receiver, name);
    let is_guess = call.receiver.is_dynamic();
    let report = match certainty {
        _ if Owner::of(receiver) == Some(Owner::main()) => match is_guess {
            true if evidence.is_unheard_of() => unheard_of(finding.span, name),
            false if !may_be_run_by_gem(evidence) => {
                report(UNRESOLVED_TOPLEVEL, format!("undefined {what} `{name}` at the top level"))
            }
            _ => return None,
        },
        Certainty::Likely => {
            report(UNKNOWN_METHOD, format!("no {what} `{name}` is known for {shown}"))
        }
        Certainty::Proven if call.on_self => {
            report(SELF_UNDEFINED_METHOD, format!("undefined {what} `{name}` for {shown}"))
        }
        Certainty::Proven => {
            report(UNDEFINED_METHOD, format!("undefined method `{name}` for {shown}"))
        }
    };
    let suggestion = spelling::suggestion(name.as_str(), neighbours_of(call, finding, model));
    Some(Report { is_guess, ..report.suggesting(suggestion) })
}

/// Many a script is evaluated by a gem, in an object of its own that has the method.
fn may_be_run_by_gem(evidence: Evidence<'_>) -> bool {
    let Model { index, files, settings, .. } = evidence.model;
    let is_setting = files.get(evidence.file).path.split('/').any(|it| it == "config")
        && !evidence.is_defined_by_project()
        && !index.is_coined(evidence.name);
    settings.packaged && (is_setting || index.is_defined_by_library(evidence.name))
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
