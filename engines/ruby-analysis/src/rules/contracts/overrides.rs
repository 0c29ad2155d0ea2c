//! Overrides whose signatures break the promise of the one that they replace.

use rigor_core::Explain;
use rigor_ruby_index::{DeclaredMethod, Fit, Index, Inquiry, fits};
use rigor_ruby_types::{Bound, Data, Parameters, Type};

use super::def::Def;
use crate::rules::report::Report;
use crate::rules::rule::{ERROR, OFF, Rule, SUPPRESSION, WARNING};

/// An override is declared to return more than the method that it replaces.
///
/// # Fires when
///
/// - Both have signatures, and the override's return type has values that the other's rules out.
///
/// ```ruby
/// class Page
///   def title = "Home" #: String
/// end
///
/// class Draft < Page
///   def title = nil #: String?
/// end
/// ```
///
/// # Does not fire when
///
/// - The override returns the same type or a narrower one.
/// - Either has no signature, or returns `void` or `untyped`.
///
/// ```ruby
/// class Shape
///   def area = 0 #: Numeric
/// end
///
/// class Square < Shape
///   def area = 4 #: Integer
/// end
/// ```
#[derive(Explain)]
#[explain(id = "def.override-return-widened", severity = "warning", since = "0.1.0", suppression = SUPPRESSION)]
struct ReturnWidened;
pub(super) const RETURN_WIDENED: Rule = Rule::new::<ReturnWidened>([OFF, WARNING, ERROR]);

/// An override is declared to accept less than the method that it replaces.
///
/// # Fires when
///
/// - Both have a signature of one overload, and a parameter of the override refuses values that the other takes.
///
/// ```ruby
/// class Store
///   #: (String | Symbol) -> void
///   def drop(key) = puts(key)
/// end
///
/// class Cache < Store
///   #: (String) -> void
///   def drop(key) = puts(key)
/// end
/// ```
///
/// # Does not fire when
///
/// - The override accepts the same type or a wider one, or either parameter is `untyped`.
/// - The method is `initialize` or `new`.
///
/// ```ruby
/// class Store
///   #: (String) -> void
///   def drop(key) = puts(key)
/// end
///
/// class Cache < Store
///   #: (String | Symbol) -> void
///   def drop(key) = puts(key)
/// end
/// ```
#[derive(Explain)]
#[explain(id = "def.override-param-narrowed", severity = "warning", since = "0.1.0", suppression = SUPPRESSION)]
struct ParamNarrowed;
pub(super) const PARAM_NARROWED: Rule = Rule::new::<ParamNarrowed>([OFF, WARNING, ERROR]);

pub(super) fn check(index: &Index, def: &Def, own: &DeclaredMethod) -> Vec<Report> {
    if matches!(def.name.as_str(), "initialize" | "initialize_copy" | "new") {
        return Vec::new();
    }
    let chain = index.chain(def.owner);
    let above = chain.iter().skip_while(|&&link| link != def.owner).skip(1);
    let Some((parent, inherited)) = above
        .filter(|link| !link.is_universal())
        .find_map(|&link| Some((link, index.declared.method(link, def.name)?)))
        .filter(|(_, inherited)| !inherited.partial)
    else {
        return Vec::new();
    };
    let this = def.owner.ty(Bound::Below);
    let (ours, theirs) =
        (index.declared.bindings(this, def.owner), index.declared.bindings(this, parent));
    let (label, replaced) = (def.label(), parent.label(def.name));
    let mut reports = Vec::new();
    let (returns, promised) = (ours.apply(own.returns()), theirs.apply(inherited.returns()));
    if exceeds(index, returns, promised) {
        let message = format!(
            "`{label}` is declared to return {returns}, but overrides `{replaced}`, which returns {promised}"
        );
        reports.push(Report::new(RETURN_WIDENED, def.span, message));
    }
    if let ([own], [inherited]) = (&*own.overloads, &*inherited.overloads) {
        let narrowed = counterparts(&own.params, &inherited.params)
            .map(|(which, takes, promised)| (which, ours.apply(takes), theirs.apply(promised)))
            .find(|&(_, takes, promised)| exceeds(index, promised, takes));
        reports.extend(narrowed.map(|(which, takes, promised)| {
            let message = format!(
                "`{label}` takes {takes} as {which}, but overrides `{replaced}`, which takes {promised}"
            );
            Report::new(PARAM_NARROWED, def.span, message)
        }));
    }
    reports
}

/// For each parameter of `inherited` that `own` has too: its description, then `own`'s type and the other.
fn counterparts(
    own: &Parameters,
    inherited: &Parameters,
) -> impl Iterator<Item = (String, Type, Type)> {
    let (fewest, most) = inherited.arity();
    let count = most.unwrap_or(fewest + inherited.optional.len() + 1);
    let positional = (0..count).filter_map(move |at| {
        let (takes, promised) = (own.positional(at, count)?, inherited.positional(at, count)?);
        Some((format!("argument {}", at + 1), takes, promised))
    });
    positional.chain(inherited.keywords.iter().filter_map(|keyword| {
        Some((format!("`{}:`", keyword.name), own.keyword(keyword.name)?, keyword.ty))
    }))
}

/// Whether `ty` surely has values that `limit` rules out.
fn exceeds(index: &Index, ty: Type, limit: Type) -> bool {
    ty.members().any(|member| {
        let witness = match member.data() {
            Data::Instance { class, args, .. } if !index.is_module(*class) => {
                let same = limit.members().filter(|other| other.class() == Some(*class));
                let mut parts = args.iter().zip(0..).filter(|_| same.clone().next().is_some());
                if parts.any(|(&arg, at)| {
                    exceeds(index, arg, Type::union(same.clone().map(|other| other.argument(at))))
                }) {
                    return true;
                }
                Type::instance(*class, Bound::Exact)
            }
            _ => member,
        };
        fits(&Inquiry::new(index), witness, limit) == Fit::No
    })
}
