//! Overrides that hide a method which callers of the ancestor may use.

use rigor_core::Explain;
use rigor_ruby_index::{Callable, Definition, Method, Outline, Owner};
use rigor_ruby_signatures::{Side, Visibility};
use rigor_ruby_syntax::{Expr, ExprId, Name, name};
use rustc_hash::FxHashSet;

use super::def::Def;
use crate::model::Model;
use crate::rules::report::Report;
use crate::rules::rule::{ERROR, OFF, Rule, SUPPRESSION, WARNING};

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
/// - The project calls the method only on `self` or by `send`, as a step for subclasses to fill in.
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

pub(super) fn check(model: &Model, def: &Def) -> Option<Report> {
    let index = &model.index;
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
    (is_ancestor && is_reduced && is_for_callers(model, replaced) && !restores()).then(|| {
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

/// Whether the project wrote the method for others to call. One that it calls only on `self`, or
/// by `send`, is a step for subclasses to fill in, and works at any visibility.
fn is_for_callers(model: &Model, method: &Method) -> bool {
    let name = method.name;
    // A patch of what every object has promises nothing about one class.
    if model.index.chain(Owner::instance(name!("Object"))).contains(&method.owner)
        || model.index.is_from_gem(method.owner.class)
        || !matches!(method.callable, Callable::Body(_) | Callable::Reader(_) | Callable::Writer(_))
    {
        return false;
    }
    // A call on another object may as well be meant for an unrelated class's method of that name.
    let is_related = |owner| model.index.chain(owner).contains(&method.owner);
    let is_ambiguous = !model.index.definers(name).iter().copied().all(is_related);
    // Rails calls a callback that a class body names, whatever its visibility.
    let has_callbacks = model.rails().is_some();
    let mut is_step = false;
    for (_, file) in model.files.iter() {
        if !file.vocabulary.uses(name) && file.vocabulary.mentions(name) == 0 {
            continue;
        }
        for (body, context) in file.syntax.bodies.iter().zip(&file.outline.bodies) {
            let is_another = |receiver: ExprId| body[receiver] != Expr::SelfRef;
            for (_, expr) in body.exprs() {
                match *expr {
                    Expr::Call(call) if call.name != name => {}
                    Expr::Call(call) if !call.receiver.is_some_and(is_another) => is_step = true,
                    Expr::Call(_) | Expr::BlockPass(_) if is_ambiguous => {}
                    Expr::Call(_) => return true,
                    Expr::BlockPass(block) if body[block] == Expr::Symbol(name) => return true,
                    Expr::Symbol(symbol) => {
                        is_step |= symbol == name && (context.method.is_some() || has_callbacks)
                    }
                    _ => {}
                }
            }
        }
    }
    !is_step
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
