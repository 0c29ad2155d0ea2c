//! Calls of methods that the caller may not see.

use rigor_core::Explain;
use rigor_ruby_infer::Finding;
use rigor_ruby_signatures::Visibility;

use super::evidence::Evidence;
use super::report::Report;
use super::rule::{ERROR, Rule, SUPPRESSION, WARNING};

/// A private or protected method is called from outside.
///
/// # Fires when
///
/// - A private method is called on a receiver other than `self`.
/// - A protected method is called from a class that does not have it.
///
/// ```ruby
/// class Vault
///   private def secret = 1
/// end
/// Vault.new.secret
/// ```
///
/// # Does not fire when
///
/// - The call goes through `send`.
/// - A subclass makes the method public, or the class has `method_missing`.
///
/// ```ruby
/// class Vault
///   private def secret = 1
/// end
/// Vault.new.send(:secret)
/// ```
#[derive(Explain)]
#[explain(id = "def.method-visibility-mismatch", severity = "error", since = "0.1.0", suppression = SUPPRESSION)]
struct MethodVisibilityMismatch;
pub(super) const METHOD_VISIBILITY_MISMATCH: Rule =
    Rule::new::<MethodVisibilityMismatch>([WARNING, ERROR, ERROR]);

pub(super) fn hidden(
    finding: &Finding,
    visibility: Visibility,
    callee: &str,
    evidence: Evidence<'_>,
) -> Option<Report> {
    let model = evidence.model;
    let may_be_patched = evidence.is_excused()
        || model.index.is_added_by_gem(evidence.name)
        || evidence.doubt_of_frameworks(None, None).is_some();
    // A class body may call a method before the line that hides it.
    let is_class_body =
        model.index.context(finding.body).method.is_none() && !finding.body.is_top_level();
    if may_be_patched || is_class_body {
        return None;
    }
    let kind = if visibility == Visibility::Protected { "protected" } else { "private" };
    Some(Report::new(
        METHOD_VISIBILITY_MISMATCH,
        finding.span,
        format!("{kind} method `{callee}` is called from outside"),
    ))
}
