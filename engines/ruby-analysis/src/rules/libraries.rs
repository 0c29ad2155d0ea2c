//! How far a finding can be trusted where Rails or a gem is involved.

use rigor_ruby_frameworks::{is_migration, is_model, records};
use rigor_ruby_index::{Callable, Owner};
use rigor_ruby_infer::{Finding, MissingMethod};
use rigor_ruby_signatures::{RailsPart, Side};
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::{Bound, Data, Type};

use crate::model::Model;

/// How the names start that Rails makes for its own use, and those that Turbo adds to its classes.
#[rustfmt::skip]
const UNLISTED_PREFIXES: &[&str] = &[
    "after_add_for_", "after_remove_for_", "autosave_associated_records_for_", "before_add_for_",
    "before_remove_for_", "broadcast", "suppressed_turbo_", "suppressing_turbo_", "turbo_",
    "validate_associated_records_for_",
];

#[rustfmt::skip]
const VALUE_CLASSES: &[&str] = &[
    "ActiveSupport::TimeWithZone", "Array", "BigDecimal", "Date", "Float", "Hash", "Integer",
    "String", "Symbol", "Time",
];

/// Whether the name may be one that a library makes while the program runs.
pub(super) fn may_supply(call: &MissingMethod, finding: &Finding, model: &Model) -> bool {
    let (index, name) = (&model.index, call.name.as_str());
    if index.is_added_by_gem(call.name) {
        return true;
    }
    let Some(rails) = model.rails() else { return false };
    let on_model = call.receiver.members().any(|member| model_of(member, model).is_some());
    let is_route = name.ends_with("_path") || name.ends_with("_url");
    rails.part == RailsPart::Application && is_route && !on_model
        || name.starts_with("find_by_") && name.contains("_and_")
        || UNLISTED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || model.usage.selects(call.name)
        // A migration sees the columns of its day.
        || is_migration(&model.files.get(finding.body.file).path) && (on_model || !call.closed)
}

/// What a member hands the calls that it lacks to.
pub(super) fn behind(member: Type, model: &Model) -> Option<Type> {
    match *member.data() {
        Data::Singleton { class, .. } => {
            let is_mailer = model.index.is_a(Owner::instance(class), name!("ActionMailer::Base"));
            (is_mailer == Some(true)).then(|| member.instance_made())
        }
        _ => Some(Type::singleton(records(member)?.known().class()?, Bound::Below)),
    }
}

/// Whether the receiver may have generated methods that are named much like its others.
pub(super) fn has_unlisted_names(receiver: Type, model: &Model) -> bool {
    let index = &model.index;
    receiver.members().filter_map(Owner::of).any(|owner| match owner.side {
        Side::Instance if is_model(index, owner.class) => false,
        Side::Instance if index.is_module(owner.class) && model.rails().is_some() => true,
        _ => index.builds_on_library(owner),
    })
}

/// Whether we know every method of this member that could have this name. `None` if neither Rails
/// nor a gem has a say in that.
pub(super) fn lists_all(
    member: Type,
    name: Name,
    finding: &Finding,
    model: &Model,
) -> Option<bool> {
    let (index, owner) = (&model.index, Owner::of(member)?);
    let is_value = member.bound() == Bound::Exact
        && owner.side == Side::Instance
        && index.builtin(owner.class).is_some_and(|class| class.is_core());
    let rails =
        model.rails().filter(|rails| rails.gems_are_known && !index.has_unbounded_definition());
    let is_new_name = || !index.is_defined_anywhere(name) && !model.usage.mentions(name);
    // A gem may name a method after a setting, but seldom one of a record.
    let is_plain = rails.is_some_and(|rails| rails.is_alone && rails.is_as_listed);
    match model_of(member, model) {
        Some(class) if member.class() == Some(class) => {
            Some(rails.is_some() && is_only_attribute_elsewhere(name, finding, model))
        }
        Some(class) => {
            let of_record = index.dispatch(Owner::instance(class), true, name).methods.first();
            let is_for_one =
                of_record.is_some_and(|it| !matches!(it.callable, Callable::Builtin(_)));
            Some(rails.is_some() && is_for_one || is_plain && is_new_name())
        }
        None if rails.is_some_and(|it| it.is_as_listed)
            && is_of_other_value(owner, name, model) =>
        {
            Some(true)
        }
        None if index.builds_on_library(owner) => Some(false),
        None => (is_plain && is_value && owner.class != name!("Object") && is_new_name())
            .then_some(true),
    }
}

/// Whether a plain value is sent a method of another kind of value, or of a relation.
fn is_of_other_value(owner: Owner, name: Name, model: &Model) -> bool {
    let has_it = |classes| model.index.builtins_named(classes, name).next().is_some();
    owner.side == Side::Instance
        && VALUE_CLASSES.contains(&owner.class.as_str())
        && (has_it(VALUE_CLASSES) || has_it(&["ActiveRecord::Relation"]))
}

/// Whether nothing suggests that a record gets this method in a way that we do not see.
fn is_only_attribute_elsewhere(name: Name, finding: &Finding, model: &Model) -> bool {
    let index = &model.index;
    let stem = name.as_str().trim_end_matches('=');
    !stem.ends_with("_ids")
        && index.definers(name).iter().all(|definer| !index.is_module(definer.class))
        && !model.files.get(finding.body.file).vocabulary.mentions(name)
        // An application that has moved to `structure.sql` may have left an old schema behind.
        && model.usage.count(name!("schema_format=")) == 0
        && !model.has_pending_migration()
        && !model.usage.selects_unnamed()
}

/// Whether a refusal may rest on a definition other than the one that runs.
pub(super) fn may_differ(receiver: Type, owner: Owner, name: Name, model: &Model) -> bool {
    let index = &model.index;
    if index.is_own(owner.class) {
        // A job's callback may change its arguments.
        let is_job = matches!(name.as_str(), "perform_later" | "perform_now");
        return is_job && model.usage.count(name!("arguments")) > 0;
    }
    let is_listed =
        |owner: Owner| index.builtin(owner.class).is_some_and(|it| it.is_of_framework());
    let builds = |made: Owner| {
        let found = index.dispatch(Owner::instance(made.class), true, name!("initialize"));
        found.methods.iter().any(|method| is_listed(method.owner))
    };
    let is_rails = is_listed(owner)
        || name == name!("new") && receiver.members().filter_map(Owner::of).any(builds);
    let is_exact = model.rails().is_some_and(|rails| rails.is_as_listed && rails.gems_are_known);
    // A library's class may well replace a method of Kernel, such as `warn`, in a way we have missed.
    let is_fallback = owner.is_universal()
        && name != name!("new")
        && receiver.members().filter_map(Owner::of).any(|it| index.builds_on_library(it));
    is_fallback || is_rails && !is_exact || index.is_added_by_gem(name)
}

/// Whether the code is of a kind that has just made the rows that it looks for.
pub(super) fn counts_on_rows(finding: &Finding, ty: Type, model: &Model) -> bool {
    let path = model.files.get(finding.body.file).path.as_str();
    let mut folders = model.settings.test_paths.iter().map(String::as_str).chain(["db"]);
    ty.members().any(|member| model_of(member, model).is_some())
        && folders.any(|folder| path.strip_prefix(folder).is_some_and(|it| it.starts_with('/')))
}

/// The model of a record, of a relation, or of a class.
fn model_of(member: Type, model: &Model) -> Option<Name> {
    let class = Owner::of(records(member).map_or(member, Type::known))?.class;
    is_model(&model.index, class).then_some(class)
}
