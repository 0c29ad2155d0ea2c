//! Calls of methods that do not exist.

use std::collections::BTreeSet;

use rigor_core::Explain;
use rigor_ruby_frameworks::is_common_patch;
use rigor_ruby_index::{Callable, Method, Owner, spelling};
use rigor_ruby_infer::{Finding, Key, MissingMethod};
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Name, Span, name};
use rigor_ruby_types::{Bound, Type};

use super::libraries;
use super::report::Report;
use super::rule::{ERROR, INFO, OFF, Rule, SUPPRESSION, WARNING};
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
/// - A gem that has not been read may add the method, and its name is no near miss of a real one.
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
/// ```
///
/// # Does not fire when
///
/// - The call is in a block that may run with another `self`.
/// - It is in a module, or in a class that is never instantiated, and is no near miss of a real name:
///   code outside the project may supply it.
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
/// - The project loads gems that have not been read, and the name is no near miss of a real one.
///
/// ```ruby
/// require "sinatra"
/// get("/") { "hi" }
/// ```
#[derive(Explain)]
#[explain(id = "call.unresolved-toplevel", severity = "warning", since = "0.1.0", suppression = SUPPRESSION)]
struct UnresolvedToplevel;
pub(super) const UNRESOLVED_TOPLEVEL: Rule = Rule::new::<UnresolvedToplevel>([OFF, WARNING, ERROR]);

/// A method name is defined nowhere, and is one keystroke from a name that is.
///
/// This covers the calls whose receiver cannot be inferred. It is evidence and not proof, so it is a warning.
///
/// # Fires when
///
/// - No class of the project or of Ruby has a method of this name, no symbol or string spells it, and
///   one letter added, dropped or swapped gives a name that the project uses or defines.
///
/// ```ruby
/// def total(order) = order.line_itmes.sum
/// def count(order) = order.line_items.size
/// def empty?(order) = order.line_items.empty?
/// ```
///
/// # Does not fire when
///
/// - The two names differ as related methods do: by a plural, a digit, a prefix, `?` or `!`.
/// - The name is used nearly as often as its neighbour.
///
/// ```ruby
/// def summary(order) = [order.line_item, order.line_items, order.line_items]
/// ```
#[derive(Explain)]
#[explain(id = "call.likely-typo", severity = "warning", since = "0.1.0", suppression = SUPPRESSION)]
struct LikelyTypo;
pub(super) const LIKELY_TYPO: Rule = Rule::new::<LikelyTypo>([INFO, WARNING, WARNING]);

/// A name that is used more than this often is a slip only if its neighbour is far more common.
const MAX_REPEATS: u32 = 2;
const RARITY: u32 = 4;
/// So many neighbours that nothing defines either are a family of names that some gem generates.
const FAMILY: usize = 3;

pub(super) fn judge(call: &MissingMethod, finding: &Finding, model: &Model) -> Option<Report> {
    let (index, name) = (&model.index, call.name);
    let is_patch =
        index.has_unread_code && is_common_patch(&model.frameworks.project, name.as_str());
    if is_patch
        || index.may_be_on_any_object(name)
        || model.files.get(finding.body.file).vocabulary.tests_for(name)
    {
        return None;
    }
    if libraries::may_supply(call, finding, model) {
        return None;
    }
    let report = if call.closed { prove(call, finding, model) } else { None };
    Some(report.or_else(|| suspect(call, finding, model))?.about(call.receiver, name))
}

/// What could have been meant: the receiver's methods, and for a bare word the local variables.
fn neighbours_of(call: &MissingMethod, finding: &Finding, model: &Model) -> Vec<&'static str> {
    let owners =
        call.receiver.members().filter(|member| !member.is_nil() || *member == call.receiver);
    let owners = owners.flat_map(|member| [Some(member), libraries::behind(member, model)]);
    let methods = owners.flatten().filter_map(|member| {
        Some(model.index.method_names(Owner::of(member)?, member.bound() == Bound::Exact))
    });
    let locals = model.files.body(finding.body).locals.iter().filter(|_| call.is_identifier);
    methods.flatten().chain(locals.map(|local| local.name.as_str())).collect()
}

fn prove(call: &MissingMethod, finding: &Finding, model: &Model) -> Option<Report> {
    let (index, name) = (&model.index, call.name);
    if finding.is_circumstantial() && index.is_defined_anywhere(name)
        || index.has_unbounded_definition()
            && model.usage.mentions(name)
            && !index.is_defined_anywhere(name)
    {
        return None;
    }
    let neighbours = neighbours_of(call, finding, model);
    let is_lenient = finding.is_tried || libraries::has_unlisted_names(call.receiver, model);
    let slip = spelling::slips(name.as_str(), neighbours.iter().copied())
        .filter(|meant| is_rare_beside(call, meant, model))
        .filter(|meant| {
            !is_lenient
                || spelling::edit(name.as_str(), meant).is_some_and(spelling::Slip::is_unnatural)
        })
        .min();
    // Most columns may be nil, which says nothing for or against a call on their values.
    let receiver = call.receiver.known();
    let present = Some(receiver.without_nil()).filter(|&ty| ty != Type::BOT);
    let judged = present.filter(|_| model.rails().is_some()).unwrap_or(receiver);
    let is_beyond_doubt = !finding.is_tried
        && !finding.is_circumstantial()
        && judged.members().all(|member| {
            libraries::lists_all(member, name, finding, model)
                .unwrap_or_else(|| is_fully_known(call, member, model))
        });
    // Where others may supply it, a name that exists elsewhere is probably meant.
    if !is_beyond_doubt
        && (slip.is_none() || index.project_defines(name) || model.usage.mentions(name))
    {
        return None;
    }
    let shown = present.map_or(receiver, |ty| ty.widen().unshaped());
    let what = if call.is_identifier { "local variable or method" } else { "method" };
    let (rule, message) = match Owner::of(receiver) {
        Some(owner) if call.on_self && owner == Owner::main() => {
            (UNRESOLVED_TOPLEVEL, format!("undefined {what} `{name}` at the top level"))
        }
        _ if call.on_self => {
            (SELF_UNDEFINED_METHOD, format!("undefined {what} `{name}` for {shown}"))
        }
        _ => (UNDEFINED_METHOD, format!("undefined method `{name}` for {shown}")),
    };
    let suggestion = slip.or_else(|| spelling::suggestion(name.as_str(), neighbours));
    Some(Report::new(rule, finding.span, message).suggesting(suggestion))
}

/// Whether nothing outside the project can give this member the method.
fn is_fully_known(call: &MissingMethod, member: Type, model: &Model) -> bool {
    let index = &model.index;
    let Some(owner) = Owner::of(member) else { return false };
    if member.bound() != Bound::Exact && index.is_own(owner.class) && !is_put_to_use(owner, model) {
        return false;
    }
    if !index.has_unread_code && !index.has_unbounded_definition() {
        return true;
    }
    if matches!(
        owner.class.as_str(),
        "String" | "Symbol" | "Integer" | "Float" | "Array" | "Hash" | "NilClass"
    ) && owner.side == Side::Instance
    {
        // A gem has no reason to give one core class the method of another.
        let mut found = index.builtins_named(&["String", "Integer", "Array", "Hash"], call.name);
        return !call.on_self && found.any(|method| method.is_core());
    }
    // A class that the project builds from its `initialize` up is no gem's, reopened.
    let builds = |method: &Method| !matches!(method.callable, Callable::Builtin(_));
    !call.on_self
        && !index.has_unbounded_definition()
        && member.bound() == Bound::Exact
        && owner.side == Side::Instance
        && index.is_own(owner.class)
        && index.dispatch(owner, true, name!("initialize")).methods.iter().any(builds)
}

fn is_rare_beside(call: &MissingMethod, meant: &str, model: &Model) -> bool {
    let uses = model.usage.count(call.name);
    uses <= MAX_REPEATS || uses * RARITY <= model.usage.count(Name::new(meant))
}

fn suspect(call: &MissingMethod, finding: &Finding, model: &Model) -> Option<Report> {
    let name = call.name;
    if model.index.is_defined_anywhere(name)
        || is_common_patch(&model.frameworks.project, name.as_str())
    {
        return None;
    }
    let locals = model
        .files
        .body(finding.body)
        .locals
        .iter()
        .filter(|_| call.is_identifier)
        .map(|local| local.name.as_str());
    let local = spelling::slips(name.as_str(), locals)
        .filter(|meant| is_mistyped(name.as_str(), meant))
        .min();
    let meant = local
        .filter(|_| model.usage.count(name) <= MAX_REPEATS)
        .or_else(|| model.typos.get(name, || commonest_neighbour(call, model)))?;
    if model.usage.mentions(name) {
        return None;
    }
    let message = format!("no known class has a method `{name}`");
    Some(Report::new(LIKELY_TYPO, finding.span, message).suggesting(Some(meant)))
}

fn commonest_neighbour(call: &MissingMethod, model: &Model) -> Option<&'static str> {
    let (written, uses) = (call.name.as_str(), model.usage.count(call.name));
    let is_real = |meant: &str| {
        model.index.project_defines(Name::new(meant))
            || model.index.world.loaded.defines_method_named(meant)
    };
    let is_known = |text: &str| {
        let name = Name::existing(text);
        name.is_some_and(|it| model.usage.count(it) > 0 || model.index.project_defines(it))
            || model.index.world.builtins.available.defines_method_named(text)
    };
    let near = spelling::one_edit_from(written, is_known).into_iter().map(Name::as_str);
    let slips: BTreeSet<_> = spelling::slips(written, near).collect();
    if slips.iter().filter(|meant| !is_real(meant)).count() >= FAMILY {
        return None;
    }
    // Rails has such pairs as `quote_table_name` and `quoted_table_name`, and not all are listed.
    let is_other_tense = |meant: &str| {
        model.rails().is_some() && written.replace("ed_", "e_") == meant.replace("ed_", "e_")
    };
    let believable = slips.into_iter().filter(|&meant| {
        is_mistyped(written, meant)
            && !is_other_tense(meant)
            && is_rare_beside(call, meant, model)
            && (is_real(meant) || model.usage.count(Name::new(meant)) > uses)
    });
    believable.max_by_key(|&meant| (model.usage.count(Name::new(meant)), std::cmp::Reverse(meant)))
}

pub(super) fn no_super_method(span: Span, owner: Owner, name: Name) -> Report {
    Report::new(
        UNDEFINED_METHOD,
        span,
        format!("`super` finds no method `{name}` above {}", owner.class),
    )
}

/// With no receiver to go by, only an edit that seldom turns one word into another counts.
fn is_mistyped(written: &str, meant: &str) -> bool {
    let length = |name: &str| name.trim_end_matches(['?', '!', '=']).len();
    spelling::edit(written, meant).is_some_and(|edit| match edit.kind {
        spelling::SlipKind::Swapped => length(meant) >= 5,
        spelling::SlipKind::Extra => edit.is_inner && length(meant) >= 4,
        spelling::SlipKind::Omitted => edit.is_inner && length(meant) >= 6,
        // Two short words, such as `or` and `op`, are one letter apart by chance.
        spelling::SlipKind::Replaced => {
            edit.is_inner
                && length(meant) >= 9
                && written.split('_').zip(meant.split('_')).all(|(a, b)| a == b || b.len() >= 4)
        }
    })
}

/// Whether the project itself instantiates the class, or includes the module in one that it does.
/// Otherwise it may be abstract, and count on code outside the project.
fn is_put_to_use(owner: Owner, model: &Model) -> bool {
    let is_made = |owner: Owner| match owner.side {
        Side::Instance => model.facts().get(Key::Made(owner.class)) != Type::BOT,
        Side::Singleton => model.index.is_module(owner.class) || !model.settings.packaged,
    };
    let is_mixin = owner.side == Side::Instance && model.index.is_module(owner.class);
    !(is_mixin && model.settings.packaged)
        && (is_made(owner) || model.index.heirs(owner).iter().any(|&heir| is_made(heir)))
}
