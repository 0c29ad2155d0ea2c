//! What a model declares, where its columns are written, and what goes by its name.

use std::collections::BTreeSet;

use rigor_ruby_index::{DataKind, FileId, Files, Hierarchy, Macro, Owner, RubyFile};
use rigor_ruby_inflector::Inflector;
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Expr, Name, Span, name};
use rigor_ruby_types::Type;

use super::associations;
use super::relation::is_model;
use super::tags::tables_scope;
use crate::active_model::attribute_methods;
use crate::convention::{ArgumentRole, Classes, Convention, Methods, Naming};
use crate::rails::is_callback;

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

/// What a macro adds to a class, in the terms of those who read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MacroKind {
    Association,
    Scope,
    Callback,
}

impl MacroKind {
    pub fn of(written: &Macro) -> Option<Self> {
        match written.call.name.as_str() {
            "scope" => Some(Self::Scope),
            name if associations::MACROS.contains(&name) => Some(Self::Association),
            name => is_callback(name).then_some(Self::Callback),
        }
    }
}

/// The columns of a model's table, by name.
pub fn columns_of(hierarchy: &Hierarchy, model: Name) -> BTreeSet<Name> {
    let models = hierarchy.superclasses(model).filter(|&it| is_model(hierarchy, it));
    models.flat_map(|it| hierarchy.tagged_names(it)).map(Name::new).collect()
}

/// Whether a model's relations would answer the name themselves, in place of its class method.
pub fn is_taken_by_relations(hierarchy: &Hierarchy, owner: Owner, name: Name) -> bool {
    let relation = Owner::instance(name!("ActiveRecord::Relation"));
    owner.side == Side::Singleton
        && is_model(hierarchy, owner.class)
        && !hierarchy.dispatch(relation, true, name).methods.is_empty()
}

/// Where the schema has the column that gives a model this method.
pub fn column_place(
    hierarchy: &Hierarchy,
    files: &Files,
    model: Name,
    method: Name,
) -> Option<(FileId, Span)> {
    let column = column_behind(hierarchy, model, method)?;
    let is_its = |table: &&str| {
        let record = hierarchy.tag(tables_scope(), Name::new(table)).and_then(Type::class);
        record.is_some_and(|it| hierarchy.superclasses(it).any(|it| it == model))
    };
    let table = hierarchy.tagged_names(tables_scope()).filter(is_its).min()?;
    files.iter().find_map(|(id, file)| {
        let span = match DataKind::of(&file.path) {
            _ if file.path.ends_with("schema.rb") => in_schema(file, table, column),
            Some(DataKind::Structure) => in_dump(file, table, column),
            _ => None,
        };
        Some((id, span?))
    })
}

fn column_behind(hierarchy: &Hierarchy, model: Name, method: Name) -> Option<Name> {
    let gives = |column: &Name| {
        method.as_str().contains(column.as_str())
            && attribute_methods(column.as_str(), Type::DYNAMIC)
                .into_iter()
                .any(|it| it.0 == method.as_str())
    };
    columns_of(hierarchy, model).into_iter().filter(gives).max_by_key(|it| it.as_str().len())
}

/// A column that is only implied, such as `id`, is at its table's name.
fn in_schema(file: &RubyFile, table: &str, column: Name) -> Option<Span> {
    let body = &file.syntax.bodies[0];
    let subject = |id, wanted: &str| {
        let Expr::Call(call) = body[id] else { return None };
        let first = *body[call.args].first()?;
        let is_wanted = match &body[first] {
            Expr::String(text) => **text == *wanted,
            other => *other == Expr::Symbol(Name::new(wanted)),
        };
        is_wanted.then(|| (call, body.span(first)))
    };
    let mut tables = body.exprs().filter_map(|(id, _)| subject(id, table));
    let (creation, whole) = tables.find(|it| it.0.name == name!("create_table"))?;
    let own = body.subtree(creation.block?).find_map(|id| subject(id, column.as_str()));
    Some(own.map_or(whole, |it| it.1))
}

fn in_dump(file: &RubyFile, table: &str, column: Name) -> Option<Span> {
    let text = str::from_utf8(file.syntax.text.bytes()).ok()?;
    let table = table.rsplit('.').next()?;
    let columns = text.match_indices("CREATE TABLE").find_map(|(start, _)| {
        let head = text[start..].split('(').next()?;
        let before = head.trim_end().trim_end_matches(['"', '`']).strip_suffix(table)?;
        before.ends_with([' ', '.', '"', '`']).then(|| &text[start + head.len()..])
    })?;
    let mut words = columns.split(|c: char| !c.is_alphanumeric() && c != '_');
    let word = words.find(|it| *it == column.as_str())?;
    let start = (word.as_ptr().addr() - text.as_ptr().addr()) as u32;
    Some(Span { start, end: start + word.len() as u32 })
}
