//! Calls that can be judged by their names alone, since the receiver is unknown.

use rigor_core::Explain;
use rigor_ruby_index::{
    BodyRef, Callable, Cause, Doubt, FileId, Interface, Method, Owner, Weight, spelling,
};
use rigor_ruby_infer::{CallEdge, CallTarget, Objection, check_written_arguments};
use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::{Body, Call, CallForm, Expr, Name, Span};

use super::arguments;
use super::evidence::Evidence;
use super::report::Report;
use super::rule::{INFO, Rule, SUPPRESSION, WARNING};
use crate::model::Model;
use crate::provenance::Provenance;

/// A method is called that probably does not exist.
///
/// This covers the calls that are not proven to fail, so it is a warning.
///
/// # Fires when
///
/// - The receiver is unknown, and nothing in the project, in Ruby or in a gem defines the name.
/// - The receiver is unknown, and every method of that name is private.
/// - What is known of the receiver lacks the method, but an unknown gem or a subclass could add it.
///
/// ```ruby
/// def total(order) = order.line_items_with_tax.sum
/// ```
///
/// # Does not fire when
///
/// - A symbol or a string spells the name, or the project calls it three times or more.
/// - Its file has four such names or more, and so most likely uses a library that is not known.
/// - The receiver comes from a gem that nothing is known of, or from a class that answers to anything.
///
/// ```ruby
/// require "some_client"
/// SomeClient.connect.fetch_rows
/// ```
#[derive(Explain)]
#[explain(id = "call.unknown-method", alias = "call.likely-typo", alias = "likely-typo", severity = "warning", since = "0.1.0", suppression = SUPPRESSION)]
struct UnknownMethod;

pub(super) const UNKNOWN_METHOD: Rule = Rule::new::<UnknownMethod>([INFO, WARNING, WARNING]);

/// The reports on a file's calls whose receivers are unknown or in doubt.
pub(super) fn check(model: &Model, file: FileId) -> Vec<Report> {
    let mut reports = Vec::new();
    for (at, body) in model.files.bodies(file) {
        let is_vague =
            |it: &&CallEdge| matches!(it.target(), CallTarget::Unknown | CallTarget::Doubted(_));
        for edge in model.solution.calls_in(at).iter().filter(|it| it.is_relied_on).filter(is_vague)
        {
            let evidence = Evidence::new(model, file, edge.name);
            if !model.index.world.builtins.defines(edge.name) {
                reports.extend(judge(at, body, edge, evidence));
            }
        }
    }
    reports
}

fn judge(at: BodyRef, body: &Body, edge: &CallEdge, evidence: Evidence<'_>) -> Option<Report> {
    let span = edge.span(body)?;
    let report = match body[edge.expr] {
        Expr::Call(call) if call.name == edge.name && evidence.is_defined_by_project() => {
            // A wrapper hands the call on to a method of its own name, in a class that we may not know.
            let is_wrapper = evidence.model.index.context(at).method == Some(call.name);
            refused_by_all(body, &call, evidence).filter(|_| !is_wrapper)?
        }
        _ if edge.target() == CallTarget::Unknown
            && evidence.is_unheard_of_anywhere()
            && !evidence.handles_foreign_objects() =>
        {
            let suggestion = suggestion(body, edge, evidence.model);
            // Any library that we do not know has many methods of one word.
            let may_be_foreign = evidence.model.index.world.has_unknown_code
                && !evidence.is_compound()
                && suggestion.is_none();
            Some(unheard_of(span, edge.name).suggesting(suggestion)).filter(|_| !may_be_foreign)?
        }
        _ => return None,
    };
    let is_covered = |owner| evidence.doubt_of_class(owner, false) == Some(Weight::Covers);
    let is_found = evidence
        .model
        .solution
        .calls_in(at)
        .iter()
        .any(|it| it.expr == edge.expr && matches!(it.target(), CallTarget::Method(_)));
    let is_doubted = evidence.is_excused()
        || matches!(edge.target(), CallTarget::Doubted(owner) if !is_found && is_covered(owner))
        || evidence.doubt_of_frameworks(None, None) == Some(Weight::Covers)
        || !evidence.trusts_origin_at(at, span);
    (!is_doubted).then_some(report)
}

pub(super) fn unheard_of(span: Span, name: Name) -> Report {
    let report = Report::new(UNKNOWN_METHOD, span, format!("no known class has a method `{name}`"));
    Report { method: Some(name), is_guess: true, ..report }
}

fn suggestion(body: &Body, edge: &CallEdge, model: &Model) -> Option<&'static str> {
    let is_real = |text: &str| {
        Name::existing(text)
            .is_some_and(|it| model.index.project_defines(it) || model.usage.count(it) > 0)
            || model.index.world.loaded.defines_method_named(text)
    };
    let near = spelling::one_edit_from(edge.name.as_str(), is_real).into_iter().map(Name::as_str);
    let is_bare = matches!(body[edge.expr], Expr::Call(Call { form: CallForm::Identifier, .. }));
    let locals = body.locals.iter().filter(|_| is_bare).map(|local| local.name.as_str());
    spelling::suggestion(edge.name.as_str(), near.chain(locals))
}

/// Whichever of the project's methods of this name is meant, it refuses the call.
fn refused_by_all(body: &Body, call: &Call, evidence: Evidence<'_>) -> Option<Report> {
    let index = &evidence.model.index;
    let own = |&owner: &Owner| {
        index.dispatch(owner, true, call.name).methods.iter().filter(move |it| it.owner == owner)
    };
    let mut refusals = index
        .definers(call.name)
        .iter()
        .filter(|it| !it.is_universal())
        .flat_map(own)
        .map(|method| Some((method, refusal(body, call, method, evidence.model)?)));
    let (method, objection) = refusals.next()??;
    // A symbol may make another method of the name, through a macro that we do not read.
    let is_sole = evidence.is_compound()
        && !index.is_defined_by_library(call.name)
        && !index.is_doubted_anywhere(call.name);
    if !refusals.all(|it| it.is_some()) || !is_sole {
        return None;
    }
    let callee = method.owner.label(call.name);
    let report = match objection {
        Objection::Hidden(_) if evidence.is_mentioned() && evidence.is_familiar() => return None,
        Objection::Hidden(_) => Report::new(
            UNKNOWN_METHOD,
            call.name_span(),
            format!("no known class has a public method `{}`; `{callee}` is private", call.name),
        ),
        _ => arguments::unlikely(arguments::refused(call.name_span(), &objection, &callee)?),
    };
    Some(Report { method: Some(call.name), ..report })
}

fn refusal(body: &Body, call: &Call, method: &Method, model: &Model) -> Option<Objection> {
    if method.visibility == Visibility::Private
        && call.receiver.is_some_and(|it| body[it] != Expr::SelfRef)
    {
        return Some(Objection::Hidden(Visibility::Private));
    }
    let interface = match method.callable {
        Callable::Body(callee) => &model.index.context(callee).interface,
        Callable::Reader(_) => &Interface::default(),
        _ => return None,
    };
    check_written_arguments(body, call, interface).err()
}

impl Evidence<'_> {
    /// Whether the unknown receiver of the call at `span` is likely to be of a class that we have read.
    pub(super) fn trusts_origin_at(self, at: BodyRef, span: Span) -> bool {
        let (index, body) = (&self.model.index, self.model.files.body(at));
        let call = body.exprs().find_map(|(id, expr)| match *expr {
            Expr::Call(call) if call.name_span() == span => Some((id, call)),
            Expr::Call(call)
                if call.block.is_some_and(|it| {
                    matches!(body[it], Expr::BlockPass(_)) && body.span(it).end == span.end
                }) =>
            {
                Some((id, call))
            }
            Expr::Call(call)
                if body[call.args].iter().any(|&it| body.span(it).contains(span.start))
                    && self.is_symbol =>
            {
                Some((id, call))
            }
            _ => None,
        });
        let Some((id, call)) = call else { return true };
        // A block's `self` is up to the method that the block is given to.
        let around = body.exprs().skip(id.index()).filter_map(|(outer, expr)| match *expr {
            Expr::Call(Call { block: Some(block), .. })
                if body.contains(block, id) && block != id =>
            {
                Some(outer)
            }
            _ => None,
        });
        let mut values =
            call.receiver.into_iter().chain(around.filter(|_| call.receiver.is_none()));
        let is_foreign = |doubt: &Doubt| {
            doubt.covers_all()
                && !matches!(doubt.cause, Cause::ComputedNames | Cause::Stated { .. })
        };
        values.all(|value| match self.model.provenance(at, value) {
            Provenance::Constant(root) => {
                let gems = index.world.listed.with_constant(root.as_str());
                !gems.is_empty() && !gems.iter().any(|gem| gem.answers_anything())
                    || index.is_own(root)
            }
            Provenance::Doubt(owner, _) => {
                !index.doubts(owner, false).iter().any(|(_, it)| is_foreign(it))
            }
            Provenance::Method(owner, _) if index.builtin(owner.class).is_some() => {
                !index.doubts(owner, true).iter().any(|(_, it)| is_foreign(it))
            }
            Provenance::Settings => false,
            _ => true,
        })
    }
}
