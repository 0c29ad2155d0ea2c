//! The scopes under which the schema is recorded in the index.

use rigor_ruby_syntax::{Name, name};

/// Here each table's name is tagged with the type of its records. A model's columns are tagged in
/// the scope of the model's name.
pub(crate) fn tables_scope() -> Name {
    name!("record of the table")
}

/// Here the name of each column of any table is tagged.
pub(super) fn columns_scope() -> Name {
    name!("column of any table")
}
