//! Where in the schema a column is written.

use rigor_ruby_index::{DataKind, FileId, Files, Hierarchy, RubyFile};
use rigor_ruby_syntax::{Expr, Name, Span, name};
use rigor_ruby_types::Type;

use super::declared_names::column_behind;
use super::tags::tables_scope;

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
