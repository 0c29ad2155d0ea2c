//! The methods that a model's columns give.

use rigor_ruby_index::{Builder, NamePattern, Owner};
use rigor_ruby_syntax::Name;
use rigor_ruby_types::{Bound, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::database::read_tables;
use super::schema::Table;
use super::tables::{TableSettings, table_key};
use super::tags::{columns_scope, tables_scope};
use crate::active_model::attribute_methods;
use crate::expander::ONE_ARGUMENT;

pub(super) fn add(builder: &mut Builder<'_>, settings: &TableSettings, models: &[Name]) {
    // Several databases may each have a table of one name.
    let mut tables: FxHashMap<String, Vec<Table>> = FxHashMap::default();
    for table in read_tables(builder) {
        tables.entry(table_key(table.name)).or_default().push(table);
    }
    for table in tables.values().flatten() {
        builder.tag(tables_scope(), table.name, Type::DYNAMIC);
        table.columns.iter().for_each(|column| builder.tag(columns_scope(), column.0, Type::TRUE));
    }
    let handed_on = names_given_to_unknown_macros(builder);
    for &model in models {
        let hierarchy = builder.hierarchy();
        if !settings.has_own_table(hierarchy, model) {
            continue;
        }
        let found = settings.table_key(hierarchy, model).and_then(|key| tables.get(&key));
        let found = found.map_or(&[][..], Vec::as_slice);
        let is_elsewhere = settings.is_in_other_database(hierarchy, model);
        let chain = hierarchy.chain(Owner::instance(model)).to_vec();
        if is_elsewhere || found.is_empty() || found.iter().any(|table| !table.is_complete) {
            let reason = "its table was not found in the schema";
            builder.answer_anything(Owner::instance(model), reason);
            builder.open(
                Owner::singleton(model),
                &NamePattern::starting_with("find_by_"),
                reason,
                None,
            );
        }
        for table in found {
            builder.tag(tables_scope(), table.name, Type::instance(model, Bound::Below));
        }
        for &(column, ty) in found.iter().flat_map(|table| &table.columns) {
            builder.tag(model, column, Type::TRUE);
            // A gem's macro that is given the name of a column may replace its reader.
            let may_retype =
                |it: &Owner| *it == Owner::unknown() || handed_on.contains(&(it.class, column));
            let is_sure = found.len() == 1 && !is_elsewhere && !chain.iter().any(may_retype);
            add_column(builder, model, column, if is_sure { ty } else { Type::DYNAMIC });
        }
    }
}

/// The symbols that are passed to macros which no pack knows, each after the class that calls it.
fn names_given_to_unknown_macros(builder: &Builder<'_>) -> FxHashSet<(Name, Name)> {
    let unknown = builder
        .macros()
        .iter()
        .filter(|it| it.written.is_in_class_body && !builder.is_understood(it));
    unknown
        .flat_map(|used| {
            used.written.call.symbols().filter_map(|name| Some((used.owner?.class, name)))
        })
        .collect()
}

fn add_column(builder: &mut Builder<'_>, model: Name, column: Name, ty: Type) {
    let mut add = |owner, name: &str, arity, returns| {
        let name = Name::new(name);
        if !builder.surely_defines(owner, name) {
            builder.generate(owner, name, arity, returns);
        }
    };
    for (method, arity, returns) in attribute_methods(column.as_str(), ty) {
        add(Owner::instance(model), &method, arity, returns);
    }
    for (suffix, returns) in [("", Type::OF_INSTANCE.join(Type::NIL)), ("!", Type::OF_INSTANCE)] {
        add(Owner::singleton(model), &format!("find_by_{column}{suffix}"), ONE_ARGUMENT, returns);
    }
}
