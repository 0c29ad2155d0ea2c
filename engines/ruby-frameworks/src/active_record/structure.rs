//! `db/structure.sql`, the schema as the database has dumped it.

use rigor_ruby_index::RubyFile;
use rigor_ruby_syntax::Name;
use rigor_sql_schema::{Dialect, Schema};

use super::schema::{Column, Table};

/// What one dump says.
struct Dump {
    schema: Schema,
    /// The version of the last migration that it lists.
    version: i64,
}

pub(super) fn version(file: &RubyFile) -> i64 {
    file.data(Dump::read).version
}

pub(super) fn tables(file: &RubyFile) -> Vec<Table> {
    let schema = &file.data(Dump::read).schema;
    let mut tables = Vec::new();
    for dumped in &schema.tables {
        let readers = dumped.columns.iter().map(|it| {
            let column = Column {
                kind: it.rails_type.filter(|_| !it.is_whole_decimal).unwrap_or_default(),
                is_array: it.is_array,
                is_required: !it.is_nullable,
            };
            (Name::new(&it.name), column.reader_type())
        });
        let mut table = Table {
            name: Name::new(&dumped.name),
            columns: readers.collect(),
            is_complete: dumped.is_complete && schema.is_complete,
        };
        table.set_key(&dumped.primary_key.iter().map(|it| Name::new(it)).collect::<Vec<_>>());
        // The search path decides whether a model has to name the namespace.
        if let Some(namespace) = dumped.namespace.as_ref().filter(|it| *it != "public") {
            let name = Name::new(&format!("{namespace}.{}", dumped.name));
            tables.push(Table { name, ..table.clone() });
        }
        tables.push(table);
    }
    tables
}

impl Dump {
    fn read(sql: &str) -> Self {
        let insertion = sql.rsplit_once("schema_migrations").map_or("", |it| it.1);
        let versions = insertion.split('\'').filter_map(|it| it.parse().ok());
        Self {
            schema: rigor_sql_schema::read(sql, Dialect::of(sql)),
            version: versions.max().unwrap_or(0),
        }
    }
}
