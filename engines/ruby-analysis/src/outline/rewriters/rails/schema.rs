//! `ActiveRecord::Schema.define`, as `db/schema.rb` has it.

use rigor_ruby_syntax::{Body, Call, Expr, ExprId, Name, Variable, name};

use crate::outline::rewriters::{Site, literal_name, option};
use crate::outline::{Definition, Schema, Table, TargetId};
use crate::types::{Bound, Type};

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

pub(in crate::outline::rewriters) fn rewrite(site: &mut Site<'_, '_>) -> bool {
    let body = site.place.body;
    let ("define", Some(receiver), Some(block)) =
        (site.name.as_str(), site.call.receiver, site.call.block)
    else {
        return false;
    };
    let spells = |word| {
        body.subtree(receiver)
            .any(|id| matches!(body[id], Expr::Constant { name, .. } if name == word))
    };
    if !spells(name!("ActiveRecord")) || !spells(name!("Schema")) {
        return false;
    }
    let mut schema = Schema::default();
    if let Some(&Expr::Integer(Some(version))) = site.option("version").map(|it| &body[it]) {
        schema.version = version;
    }
    for call in calls(body, block) {
        let Some(name) = body[call.args].first().and_then(|&it| literal_name(body, it)) else {
            continue;
        };
        if call.name.as_str() == "create_table" {
            schema.tables.push(table(body, name, call));
        } else if ALTERATIONS.contains(&call.name.as_str()) {
            schema.tables.push(Table { name, columns: Vec::new(), is_complete: false });
        }
    }
    site.walker.outline.definitions.push((TargetId::OBJECT, Definition::Schema(Box::new(schema))));
    true
}

/// What the reader of a column or an attribute of this kind returns, nil aside.
pub(super) fn value_type(kind: &str) -> Type {
    let instance = |class| Type::instance(Name::new(class), Bound::Below);
    match kind {
        "string" | "text" | "citext" | "uuid" | "binary" => Type::STRING,
        "integer" | "bigint" | "big_integer" | "serial" | "bigserial" => Type::INTEGER,
        "float" => Type::FLOAT,
        "decimal" => instance("BigDecimal"),
        "boolean" => Type::BOOL,
        "date" => instance("Date"),
        "datetime" | "timestamp" | "timestamptz" | "time" => {
            instance("ActiveSupport::TimeWithZone")
        }
        _ => Type::DYNAMIC,
    }
}

fn calls(body: &Body, within: ExprId) -> impl Iterator<Item = &Call> {
    body.subtree(within).filter_map(|id| match &body[id] {
        Expr::Call(call) => Some(call),
        _ => None,
    })
}

fn table(body: &Body, name: Name, creation: &Call) -> Table {
    let mut table = Table { name, columns: Vec::new(), is_complete: true };
    let setting = |key| option(body, &body[creation.args], key);
    let key = setting("primary_key").map_or(Some(name!("id")), |it| literal_name(body, it));
    let kind = setting("id").map_or(Some(name!("integer")), |it| literal_name(body, it));
    if let Some(key) = key.filter(|_| setting("id").is_none_or(|it| body[it] != Expr::Bool(false)))
    {
        let ty = kind.map_or(Type::DYNAMIC, |kind| value_type(kind.as_str()));
        table.columns.push((key, ty.join(Type::UNSEEN)));
    }
    let is_on_table = |call: &&Call| {
        call.receiver.is_some_and(|it| matches!(body[it], Expr::Variable(Variable::Local(_))))
    };
    for call in creation.block.into_iter().flat_map(|block| calls(body, block)).filter(is_on_table)
    {
        table.is_complete &= add_columns(body, call, &mut table.columns).is_some();
    }
    // The reader `id` gives the primary key, whichever columns that is.
    for (column, ty) in &mut table.columns {
        if *column == name!("id") && key != Some(*column) {
            *ty = Type::DYNAMIC;
        }
    }
    table
}

/// `None` if the call makes columns that we cannot name.
fn add_columns(body: &Body, call: &Call, columns: &mut Vec<(Name, Type)>) -> Option<()> {
    let (kind, args) = (call.name.as_str(), &body[call.args]);
    if CONSTRAINTS.contains(&kind) {
        return Some(());
    }
    let setting = |key| option(body, args, key).map(|value| &body[value]);
    let names = args.iter().filter(|&&arg| !matches!(body[arg], Expr::Hash { .. }));
    let names: Vec<Name> = names.map(|&arg| literal_name(body, arg)).collect::<Option<_>>()?;
    let mut add = |name: &str, kind: &str| {
        // With a precision and no scale, a decimal is read as an integer.
        let is_whole = kind == "decimal"
            && setting("precision").is_some()
            && setting("scale").is_none_or(|scale| *scale == Expr::Integer(Some(0)));
        let value = if is_whole { Type::DYNAMIC } else { value_type(kind) };
        // The schema does not say how many dimensions an array has.
        let is_array = setting("array").is_some_and(|flag| *flag != Expr::Bool(false));
        let value = if is_array { Type::array(value.join(Type::DYNAMIC)) } else { value };
        // Even a required column is nil in a new record, so a test of it is never pointless.
        let is_required = setting("null") == Some(&Expr::Bool(false));
        let absent = if is_required { Type::UNSEEN } else { Type::QUIET_NIL };
        columns.push((Name::new(name), value.join(absent)));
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
        (_, []) => return None,
        _ => names.iter().for_each(|name| add(name.as_str(), kind)),
    }
    Some(())
}
