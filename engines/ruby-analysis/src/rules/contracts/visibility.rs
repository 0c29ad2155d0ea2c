//! Overrides that hide a method which callers of the ancestor may use.

use rigor_core::Explain;
use rigor_ruby_signatures::{Side, Visibility};
use rigor_ruby_syntax::Name;
use rustc_hash::FxHashSet;

use super::Def;
use crate::index::{Callable, Index};
use crate::outline::{Definition, Outline};
use crate::rules::rule::{ERROR, OFF, SUPPRESSION, WARNING};
use crate::rules::{Report, Rule};

/// An override is less visible than the method that it replaces.
///
/// # Fires when
///
/// - A `def` is private or protected, and a superclass or included module of the project has that method as more visible.
///
/// ```ruby
/// class Report
///   def title = "Report"
/// end
///
/// class Invoice < Report
///   private
///
///   def title = "Invoice"
/// end
///
/// [Report.new, Invoice.new].each { |report| puts report.title }
/// ```
///
/// # Does not fire when
///
/// - The replaced method is Ruby's own, or an ancestor that has not been read stands between the two.
/// - The method is made private by `module_function`, or is a hook that only Ruby calls.
///
/// ```ruby
/// class Report
///   private
///
///   def title = "Report"
/// end
///
/// class Invoice < Report
///   def title = "Invoice"
/// end
/// ```
#[derive(Explain)]
#[explain(id = "def.override-visibility-reduced", severity = "warning", since = "0.1.0", suppression = SUPPRESSION)]
struct VisibilityReduced;
pub(super) const VISIBILITY_REDUCED: Rule = Rule::new::<VisibilityReduced>([OFF, WARNING, ERROR]);

/// The methods that a file makes private or protected on purpose.
pub(super) fn hidden_names(outline: &Outline) -> FxHashSet<Name> {
    let definitions = outline.definitions.iter().map(|(_, definition)| definition);
    let hidden = definitions.clone().filter_map(|definition| match *definition {
        Definition::Method { name, visibility, .. } | Definition::Visibility(name, visibility) => {
            (visibility != Visibility::Public && !is_hook(name)).then_some(name)
        }
        _ => None,
    });
    let mut names: FxHashSet<_> = hidden.collect();
    for definition in definitions {
        if let Definition::ModuleFunction(name) = definition {
            names.remove(name);
        }
    }
    names
}

pub(super) fn check(index: &Index, def: &Def) -> Option<Report> {
    if def.owner.side == Side::Singleton {
        return None;
    }
    let found = index.dispatch(def.owner, true, def.name);
    let own = found.methods.iter().find(|method| method.callable == Callable::Body(def.body))?;
    let above = index.dispatch_super(def.owner, def.name);
    let [replaced] = &*above.methods else { return None };
    let is_ancestor = index.chain(def.owner).contains(&replaced.owner)
        && (!above.uncertain || index.is_module(def.owner.class));
    let is_written =
        matches!(replaced.callable, Callable::Body(_) | Callable::Reader(_) | Callable::Writer(_));
    let is_reduced = own.visibility > replaced.visibility;
    (is_ancestor && is_written && is_reduced && !replaced.owner.is_universal()).then(|| {
        let message = format!(
            "`{}` is {}, but overrides the {} `{}`",
            def.label(),
            word(own.visibility),
            word(replaced.visibility),
            replaced.owner.label(def.name),
        );
        Report::new(VISIBILITY_REDUCED, def.span, message)
    })
}

/// Ruby calls these whatever their visibility.
fn is_hook(method: Name) -> bool {
    method.as_str().starts_with("initialize")
        || matches!(
            method.as_str(),
            "method_missing" | "respond_to_missing?" | "marshal_dump" | "marshal_load"
        )
}

fn word(visibility: Visibility) -> &'static str {
    match visibility {
        Visibility::Public => "public",
        Visibility::Protected => "protected",
        Visibility::Private => "private",
    }
}
