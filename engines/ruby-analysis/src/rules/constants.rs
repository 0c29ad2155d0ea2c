//! Constants that do not exist.

use rigor_core::Explain;
use rigor_ruby_index::spelling;
use rigor_ruby_infer::Finding;
use rigor_ruby_syntax::{Name, name};

use super::report::Report;
use super::rule::{ERROR, Rule, SUPPRESSION, WARNING};
use crate::model::Model;

/// A constant is read that nothing defines.
///
/// # Fires when
///
/// - The constant is in no enclosing scope, no ancestor, and no library that the project requires.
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
/// - A gem that has not been read may define it, and its name is no near miss of a real one.
///
/// ```ruby
/// Rails.logger if defined?(Rails)
/// ```
#[derive(Explain)]
#[explain(id = "const.undefined", severity = "error", since = "0.1.0", suppression = SUPPRESSION)]
struct Undefined;
pub(super) const UNDEFINED: Rule = Rule::new::<Undefined>([WARNING, ERROR, ERROR]);

/// Short names are too often one letter from each other for that to mean anything.
const MIN_TELLING_LENGTH: usize = 5;
/// Below this, one replaced letter may give the name of a gem, as `Spring` is to `String`.
const MIN_UNMISTAKABLE_LENGTH: usize = 9;

pub(super) fn judge(
    finding: &Finding,
    name: Name,
    within: Option<Name>,
    closed: bool,
    model: &Model,
) -> Option<Report> {
    let index = &model.index;
    if finding.is_tried || index.may_be_in_any_scope(name) || model.usage.tests_for(name) {
        return None;
    }
    if let Some(scope) = within.filter(|&scope| index.is_private_constant(scope, name)) {
        let is_republished = model.usage.count(name!("public_constant")) > 0;
        return (!is_republished && !index.project_defines(name!("const_missing"))).then(|| {
            Report::new(
                UNDEFINED,
                finding.span,
                format!("private constant `{scope}::{name}` is read from outside"),
            )
        });
    }
    let is_in_own_scope = within.is_some_and(|scope| index.is_own(scope));
    let is_proven = closed
        && !index.has_unread_code
        && !index.has_unbounded_definition()
        && (is_in_own_scope || !model.settings.packaged);
    let is_rare = || {
        model.usage.count(name) <= 2
            && !model.usage.mentions(name)
            && !index.declares_constant_named(name)
            && !index.world.may_define(name)
    };
    // Names in capitals come in families, such as those of `Errno`, that differ by one letter.
    if !is_proven && !((closed || name.as_str().contains(char::is_lowercase)) && is_rare()) {
        return None;
    }
    let scopes: Vec<Name> = match within {
        Some(scope) => vec![scope],
        None => index
            .lexical_scopes(finding.body)
            .flatten()
            .map(|owner| owner.class)
            .chain([name!("Object")])
            .collect(),
    };
    let neighbours: Vec<_> = scopes.iter().flat_map(|&scope| index.constant_names(scope)).collect();
    let is_telling = |meant: &str| {
        let Some(edit) = spelling::edit(name.as_str(), meant) else { return false };
        let may_be_gem = within.is_none()
            && edit.kind == spelling::SlipKind::Replaced
            && meant.len() < MIN_UNMISTAKABLE_LENGTH;
        meant.len() >= MIN_TELLING_LENGTH && edit.is_unnatural() && !may_be_gem
    };
    if !is_proven && !spelling::slips(name.as_str(), neighbours.iter().copied()).any(is_telling) {
        return None;
    }
    let scope = within
        .filter(|&scope| scope != name!("Object"))
        .map(|scope| format!("{scope}::"))
        .unwrap_or_default();
    let report =
        Report::new(UNDEFINED, finding.span, format!("uninitialized constant `{scope}{name}`"));
    Some(report.suggesting(spelling::suggestion(name.as_str(), neighbours)))
}
