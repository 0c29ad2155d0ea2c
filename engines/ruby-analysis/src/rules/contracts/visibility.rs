//! Overrides that hide a method which callers of the ancestor may use.

use rigor_core::Explain;
use rigor_ruby_signatures::{Side, Visibility};
use rigor_ruby_syntax::{Body, BodyId, Expr, Name, name};
use rustc_hash::FxHashSet;

use super::Def;
use crate::Analysis;
use crate::index::{BodyRef, Callable, Method, Owner};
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
/// - The ancestor calls the method on `self`, as a step for subclasses to fill in.
/// - A further ancestor has it no more visible than the override does.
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

pub(super) fn check(analysis: &Analysis, def: &Def) -> Option<Report> {
    let index = &analysis.index;
    if def.owner.side == Side::Singleton {
        return None;
    }
    let found = index.dispatch(def.owner, true, def.name);
    let own = found.methods.iter().find(|method| method.callable == Callable::Body(def.body))?;
    let above = index.dispatch_super(def.owner, def.name);
    let [replaced] = &*above.methods else { return None };
    let is_ancestor = index.chain(def.owner).contains(&replaced.owner)
        && (!above.uncertain || index.is_module(def.owner.class));
    // It may be the method in between that is visible by accident.
    let restores = || {
        let further = index.dispatch_super(replaced.owner, def.name);
        further.methods.iter().any(|method| method.visibility >= own.visibility)
    };
    let is_reduced = own.visibility > replaced.visibility;
    (is_ancestor && is_reduced && is_for_callers(analysis, replaced) && !restores()).then(|| {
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

/// Whether the project wrote the method for others to call. One that its owner calls on `self` is
/// a step for subclasses to fill in, and works at any visibility.
fn is_for_callers(analysis: &Analysis, method: &Method) -> bool {
    let index = &analysis.index;
    let file = match method.callable {
        // A patch of what every object has promises nothing about one class.
        _ if index.chain(Owner::instance(name!("Object"))).contains(&method.owner) => return false,
        Callable::Body(body) => body.file,
        ref other => return matches!(other, Callable::Reader(_) | Callable::Writer(_)),
    };
    let calls_it = |body: &Body| {
        body.exprs().any(|(_, expr)| match expr {
            Expr::Call(call) if call.name == method.name => {
                call.receiver.is_none_or(|receiver| body[receiver] == Expr::SelfRef)
            }
            // As in `send(:name)` and `method(:name)`.
            other => *other == Expr::Symbol(method.name),
        })
    };
    !(0..).map(BodyId).zip(&analysis.ruby(file).syntax.bodies).any(|(id, body)| {
        index.this(BodyRef { file, body: id }) == Some(method.owner) && calls_it(body)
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
