//! Calls of methods that do not exist.

use std::collections::BTreeSet;

use rigor_core::Explain;
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Name, Span, name};

use super::rule::{ERROR, INFO, OFF, SUPPRESSION, WARNING};
use super::{Finding, Report, Rule, libraries};
use crate::Analysis;
use crate::active_support::is_common_patch;
use crate::index::{Callable, Method, Owner};
use crate::solve::Key;
use crate::spelling::{self, Edit, EditKind};
use crate::types::{Bound, Type};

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

/// A call for which inference found no method.
#[derive(Clone)]
pub(crate) struct MissingMethod {
    pub(crate) name: Name,
    pub(crate) receiver: Type,
    /// Nothing that we could not read may answer it either.
    pub(crate) closed: bool,
    pub(crate) on_self: bool,
    pub(crate) is_identifier: bool,
}

impl MissingMethod {
    pub(super) fn judge(&self, finding: &Finding, analysis: &Analysis) -> Option<Report> {
        let (index, name) = (&analysis.index, self.name);
        let is_patch = index.world.foreign && is_common_patch(&index.world, name.as_str());
        if is_patch
            || index.is_stray(name)
            || analysis.ruby(finding.body.file).vocabulary.tests_for(name)
        {
            return None;
        }
        if libraries::may_supply(self, finding, analysis) {
            return None;
        }
        let report = if self.closed { self.prove(finding, analysis) } else { None };
        Some(report.or_else(|| self.suspect(finding, analysis))?.about(self.receiver, name))
    }

    /// What could have been meant: the receiver's methods, and for a bare word the local variables.
    fn neighbours(&self, finding: &Finding, analysis: &Analysis) -> Vec<&'static str> {
        let owners =
            self.receiver.members().filter(|member| !member.is_nil() || *member == self.receiver);
        let owners = owners.flat_map(|member| [Some(member), libraries::behind(member, analysis)]);
        let methods = owners.flatten().filter_map(|member| {
            Some(analysis.index.method_names(Owner::of(member)?, member.bound() == Bound::Exact))
        });
        let locals = finding.body(analysis).locals.iter().filter(|_| self.is_identifier);
        methods.flatten().chain(locals.map(|local| local.name.as_str())).collect()
    }

    fn prove(&self, finding: &Finding, analysis: &Analysis) -> Option<Report> {
        let (index, name) = (&analysis.index, self.name);
        if finding.is_circumstantial() && index.is_defined_anywhere(name)
            || index.is_wild() && analysis.usage.mentions(name) && !index.is_defined_anywhere(name)
        {
            return None;
        }
        let neighbours = self.neighbours(finding, analysis);
        let is_lenient =
            finding.sheltered || libraries::has_unlisted_names(self.receiver, analysis);
        let slip = spelling::slips(name.as_str(), neighbours.iter().copied())
            .filter(|meant| self.is_rare_beside(meant, analysis))
            .filter(|meant| {
                !is_lenient || spelling::edit(name.as_str(), meant).is_some_and(Edit::is_unnatural)
            })
            .min();
        // Most columns may be nil, which says nothing for or against a call on their values.
        let receiver = self.receiver.known();
        let present = Some(receiver.without_nil()).filter(|&ty| ty != Type::BOT);
        let judged = present.filter(|_| index.world.rails.is_some()).unwrap_or(receiver);
        let is_beyond_doubt = !finding.sheltered
            && !finding.is_circumstantial()
            && judged.members().all(|member| {
                libraries::lists_all(member, name, finding, analysis)
                    .unwrap_or_else(|| self.is_fully_known(member, analysis))
            });
        // Where others may supply it, a name that exists elsewhere is probably meant.
        if !is_beyond_doubt
            && (slip.is_none() || index.project_defines(name) || analysis.usage.mentions(name))
        {
            return None;
        }
        let shown = present.map_or(receiver, |ty| ty.widen().unshaped());
        let what = if self.is_identifier { "local variable or method" } else { "method" };
        let (rule, message) = match Owner::of(receiver) {
            Some(owner) if self.on_self && owner == Owner::main() => {
                (UNRESOLVED_TOPLEVEL, format!("undefined {what} `{name}` at the top level"))
            }
            _ if self.on_self => {
                (SELF_UNDEFINED_METHOD, format!("undefined {what} `{name}` for {shown}"))
            }
            _ => (UNDEFINED_METHOD, format!("undefined method `{name}` for {shown}")),
        };
        let suggestion = slip.or_else(|| spelling::suggestion(name.as_str(), neighbours));
        Some(Report::new(rule, finding.span, message).suggesting(suggestion))
    }

    /// Whether nothing outside the project can give this member the method.
    fn is_fully_known(&self, member: Type, analysis: &Analysis) -> bool {
        let index = &analysis.index;
        let Some(owner) = Owner::of(member) else { return false };
        if member.bound() != Bound::Exact
            && index.is_own(owner.class)
            && !is_put_to_use(owner, analysis)
        {
            return false;
        }
        if !index.world.foreign && !index.is_wild() {
            return true;
        }
        if matches!(
            owner.class.as_str(),
            "String" | "Symbol" | "Integer" | "Float" | "Array" | "Hash" | "NilClass"
        ) && owner.side == Side::Instance
        {
            // A gem has no reason to give one core class the method of another.
            let mut found =
                index.builtins_named(&["String", "Integer", "Array", "Hash"], self.name);
            return !self.on_self && found.any(|method| method.is_core());
        }
        // A class that the project builds from its `initialize` up is no gem's, reopened.
        let builds = |method: &Method| !matches!(method.callable, Callable::Builtin(_));
        !self.on_self
            && !index.is_wild()
            && member.bound() == Bound::Exact
            && owner.side == Side::Instance
            && index.is_own(owner.class)
            && index.dispatch(owner, true, name!("initialize")).methods.iter().any(builds)
    }

    fn is_rare_beside(&self, meant: &str, analysis: &Analysis) -> bool {
        let uses = analysis.uses(self.name);
        uses <= MAX_REPEATS || uses * RARITY <= analysis.uses(Name::new(meant))
    }

    fn suspect(&self, finding: &Finding, analysis: &Analysis) -> Option<Report> {
        let name = self.name;
        if analysis.index.is_defined_anywhere(name)
            || is_common_patch(&analysis.index.world, name.as_str())
        {
            return None;
        }
        let locals = finding
            .body(analysis)
            .locals
            .iter()
            .filter(|_| self.is_identifier)
            .map(|local| local.name.as_str());
        let local = spelling::slips(name.as_str(), locals)
            .filter(|meant| is_mistyped(name.as_str(), meant))
            .min();
        let meant = local
            .filter(|_| analysis.uses(name) <= MAX_REPEATS)
            .or_else(|| analysis.typos.get(name, || self.commonest_neighbour(analysis)))?;
        if analysis.usage.mentions(name) {
            return None;
        }
        let message = format!("no known class has a method `{name}`");
        Some(Report::new(LIKELY_TYPO, finding.span, message).suggesting(Some(meant)))
    }

    fn commonest_neighbour(&self, analysis: &Analysis) -> Option<&'static str> {
        let (written, uses) = (self.name.as_str(), analysis.uses(self.name));
        let is_real = |meant: &str| {
            analysis.index.project_defines(Name::new(meant))
                || analysis.index.world.loaded.defines_method_named(meant)
        };
        let is_known = |text: &str| {
            let name = Name::existing(text);
            name.is_some_and(|it| analysis.uses(it) > 0 || analysis.index.project_defines(it))
                || analysis.index.world.available.defines_method_named(text)
        };
        let near = spelling::one_edit_from(written, is_known).into_iter().map(Name::as_str);
        let slips: BTreeSet<_> = spelling::slips(written, near).collect();
        if slips.iter().filter(|meant| !is_real(meant)).count() >= FAMILY {
            return None;
        }
        // Rails has such pairs as `quote_table_name` and `quoted_table_name`, and not all are listed.
        let is_other_tense = |meant: &str| {
            analysis.index.world.rails.is_some()
                && written.replace("ed_", "e_") == meant.replace("ed_", "e_")
        };
        let believable = slips.into_iter().filter(|&meant| {
            is_mistyped(written, meant)
                && !is_other_tense(meant)
                && self.is_rare_beside(meant, analysis)
                && (is_real(meant) || analysis.uses(Name::new(meant)) > uses)
        });
        believable.max_by_key(|&meant| (analysis.uses(Name::new(meant)), std::cmp::Reverse(meant)))
    }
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
        EditKind::Swapped => length(meant) >= 5,
        EditKind::Extra => edit.is_inner && length(meant) >= 4,
        EditKind::Omitted => edit.is_inner && length(meant) >= 6,
        // Two short words, such as `or` and `op`, are one letter apart by chance.
        EditKind::Replaced => {
            edit.is_inner
                && length(meant) >= 9
                && written.split('_').zip(meant.split('_')).all(|(a, b)| a == b || b.len() >= 4)
        }
    })
}

/// Whether the project itself instantiates the class, or includes the module in one that it does.
/// Otherwise it may be abstract, and count on code outside the project.
fn is_put_to_use(owner: Owner, analysis: &Analysis) -> bool {
    let is_made = |owner: Owner| match owner.side {
        Side::Instance => analysis.facts().get(Key::Made(owner.class)) != Type::BOT,
        Side::Singleton => analysis.index.is_module(owner.class) || !analysis.settings.packaged,
    };
    let is_mixin = owner.side == Side::Instance && analysis.index.is_module(owner.class);
    !(is_mixin && analysis.settings.packaged)
        && (is_made(owner) || analysis.index.heirs(owner).iter().any(|&heir| is_made(heir)))
}
