//! Methods that return something other than they declare.

use rigor_core::Explain;
use rigor_ruby_index::{DeclaredMethod, Fit, Inquiry, fits};
use rigor_ruby_infer::Key;
use rigor_ruby_types::{Bound, Type};

use super::def::Def;
use crate::model::Model;
use crate::rules::report::Report;
use crate::rules::rule::{ERROR, Rule, SUPPRESSION, WARNING};

/// A method returns a value that its signature rules out.
///
/// # Fires when
///
/// - No value that the body returns fits the return type of any overload.
///
/// ```ruby
/// #: (Array[String]) -> String
/// def summary(lines) = lines.size
/// ```
///
/// # Does not fire when
///
/// - Some value that it returns fits, or is of an unknown type.
/// - The signature returns `void` or `untyped`, the body is empty, or the method is a setter.
///
/// ```ruby
/// #: (Array[String]) -> String
/// def headline(lines) = lines.first
/// ```
#[derive(Explain)]
#[explain(id = "def.return-type-mismatch", severity = "warning", since = "0.1.0", suppression = SUPPRESSION)]
struct ReturnTypeMismatch;
pub(super) const RETURN_TYPE_MISMATCH: Rule =
    Rule::new::<ReturnTypeMismatch>([WARNING, WARNING, ERROR]);

pub(super) fn check(model: &Model, def: &Def, declared: &DeclaredMethod) -> Option<Report> {
    let body = model.files.body(def.body);
    let is_empty = body.subtree(body.root).all(|id| body.node(id).is_none());
    if is_empty || is_result_ignored(def.name.as_str()) {
        return None;
    }
    let index = &model.index;
    let bindings = index.declared.bindings(def.owner.ty(Bound::Below), def.owner);
    let wanted = bindings.apply(declared.returns());
    let actual = model.facts().get(Key::Returns(def.body));
    if actual.contains(Type::UNSEEN) || fits(&Inquiry::new(index), actual, wanted) != Fit::No {
        return None;
    }
    let actual = actual.filter(|member| member != Type::EXCUSED_NIL);
    let names_values = wanted.members().any(|member| member.is_literal() && !member.is_nil());
    let actual = if names_values { actual } else { actual.widen() };
    let message = format!("`{}` is declared to return {wanted}, but returns {actual}", def.label());
    Some(Report::new(RETURN_TYPE_MISMATCH, def.span, message))
}

/// Ruby drops what `initialize` and setters return.
fn is_result_ignored(method: &str) -> bool {
    method == "initialize"
        || method.ends_with('=') && !matches!(method, "==" | "===" | "!=" | "<=" | ">=")
}
