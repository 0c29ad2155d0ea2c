//! What can be wrong with the declaration of an association.

use rigor_ruby_gems::ListedGem;
use rigor_ruby_index::{Inquiry, ProjectKind, spelling};
use rigor_ruby_infer::{Complaint, Fault, Message, Review};
use rigor_ruby_types::{Bound, Type};

use super::members::check_association;
use super::targets::unresolved;
use crate::rails::is_of_rails;

/// The options that every association takes, in some version of Rails from 6.1 on.
#[rustfmt::skip]
const COMMON_OPTIONS: &[&str] = &[
    "anonymous_class", "autosave", "class_name", "dependent", "deprecated", "ensuring_owner_was",
    "foreign_key", "foreign_type", "inverse_of", "primary_key", "query_constraints", "strict_loading",
    "validate",
];
const BELONGS_TO_OPTIONS: &[&str] =
    &["counter_cache", "default", "optional", "polymorphic", "required", "touch"];
const HAS_ONE_OPTIONS: &[&str] =
    &["as", "disable_joins", "required", "source", "source_type", "through", "touch"];
#[rustfmt::skip]
const HAS_MANY_OPTIONS: &[&str] = &[
    "after_add", "after_remove", "as", "before_add", "before_remove", "counter_cache", "disable_joins",
    "extend", "index_errors", "join_table", "source", "source_type", "through",
];

pub(super) fn review(index: &Inquiry<'_>, message: &Message<'_>, review: &mut Review) {
    let own_options = match message.name.as_str() {
        "belongs_to" => BELONGS_TO_OPTIONS,
        "has_one" => HAS_ONE_OPTIONS,
        "has_many" => HAS_MANY_OPTIONS,
        _ => return,
    };
    if !is_of_rails(index, message) {
        return;
    }
    let known = || COMMON_OPTIONS.iter().chain(own_options).copied();
    let keys = message.options().iter().filter_map(|it| Some((it.key?, message.symbol(it.key?)?)));
    // A gem that adds an option has to extend the list of the valid ones.
    let extends_options =
        |gem: ListedGem| gem.extends_rails() && gem.methods().any(|it| it == "valid_options");
    let may_be_added =
        || index.world.has_unknown_code || index.world.listed.iter().any(extends_options);
    for (at, key) in keys.filter(|(_, key)| !known().any(|it| it == key.as_str())) {
        let complaint = Complaint::new(
            Fault::Keyword,
            format!("unknown option `{key}:` for `{}`", message.name),
        );
        let suggestion = spelling::suggestion(key.as_str(), known());
        review
            .complaints
            .push((at, Complaint { is_sure: !may_be_added(), suggestion, ..complaint }));
    }

    let record =
        message.receiver.known().map(|class| class.instance_made().with_bound(Bound::Below));
    if let Some((at, through)) =
        message.option("through").and_then(|it| Some((it, message.symbol(it)?)))
    {
        check_association(index, record, at, through, review);
    }
    if let Some(&at) = message.written.first()
        && let Some(name) = message.symbol(at)
        && let Some(model) = record.class()
        && let Some(class) = index.tag(unresolved(model), name).and_then(Type::as_name)
        && message
            .option("class_name")
            .map_or(message.options().iter().all(|it| it.key.is_some()), |it| {
                message.type_of(it).as_name() == Some(class)
            })
        && ["through", "polymorphic"].iter().all(|key| message.option(key).is_none())
    {
        let is_sure = !index.world.has_unknown_code && index.world.kind != ProjectKind::Library;
        let complaint = Complaint::new(
            Fault::Class,
            format!("the association `{name}` needs a class `{class}`, which does not exist"),
        );
        review.complaints.push((at, Complaint { is_sure, ..complaint }));
    }
}
