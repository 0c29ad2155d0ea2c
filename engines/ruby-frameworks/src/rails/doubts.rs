//! The names that Rails has though its table does not show them.

use crate::test_data::may_be_unread_fixtures;
use rigor_ruby_index::ProjectKind;
use rigor_ruby_index::{Owner, Weight};
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::Name;
use rigor_ruby_syntax::name;

use crate::pack::Suspect;
use crate::project::{Rails, Release};

/// How the names start that Rails makes for its own use.
#[rustfmt::skip]
const GENERATED_PREFIXES: &[&str] = &[
    "after_add_for_", "after_remove_for_", "autosave_associated_records_for_", "before_add_for_",
    "before_remove_for_", "validate_associated_records_for_", "_run_",
];

pub(super) fn weigh(rails: Rails, suspect: &Suspect<'_>) -> Option<Weight> {
    let Suspect { index, name, .. } = *suspect;
    let owner = suspect.receiver.and_then(Owner::of);
    let is_unlike_table = matches!(rails.release, Release::Older | Release::Newer);
    if let Some(definer) = suspect.refused_by {
        let is_of_rails = index.builtin(definer.class).is_some_and(|it| it.is_of_framework());
        return (is_of_rails && is_unlike_table).then_some(Weight::Covers);
    }
    let is_test_case = |it: Owner| index.is_below(it.class, name!("ActiveSupport::TestCase"));
    if GENERATED_PREFIXES.iter().any(|prefix| name.as_str().starts_with(prefix))
        || owner.is_some_and(is_test_case) && may_be_unread_fixtures(suspect)
    {
        return Some(Weight::Covers);
    }
    // The controllers of an engine mostly inherit from the application's.
    let application = Owner::instance(name!("ApplicationController"));
    let is_of_engine = |it: Owner| {
        it.class.as_str().ends_with("Controller") && index.chain(it).contains(&Owner::unknown())
    };
    if owner.is_some_and(is_of_engine)
        && !index.dispatch(application, true, name).methods.is_empty()
    {
        return Some(Weight::Covers);
    }
    // A setting that spells a controller's name makes it the base of a gem's.
    let is_spelled = |it: Owner| {
        [it.class, Name::new(&format!("::{}", it.class))]
            .iter()
            .any(|&it| suspect.usage.mentions(it) > 0)
    };
    let is_base = |it: Owner| {
        it != application
            && index.is_below(it.class, name!("AbstractController::Base"))
            && is_spelled(it)
    };
    if owner.is_some_and(is_base) && !index.project_defines(name) {
        return Some(Weight::Covers);
    }
    // An engine's controllers get more from the application that mounts it.
    let is_mounted = |it: Owner| {
        index.world.kind == ProjectKind::Library
            && index.is_below(it.class, name!("ActionController::Metal"))
    };
    // A library serves other releases too, and whatever patches them.
    let is_of_rails = |it: Owner| {
        index.world.kind == ProjectKind::Library
            && index.builtin(it.class).is_some_and(|it| it.is_of_framework())
    };
    if owner.is_some_and(|it| is_mounted(it) || is_of_rails(it)) && !index.project_defines(name) {
        return Some(Weight::Weakens);
    }
    // What a newer release has added shows first in calls on the classes that it extends.
    let is_extended = |it: Owner| index.builtin(it.class).is_some() && it.side == Side::Singleton;
    if rails.release == Release::Newer
        && owner.is_some_and(is_extended)
        && !index.project_defines(name)
        && !index.world.builtins.defines(name)
        && !index.is_coined(name)
    {
        return Some(Weight::Covers);
    }
    // An older release has many names that have since been removed.
    let may_have_more =
        |it: Owner| index.builds_on_library(it) || index.builtin(it.class).is_some();
    (rails.release == Release::Older && !index.is_coined(name) && owner.is_some_and(may_have_more))
        .then_some(Weight::Weakens)
}
