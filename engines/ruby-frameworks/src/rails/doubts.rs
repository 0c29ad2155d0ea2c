//! The names that Rails has though its table does not show them.

use rigor_ruby_index::{Hierarchy, Owner, ProjectKind, Weight};
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Name, name};

use crate::pack::Suspect;
use crate::project::{Rails, Release};
use crate::test_data::may_be_unread_fixtures;

/// How the names start that Rails makes for its own use.
#[rustfmt::skip]
const GENERATED_PREFIXES: &[&str] = &[
    "after_add_for_", "after_remove_for_", "autosave_associated_records_for_", "before_add_for_",
    "before_remove_for_", "validate_associated_records_for_", "_run_",
];

pub(super) fn weigh(rails: Rails, suspect: &Suspect<'_>) -> Option<Weight> {
    let Suspect { index, name, .. } = *suspect;
    if let Some(definer) = suspect.refused_by {
        let is_unlike_table = matches!(rails.release, Release::Older | Release::Newer);
        return (is_unlike_table && is_class_of_rails(index, definer)).then_some(Weight::Covers);
    }
    if GENERATED_PREFIXES.iter().any(|prefix| name.as_str().starts_with(prefix)) {
        return Some(Weight::Covers);
    }
    let owner = Owner::of(suspect.receiver?)?;
    let is_test_case = index.is_below(owner.class, name!("ActiveSupport::TestCase"));
    if is_test_case && may_be_unread_fixtures(suspect) || is_shared_with_engine(owner, suspect) {
        return Some(Weight::Covers);
    }
    // A library runs under other releases too, and its controllers get more from each application.
    let is_hosted = index.world.kind == ProjectKind::Library
        && (is_class_of_rails(index, owner)
            || index.is_below(owner.class, name!("ActionController::Metal")))
        && !index.project_defines(name);
    is_hosted.then_some(Weight::Weakens).or_else(|| of_release(rails.release, owner, suspect))
}

fn is_class_of_rails(index: &Hierarchy, owner: Owner) -> bool {
    index.builtin(owner.class).is_some_and(|it| it.is_of_framework())
}

/// An engine's controllers inherit from the application's base controller, or from one that a
/// setting names. So either side may call the other's methods.
fn is_shared_with_engine(owner: Owner, suspect: &Suspect<'_>) -> bool {
    let Suspect { index, name, usage, .. } = *suspect;
    let base = Owner::instance(name!("ApplicationController"));
    let is_below_engine = owner.class.as_str().ends_with("Controller")
        && index.chain(owner).contains(&Owner::unknown());
    let is_above_engine = owner != base
        && index.is_below(owner.class, name!("AbstractController::Base"))
        && [owner.class, Name::new(&format!("::{}", owner.class))]
            .iter()
            .any(|&it| usage.mentions(it) > 0);
    is_below_engine && !index.dispatch(base, true, name).methods.is_empty()
        || is_above_engine && !index.project_defines(name)
}

fn of_release(release: Release, owner: Owner, suspect: &Suspect<'_>) -> Option<Weight> {
    let Suspect { index, name, .. } = *suspect;
    let is_built_in = index.builtin(owner.class).is_some();
    match release {
        Release::BuiltIn | Release::Unknown => None,
        _ if index.is_coined(name) => None,
        // It has many names that have since been removed.
        Release::Older => {
            (is_built_in || index.builds_on_library(owner)).then_some(Weight::Weakens)
        }
        // What it has added shows first in calls on the classes that it extends.
        Release::Newer => {
            let is_new = !index.project_defines(name) && !index.world.builtins.defines(name);
            (is_built_in && owner.side == Side::Singleton && is_new).then_some(Weight::Covers)
        }
    }
}
