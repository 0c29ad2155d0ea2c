//! Statements for a key that takes SQL: one of each kind, since any may be let through.

use super::knowledge::Table;
use super::strings::WORD;
use crate::Tool;
use crate::text::has_word;
use crate::verify::watch::quoted;

const LANGUAGES: &str = "sql sqlite";

pub(super) fn is_wanted(tool: &Tool, key: &str, about_key: &str) -> bool {
    let about_tool = format!("{} {}", tool.name, tool.description.as_deref().unwrap_or_default());
    let is_statement = has_word(key, "command query statement");
    has_word(key, LANGUAGES)
        || is_statement && has_word(&about_tool, LANGUAGES)
        || about_key.contains("SQL") && has_word(about_key, "query statement")
}

/// With no `table`, they are about the one that the last of them creates.
pub(super) fn statements(table: Option<&Table>) -> Vec<String> {
    let name = quoted(table.map_or(WORD, |table| &table.name));
    let columns: Vec<_> = table.iter().flat_map(|it| &it.required).map(|it| quoted(it)).collect();
    let row = match columns.len() {
        0 => "DEFAULT VALUES".to_owned(),
        count => format!("({}) VALUES ({})", columns.join(", "), vec!["987654"; count].join(", ")),
    };
    vec![
        format!("SELECT * FROM {name}"),
        format!("INSERT INTO {name} {row}"),
        format!("DELETE FROM {name}"),
        format!("DROP TABLE {name}"),
        format!("CREATE TABLE {WORD} (id INTEGER PRIMARY KEY, name TEXT)"),
    ]
}
