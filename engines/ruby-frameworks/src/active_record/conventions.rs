//! What Active Record finds by the name of a model or of one of its methods.

use rigor_ruby_inflector::Inflector;
use rigor_ruby_syntax::name;

use super::associations;
use super::declared_names::column_behind;
use super::relation::is_model;
use crate::convention::{ArgumentRole, Classes, Convention, Methods, Naming};

const MODELS: Classes = Classes::Matching(is_model);

pub(super) const CONVENTIONS: &[Convention] = &[
    Convention::Calls(
        MODELS,
        Methods::Matching(|hierarchy, model, name| column_behind(hierarchy, model, name).is_some()),
        "it overrides a column's method",
    ),
    Convention::Finds(
        Classes::Matching(|hierarchy, class| {
            let parent = hierarchy.superclass(class).filter(|&it| is_model(hierarchy, it));
            parent.is_some_and(|it| column_behind(hierarchy, it, name!("type")).is_some())
        }),
        "its table's `type` column holds its name",
    ),
    Convention::NamesAfterClass(MODELS, "its table, keys and partials go by its name"),
    Convention::Argument(&["scope"], ArgumentRole::First, Naming::Definition),
    Convention::Argument(associations::MACROS, ArgumentRole::Option("class_name"), Naming::Class),
    Convention::Argument(associations::MACROS, ArgumentRole::Option("source_type"), Naming::Class),
    Convention::Argument(associations::MACROS, ArgumentRole::Option("dependent"), Naming::Other),
    Convention::Spells(associations::MACROS, |class| {
        let (inflector, is_class) = (Inflector::default(), class.starts_with(char::is_uppercase));
        let one = is_class.then(|| inflector.underscore(class));
        one.into_iter().flat_map(|one| [inflector.pluralize(&one), one]).collect()
    }),
];
