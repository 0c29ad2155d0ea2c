//! `ActiveRecord::Schema.define`, as `db/schema.rb` has it.

use rigor_ruby_index::{Builder, FileId, Literal, WrittenCall};
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::Type;

use crate::active_model::value_type;

/// What a table's block may call without making a column.
const CONSTRAINTS: [&str; 5] =
    ["index", "check_constraint", "exclusion_constraint", "unique_constraint", "foreign_key"];

/// Statements that change the columns of a table that has been created.
const ALTERATIONS: [&str; 7] = [
    "add_column",
    "add_reference",
    "add_belongs_to",
    "add_timestamps",
    "change_column",
    "change_table",
    "rename_column",
];

#[derive(Clone)]
pub(super) struct Table {
    pub(super) name: Name,
    /// Each with the type of its reader.
    pub(super) columns: Vec<(Name, Type)>,
    /// False if it may have columns that we cannot read.
    pub(super) is_complete: bool,
}

/// What decides the type of a column's reader.
pub(super) struct Column<'a> {
    /// Active Record's name for its type.
    pub(super) kind: &'a str,
    pub(super) is_array: bool,
    pub(super) is_required: bool,
}

impl Table {
    /// The reader `id` gives the primary key, whichever columns that is.
    pub(super) fn set_key(&mut self, key: &[Name]) {
        let id = name!("id");
        if key.len() > 1 {
            self.columns.retain(|column| column.0 != id);
            self.columns.push((id, Type::array(Type::DYNAMIC)));
        } else if key != [id] {
            self.columns.iter_mut().filter(|it| it.0 == id).for_each(|it| it.1 = Type::DYNAMIC);
        }
    }
}

impl Column<'_> {
    pub(super) fn reader_type(&self) -> Type {
        let value = value_type(self.kind);
        // The schema does not say how many dimensions an array has.
        let value = if self.is_array { Type::array(value.join(Type::DYNAMIC)) } else { value };
        // Even a required column is nil in a new record, so a test of it is never pointless.
        value.join(if self.is_required { Type::UNSEEN } else { Type::EXCUSED_NIL })
    }
}

/// The calls that define a schema, each with its file.
pub(super) fn definitions(builder: &mut Builder<'_>) -> Vec<(FileId, WrittenCall)> {
    builder.calls_of(name!("define")).into_iter().filter(|it| is_schema(&it.1)).collect()
}

/// The version of the last migration that the schema reflects.
pub(super) fn version(schema: &WrittenCall) -> i64 {
    match schema.option("version") {
        Some(&Literal::Integer(version)) => version,
        _ => 0,
    }
}

pub(super) fn tables(schema: &WrittenCall) -> impl Iterator<Item = Table> {
    schema.block_calls.iter().filter_map(|call| {
        let name = call.arguments.first()?.name()?;
        match call.name.as_str() {
            "create_table" => Some(table(name, call)),
            other => ALTERATIONS.contains(&other).then(|| Table {
                name,
                columns: Vec::new(),
                is_complete: false,
            }),
        }
    })
}

fn is_schema(call: &WrittenCall) -> bool {
    let class = match &call.receiver {
        Some(Literal::Call { receiver, .. }) => receiver.as_deref(),
        other => other.as_ref(),
    };
    let Some(Literal::Constant(path)) = class else { return false };
    call.has_block && path.as_str().ends_with("ActiveRecord::Schema")
}

pub(super) fn table(name: Name, creation: &WrittenCall) -> Table {
    let mut table = Table { name, columns: Vec::new(), is_complete: true };
    let key = creation.option("primary_key").map_or(Some(name!("id")), Literal::name);
    let kind = creation.option("id").map_or(Some(name!("integer")), Literal::name);
    if let Some(key) = key.filter(|_| creation.option("id") != Some(&Literal::Bool(false))) {
        let ty = kind.map_or(Type::DYNAMIC, |kind| value_type(kind.as_str()));
        table.columns.push((key, ty.join(Type::UNSEEN)));
    }
    for call in &creation.block_calls {
        let is_on_table = call.receiver == Some(Literal::Unknown);
        table.is_complete &= is_on_table && add_columns(call, &mut table.columns).is_some();
    }
    match creation.option("primary_key") {
        Some(Literal::List(parts)) => {
            table.set_key(&parts.iter().filter_map(Literal::name).collect::<Vec<_>>());
        }
        _ => table.set_key(key.as_slice()),
    }
    table
}

/// `None` if the call makes columns that we cannot name.
fn add_columns(call: &WrittenCall, columns: &mut Vec<(Name, Type)>) -> Option<()> {
    let kind = call.name.as_str();
    if CONSTRAINTS.contains(&kind) {
        return Some(());
    }
    let setting = |key| call.option(key);
    let names: Vec<Name> = call.positionals().iter().map(Literal::name).collect::<Option<_>>()?;
    let mut add = |name: &str, kind: &str| {
        // With a precision and no scale, a decimal is read as an integer.
        let is_whole = kind == "decimal"
            && setting("precision").is_some()
            && setting("scale").is_none_or(|scale| *scale == Literal::Integer(0));
        let column = Column {
            kind: if is_whole { "" } else { kind },
            is_array: setting("array").is_some_and(|flag| *flag != Literal::Bool(false)),
            is_required: setting("null") == Some(&Literal::Bool(false)),
        };
        columns.push((Name::new(name), column.reader_type()));
    };
    match (kind, &*names) {
        ("timestamps", []) => {
            ["created_at", "updated_at"].iter().for_each(|it| add(it, "datetime"))
        }
        ("column", [name, kind]) => add(name.as_str(), kind.as_str()),
        ("references" | "belongs_to", _) => {
            for name in &names {
                add(&format!("{name}_id"), if setting("type").is_some() { "" } else { "integer" });
                if setting("polymorphic").is_some() {
                    add(&format!("{name}_type"), "string");
                }
            }
        }
        ("virtual", [name]) => {
            add(name.as_str(), setting("type").and_then(Literal::name).map_or("", Name::as_str));
        }
        (_, []) => return None,
        _ => names.iter().for_each(|name| add(name.as_str(), kind)),
    }
    Some(())
}
