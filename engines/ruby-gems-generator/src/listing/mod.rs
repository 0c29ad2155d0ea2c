//! Turning surveys into the table's lists.

mod mixing;
mod names;
mod ownership;
mod patches;

use std::collections::BTreeMap;

use mixing::Modules;
pub(crate) use names::matches;
use ownership::Ownership;
use rayon::prelude::*;

use crate::built_in;
use crate::survey::{ConstantKind, Names, Survey, Surveys, prefixes};
use crate::table::Listing;

/// The lists of each gem.
pub(crate) fn list(surveys: &Surveys) -> BTreeMap<String, Listing> {
    let ownership = Ownership::new(surveys);
    surveys
        .par_iter()
        .map(|(gem, it)| (gem.clone(), listing(gem, it, surveys, &ownership)))
        .collect()
}

fn listing(gem: &str, survey: &Survey, surveys: &Surveys, ownership: &Ownership) -> Listing {
    let modules = Modules::new(gem, surveys);
    let sides = survey.members.values().flat_map(|it| [&it.shared, &it.singleton]);
    let defined = sides.flat_map(|it| &it.names).chain(&survey.other_methods).cloned();
    // Its modules may include those of other gems.
    let mixed_in = modules.names(modules.own().filter(|it| !built_in::is_class(it)));
    let mixable = survey.constants.iter().filter(|(_, kind)| **kind != ConstantKind::Class);
    let open_modules: Names =
        mixable.map(|it| it.0).filter(|it| modules.is_open(it)).cloned().collect();
    let mut methods =
        names::tidy(defined.chain(mixed_in).filter(|it| !it.starts_with('@')).collect());

    let mut listing = Listing::new();
    for (namespace, patches) in patches::by_namespace(gem, surveys, &modules, ownership) {
        let mut patches = names::tidy(patches);
        patches.retain(|it| !names::is_common_form(it));
        methods.retain(|it| !patches.contains(it));
        listing.insert(format!("patches:{namespace}"), patches);
    }
    let traits = [
        ("answers_anything", survey.answers_anything || !open_modules.is_empty()),
        ("extends_rails", survey.mentions.iter().any(|it| built_in::is_of_rails(it))),
    ];
    let lists = [
        ("constants", constants(gem, survey, ownership)),
        ("dependencies", survey.dependencies.clone()),
        ("methods", methods),
        ("open_modules", open_modules),
        ("traits", traits.iter().filter(|(_, holds)| *holds).map(|it| it.0.to_owned()).collect()),
    ];
    listing.extend(lists.map(|(list, names)| (list.to_owned(), names)));
    listing.retain(|_, names| !names.is_empty());
    listing
}

/// The outermost part of each constant that Ruby and Rails lack, and the top module of a gem that
/// comes with them, such as `JSON`.
fn constants(gem: &str, survey: &Survey, ownership: &Ownership) -> Names {
    let paths = survey.constants.keys();
    let new = paths.clone().filter_map(|it| prefixes(it).find(|it| !built_in::is_constant(it)));
    let roots = paths.filter_map(|it| prefixes(it).next());
    let own = roots.filter(|it| ownership.is_named_after(gem, it) && !built_in::is_of_rails(it));
    new.chain(own).map(str::to_owned).collect()
}
