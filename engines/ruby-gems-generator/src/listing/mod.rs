//! Turning surveys into the table's lists.

mod ownership;
mod patches;

use std::collections::BTreeMap;

use ownership::Ownership;
use rayon::prelude::*;

use crate::built_in;
use crate::survey::{Names, Survey, Surveys, prefixes};
use crate::table::Listing;

/// A pattern with fewer letters than this would cover names that have nothing to do with the gem.
const FEWEST_LETTERS: usize = 2;

/// The lists of each gem.
pub(crate) fn list(surveys: &Surveys) -> BTreeMap<String, Listing> {
    let ownership = Ownership::new(surveys);
    surveys
        .par_iter()
        .map(|(gem, it)| (gem.clone(), listing(gem, it, surveys, &ownership)))
        .collect()
}

fn listing(gem: &str, survey: &Survey, surveys: &Surveys, ownership: &Ownership) -> Listing {
    let mut patches = patches::of(gem, surveys, ownership);
    patches.retain(|it| is_listable(it));
    let members = survey.members.values().flat_map(|it| it.shared.iter().chain(&it.singleton));
    let mixed_in = patches::of_own_modules(gem, surveys);
    let methods = members.chain(&survey.other_methods).chain(&mixed_in);
    let methods =
        methods.filter(|it| is_listable(it) && !it.starts_with('@') && !patches.contains(*it));
    let traits = [
        ("answers_anything", survey.answers_anything),
        ("extends_rails", survey.mentions.iter().any(|it| built_in::is_of_rails(it))),
    ];
    let lists = [
        ("constants", constants(gem, survey, ownership)),
        ("dependencies", survey.dependencies.clone()),
        ("methods", methods.cloned().collect()),
        ("patches", patches),
        ("traits", traits.iter().filter(|(_, holds)| *holds).map(|it| it.0.to_owned()).collect()),
    ];
    let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
    lists.map(|(list, names)| (list.to_owned(), names)).collect()
}

/// The outermost part of each constant that Ruby and Rails lack, and the top module of a gem that
/// comes with them, such as `JSON`.
fn constants(gem: &str, survey: &Survey, ownership: &Ownership) -> Names {
    let paths = survey.constants.keys().filter(|it| !it.contains('%'));
    let new = paths.clone().filter_map(|it| prefixes(it).find(|it| !built_in::is_constant(it)));
    let roots = paths.filter_map(|it| prefixes(it).next());
    let own = roots.filter(|it| ownership.is_named_after(gem, it) && !built_in::is_of_rails(it));
    new.chain(own).map(str::to_owned).collect()
}

/// Whether it is the name of a method or an instance variable, or a pattern that says something.
fn is_listable(name: &str) -> bool {
    let stem = name.strip_prefix('@').or(name.strip_suffix(['?', '!', '='])).unwrap_or(name);
    let is_word = stem.starts_with(|it: char| !it.is_numeric())
        && stem.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '%'));
    if name.contains('%') {
        is_word && stem.chars().filter(|it| it.is_alphanumeric()).count() >= FEWEST_LETTERS
    } else {
        is_word || OPERATORS.split(' ').any(|it| it == name)
    }
}

/// All but `%`, which would be read as a pattern.
const OPERATORS: &str = "[] []= + - * / ** +@ -@ ~ ! != == === =~ !~ < <= > >= <=> << >> & | ^ `";
