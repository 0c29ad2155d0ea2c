//! Migrations: the arguments of their statements, and the columns that they show if no schema does.

use rigor_ruby_index::{Builder, Callable, Inquiry, Literal, Owner, WrittenCall};
use rigor_ruby_infer::{Complaint, Fault, Message, Review};
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::Type;

use super::schema::{Table, table};
use super::tags::{columns_scope, tables_scope};

/// Whether the path lies in a folder such as `db/migrate`, `db/post_migrate` or `db/data`.
pub fn is_migration(path: &str) -> bool {
    let mut folders = path.split('/').skip_while(|&it| it != "db").skip(1);
    folders.next().is_some_and(|it| it == "data" || it.contains("migrat"))
        && folders.next().is_some()
}

/// The tables that migrations create, with every column that they have ever had.
pub(super) fn read_tables(builder: &mut Builder<'_>) -> Vec<Table> {
    let files = builder.files();
    let mut calls = |name| {
        builder
            .calls_of(name)
            .into_iter()
            .filter(|it| is_migration(&files.get(it.0).path))
            .map(|it| it.1)
    };
    let named = |call: &[Literal], at: usize| call.get(at)?.name();
    let created =
        calls(name!("create_table")).filter_map(|it| Some(table(named(&it.arguments, 0)?, &it)));
    let mut tables: Vec<_> = created.collect();
    for call in calls(name!("rename_table")) {
        let old = tables.iter().find(|it| Some(it.name) == named(&call.arguments, 0));
        let renamed = old.zip(named(&call.arguments, 1)).map(|(old, name)| Table {
            name,
            columns: old.columns.clone(),
            ..*old
        });
        tables.extend(renamed);
    }
    for call in calls(name!("add_column")) {
        let table = tables.iter_mut().find(|it| Some(it.name) == named(&call.arguments, 0));
        table
            .zip(named(&call.arguments, 1))
            .into_iter()
            .for_each(|(table, column)| table.columns.push((column, Type::DYNAMIC)));
    }
    // No migration spells these two, so nothing else would excuse them.
    let stamps =
        |call: &WrittenCall| call.block_calls.iter().any(|it| it.name == name!("timestamps"));
    let mut stamped: Vec<_> = calls(name!("add_timestamps")).collect();
    stamped.extend(calls(name!("change_table")).filter(stamps));
    for table in &mut tables {
        if stamped.iter().any(|call| named(&call.arguments, 0) == Some(table.name)) {
            table
                .columns
                .extend([name!("created_at"), name!("updated_at")].map(|it| (it, Type::DYNAMIC)));
        }
    }
    // A later migration may have changed any type, and may add columns in ways that are not read.
    for table in &mut tables {
        table.columns.iter_mut().for_each(|column| column.1 = Type::DYNAMIC);
        table.is_complete = true;
    }
    tables
}

/// How many positional arguments a statement needs.
pub(super) fn fewest_arguments(statement: &str) -> Option<usize> {
    Some(match statement {
        "add_column" | "change_column" | "change_column_null" | "rename_column"
        | "rename_index" => 3,
        "add_index"
        | "add_reference"
        | "add_belongs_to"
        | "add_foreign_key"
        | "add_check_constraint"
        | "remove_column"
        | "remove_reference"
        | "rename_table" => 2,
        _ => return None,
    })
}

/// A migration hands its statements to the connection through `method_missing`.
pub(super) fn review(index: &Inquiry<'_>, message: &Message<'_>, review: &mut Review) {
    if message.name == name!("add_index") {
        review_index(index, message, review);
    }
    if let Some(fewest) = fewest_arguments(message.name.as_str())
        && let Some(owner) = Owner::of(message.receiver)
        && message.is_on_self
        && !message.has_splat
        && message.positional.len() < fewest
        && index.is_below(owner.class, name!("ActiveRecord::Migration"))
        && index
            .dispatch(owner, false, message.name)
            .methods
            .iter()
            .all(|it| matches!(it.callable, Callable::Builtin(_)))
    {
        let (name, given) = (message.name, message.positional.len());
        let text =
            format!("wrong number of arguments to `{name}` (given {given}, expected {fewest})");
        review.complaints.push((message.expr, Complaint::new(Fault::Count, text)));
    }
}

/// A column that is indexed is in the schema or, if it has since been dropped, in another migration.
fn review_index(index: &Inquiry<'_>, message: &Message<'_>, review: &mut Review) {
    let &[table, columns, ..] = message.positionals() else { return };
    let Some(table) = message.symbol(table).filter(|&it| index.tag(tables_scope(), it).is_some())
    else {
        return;
    };
    // `references` and `timestamps` make these without spelling them.
    let is_implied =
        |column: Name| ["_id", "_type", "_at"].iter().any(|it| column.as_str().ends_with(it));
    for (at, column) in message.symbols(columns) {
        if index.tag(columns_scope(), column).is_none() && !is_implied(column) {
            let complaint = Complaint::new(
                Fault::Attribute,
                format!("the table `{table}` has no column `{column}`"),
            );
            review.complaints.push((
                at,
                Complaint { subject: Some((Type::BOT, column)), is_sure: false, ..complaint },
            ));
        }
    }
}
