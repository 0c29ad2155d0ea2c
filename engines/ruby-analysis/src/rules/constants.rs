//! Constants that do not exist.

use rigor_core::Explain;
use rigor_ruby_index::{Weight, spelling};
use rigor_ruby_infer::Finding;
use rigor_ruby_syntax::{Name, name};

use super::constant_doubts::MissingConstant;
use super::evidence::Evidence;
use super::report::Report;
use super::rule::{ERROR, INFO, Rule, SUPPRESSION, WARNING};
use crate::model::Model;

/// A constant is read that nothing defines.
///
/// # Fires when
///
/// - The constant is in no enclosing scope, no ancestor, and no library that the project requires.
/// - A class variable is read that nothing sets.
///
/// ```ruby
/// module Shop
///   class Order; end
/// end
/// Shop::Ordr.new
/// ```
///
/// # Does not fire when
///
/// - The file tests for it with `defined?`, or the code rescues `NameError`.
/// - The scope has `const_missing`, or a `const_set` that cannot be read.
/// - A gem defines it. If a gem that nothing is known of may do so, `const.unknown` may fire instead.
///
/// ```ruby
/// Rails.logger if defined?(Rails)
/// ```
#[derive(Explain)]
#[explain(id = "const.undefined", severity = "error", since = "0.1.0", suppression = SUPPRESSION)]
struct Undefined;
pub(super) const UNDEFINED: Rule = Rule::new::<Undefined>([WARNING, ERROR, ERROR]);

/// A constant is read that probably does not exist.
///
/// # Fires when
///
/// - Nothing that is known defines it, but an ancestor or a gem that has not been read could.
///
/// ```ruby
/// require "some_client"
/// Invoice.new
/// ```
///
/// # Does not fire when
///
/// - It is named like such a gem, or the project reads it three times or more.
///
/// ```ruby
/// require "some_client"
/// SomeClient.new
/// ```
#[derive(Explain)]
#[explain(id = "const.unknown", severity = "warning", since = "0.2.0", suppression = SUPPRESSION)]
struct Unknown;

pub(super) const UNKNOWN: Rule = Rule::new::<Unknown>([INFO, WARNING, WARNING]);

/// `within` is the class before the `::`. Unless `closed`, one of the scopes is in doubt.
pub(super) fn judge(
    finding: &Finding,
    name: Name,
    within: Option<Name>,
    closed: bool,
    model: &Model,
) -> Option<Report> {
    let (index, evidence) = (&model.index, Evidence::new(model, finding.body.file, name));
    let is_tested =
        model.usage.tests_for(name) || model.files.get(evidence.file).vocabulary.tests_for(name);
    // A test may make the constant for itself, by its name.
    let is_stubbed = evidence.is_in_test() && model.test_usage.mentions(name) > 0;
    if finding.is_tried
        || is_stubbed
        || index.may_be_in_any_scope(name)
        || is_tested
        || evidence.is_for_other_runtime()
        || index.world.may_be_native(name)
    {
        return None;
    }
    if let Some(scope) = within.filter(|&scope| index.is_private_constant(scope, name)) {
        let may_be_public = model.usage.count(name!("public_constant")) > 0
            || index.project_defines(name!("const_missing"));
        let message = format!("private constant `{scope}::{name}` is read from outside");
        return (!may_be_public).then(|| Report::new(UNDEFINED, finding.span, message));
    }
    let scope = within.filter(|&scope| scope != name!("Object"));
    let path = scope.map_or(name.to_string(), |scope| format!("{scope}::{name}"));
    let scopes: Vec<Name> = match within {
        Some(scope) => vec![scope],
        None => index
            .lexical_scopes(finding.body)
            .flatten()
            .map(|it| it.class)
            .chain([name!("Object")])
            .collect(),
    };
    let doubt =
        MissingConstant { finding, evidence, path: &path, within, scopes: &scopes, closed }.doubt();
    let (rule, message) = match doubt {
        None => (UNDEFINED, format!("uninitialized constant `{path}`")),
        Some(Weight::Weakens) if !evidence.is_familiar() && !evidence.is_mentioned() => {
            (UNKNOWN, format!("no constant `{path}` is known here"))
        }
        Some(_) => return None,
    };
    let neighbours = scopes.iter().flat_map(|&scope| match scope == name!("Object") {
        true => Vec::from_iter(index.nearest_top_constant(name)),
        false => index.constant_names(scope),
    });
    Some(
        Report::new(rule, finding.span, message)
            .suggesting(spelling::suggestion(name.as_str(), neighbours)),
    )
}
