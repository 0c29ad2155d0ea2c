//! The scopes under which the schema is recorded in the index.

use rigor_ruby_syntax::{Name, name};

/// That of the tags that give each table's record. A model's columns are tagged in its own.
pub(crate) fn tables_scope() -> Name {
    name!("record of the table")
}

/// That of the tags for the columns of all tables.
pub(super) fn columns_scope() -> Name {
    name!("column of any table")
}
