//! Instance variables and class variables that nothing sets.

use rigor_ruby_index::{Owner, spelling};
use rigor_ruby_infer::Finding;
use rigor_ruby_syntax::{Name, name};

use super::constants::UNDEFINED;
use super::evidence::Evidence;
use super::missing_method::UNDEFINED_METHOD;
use super::report::Report;
use super::unknown_receiver::UNKNOWN_METHOD;
use crate::model::Model;

/// `method` is called on the variable. With none it is a class variable, whose read raises.
pub(super) fn unset(
    finding: &Finding,
    name: Name,
    owner: Owner,
    method: Option<Name>,
    model: &Model,
) -> Option<Report> {
    let (index, evidence) = (&model.index, Evidence::new(model, finding.body.file, name));
    if index.world.listed.patch(name) || index.is_added_by_test(name) {
        return None;
    }
    let Some(method) = method else {
        let is_doubted = evidence.is_mentioned()
            || !index.is_own(owner.class)
            || index.builds_on_library(owner)
            || !index.doubts(owner, false).is_empty();
        let message = format!("uninitialized class variable `{name}`");
        return (!is_doubted).then(|| Report::new(UNDEFINED, finding.span, message));
    };
    let is_used = |name: Name| model.usage.count(name) + model.usage.mentions(name) > 0;
    let mut methods = index.method_names(owner, false).into_iter().filter_map(Name::existing);
    let rule = match index.variable(owner, name).is_never_set {
        _ if methods.any(|it| spelling::is_misspelt_initialize(it) && is_used(it)) => return None,
        _ if index.is_patched_on(Owner::instance(name!("NilClass")), method)
            && !(Evidence { name: method, ..evidence }).is_core_name() =>
        {
            return None;
        }
        _ if index.may_be_on_any_object(method) => return None,
        // It may be a controller that renders the template.
        _ if model.files.get(evidence.file).syntax.is_template
            && index.is_set_by_unplaced_class(name) =>
        {
            return None;
        }
        true => UNDEFINED_METHOD,
        false if index.is_mixin(owner) && index.known_hosts(owner).is_none() => {
            return None;
        }
        false
            if evidence.is_in_test()
                || index.world.builtins.defines(Name::new(&name.as_str()[1..]))
                    && index.builds_on_library(owner) =>
        {
            return None;
        }
        false => UNKNOWN_METHOD,
    };
    let message = format!("undefined method `{method}` for nil: nothing sets `{name}`");
    let suggestion = spelling::suggestion(name.as_str(), index.variable_names(owner));
    Some(Report {
        method: Some(method),
        ..Report::new(rule, finding.span, message).suggesting(suggestion)
    })
}
