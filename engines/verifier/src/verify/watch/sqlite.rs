//! The rows in which two states of a SQLite database differ.
//!
//! Each state is opened as a private copy, so that no lock or checkpoint disturbs the server.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use hmac_sha256::Hash as Sha256;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row};
use serde_json::{Value, json};

use crate::JsonObject;
use crate::difference::{self, Difference, Key, Weight};

const MAGIC: &[u8] = b"SQLite format 3\0";

/// What SQLite's own modules add to a virtual table's name, for the tables that hold its data.
const SHADOW_ENDINGS: [&str; 11] = [
    "config", "content", "data", "docsize", "idx", "node", "parent", "rowid", "segdir", "segments",
    "stat",
];

/// All that a database holds.
#[derive(Default)]
pub(in crate::verify) struct Database {
    /// The statement that made each table, index, view and trigger, by its kind and name.
    schema: BTreeMap<String, String>,
    tables: BTreeMap<String, Table>,
}

#[derive(Default, PartialEq)]
struct Table {
    /// The columns that a row must be given.
    required: Vec<String>,
    /// By primary key or else by `rowid`.
    rows: BTreeMap<String, Value>,
    /// It holds a virtual table's index, which is rewritten even to add something.
    is_shadow: bool,
}

pub(super) fn is_database(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

impl Database {
    /// `None` if SQLite cannot read it. It takes an empty file for an empty database.
    pub(super) fn read(main: &[u8], log: &[u8]) -> Option<Self> {
        let folder = tempfile::tempdir().ok()?;
        let path = folder.path().join("copy");
        fs::write(&path, main)
            .and_then(|()| fs::write(folder.path().join("copy-wal"), log))
            .ok()?;
        Self::open(&path).ok()
    }

    /// Each table's name, with the columns that a new row must be given. The fullest comes first.
    pub(in crate::verify) fn tables(self) -> Vec<(String, Vec<String>)> {
        let mut own: Vec<_> = self.tables.into_iter().filter(|(_, it)| !it.is_shadow).collect();
        own.sort_by_key(|(_, table)| Reverse(table.rows.len()));
        own.into_iter().map(|(name, table)| (name, table.required)).collect()
    }

    pub(super) fn differences(&self, after: &Self) -> Vec<Difference> {
        let mut found = Vec::new();
        for name in keys(&self.schema, &after.schema) {
            let [old, new] = [self, after].map(|it| it.schema.get(name).map(|sql| json!(sql)));
            difference::compare(&mut found, "the schema", Key::Whole, old.as_ref(), new.as_ref());
        }
        let empty = Table::default();
        for name in keys(&self.tables, &after.tables) {
            let [old, new] = [self, after].map(|it| it.tables.get(name).unwrap_or(&empty));
            let start = found.len();
            old.compare(&mut found, name, new);
            for change in found[start..].iter_mut().filter(|_| old.is_shadow || new.is_shadow) {
                change.weight = change.weight.min(Weight::Unclear);
            }
        }
        found
    }

    fn open(path: &Path) -> rusqlite::Result<Self> {
        let connection = Connection::open(path)?;
        connection.pragma_update(None, "trusted_schema", false)?;
        let schema = pairs(
            &connection,
            "SELECT type || ' ' || name, sql FROM sqlite_schema
             WHERE sql NOT NULL AND name NOT GLOB 'sqlite_*'
             UNION SELECT 'version', 'PRAGMA user_version = ' || user_version
             FROM pragma_user_version WHERE user_version",
        )?;
        let statements = pairs(
            &connection,
            "SELECT name, sql FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'",
        )?;
        let (virtuals, stored): (Vec<_>, Vec<_>) =
            statements.into_iter().partition(|(_, sql)| sql.starts_with("CREATE VIRTUAL TABLE"));
        let tables = stored.into_iter().map(|(name, _)| {
            let table = Table::read(&connection, &name)?;
            let is_shadow = virtuals.iter().any(|(owner, sql)| is_shadow_of(&name, owner, sql));
            Ok((name, Table { is_shadow, ..table }))
        });
        Ok(Self { schema, tables: tables.collect::<rusqlite::Result<_>>()? })
    }
}

impl Table {
    fn read(connection: &Connection, name: &str) -> rusqlite::Result<Self> {
        let columns = |condition: &str| -> rusqlite::Result<Vec<String>> {
            let query = format!("SELECT name FROM pragma_table_info(?1) WHERE {condition}");
            connection.prepare(&query)?.query_map([name], |row| row.get(0))?.collect()
        };
        let required = columns(r#""notnull" AND dflt_value IS NULL"#)?;
        let mut key: Vec<_> = columns("pk ORDER BY pk")?.iter().map(|it| quoted(it)).collect();
        if key.is_empty() {
            key.push("_rowid_".into());
        }
        let key: Vec<_> = key.iter().map(|column| format!("quote({column})")).collect();
        let query = format!("SELECT {}, * FROM {}", key.join(" || ',' || "), quoted(name));
        let mut query = connection.prepare(&query)?;
        let rows = query.query_map([], |row| Ok((row.get(0)?, fields(row)?.into())))?;
        Ok(Self { required, rows: rows.collect::<rusqlite::Result<_>>()?, is_shadow: false })
    }

    fn compare(&self, found: &mut Vec<Difference>, name: &str, after: &Self) {
        for key in keys(&self.rows, &after.rows) {
            let (old, new) = (self.rows.get(key), after.rows.get(key));
            let within =
                if old.is_some() && new.is_some() { &format!("{name}[{key}]") } else { name };
            difference::compare(found, within, Key::Row, old, new);
        }
    }
}

/// Whether `table` holds data of the virtual table that `sql` makes. SQLite itself can say so only
/// if it has the module, and a server may bring its own, as for a search by vectors.
fn is_shadow_of(table: &str, owner: &str, sql: &str) -> bool {
    let sql = sql.to_ascii_lowercase();
    let module = sql.split_whitespace().skip_while(|word| *word != "using").nth(1);
    let is_built_in = module.is_some_and(|it| it.starts_with("fts") || it.starts_with("rtree"));
    let ending = table.strip_prefix(owner).and_then(|rest| rest.strip_prefix('_'));
    ending.is_some_and(|ending| !is_built_in || SHADOW_ENDINGS.contains(&ending))
}

/// A name as SQL takes it, whatever it holds.
pub(in crate::verify) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

fn pairs(connection: &Connection, query: &str) -> rusqlite::Result<BTreeMap<String, String>> {
    connection.prepare(query)?.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect()
}

/// All columns but the first, which is the key. A new column that is null changes no row.
fn fields(row: &Row<'_>) -> rusqlite::Result<JsonObject> {
    let mut fields = JsonObject::new();
    for (index, name) in row.as_ref().column_names().enumerate().skip(1) {
        let value = match row.get_ref(index)? {
            ValueRef::Null => continue,
            ValueRef::Integer(number) => json!(number),
            ValueRef::Real(number) => json!(number),
            ValueRef::Text(text) => json!(String::from_utf8_lossy(text)),
            ValueRef::Blob(bytes) => {
                let digest = Sha256::hash(bytes);
                let start: String = digest[..4].iter().map(|byte| format!("{byte:02x}")).collect();
                json!(format!("{} bytes, {start}", bytes.len()))
            }
        };
        fields.insert(name.to_owned(), value);
    }
    Ok(fields)
}

fn keys<'a, T>(
    old: &'a BTreeMap<String, T>,
    new: &'a BTreeMap<String, T>,
) -> impl Iterator<Item = &'a String> {
    old.keys().chain(new.keys().filter(|key| !old.contains_key(*key)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_behind_a_virtual_one_are_told_from_the_servers_own() {
        let file = tempfile::NamedTempFile::new().unwrap();
        // This SQLite need not have the modules, so their tables are entered as they would do it.
        let sql = "
            CREATE TABLE notes_data (id); CREATE TABLE notes_tags (id);
            CREATE TABLE near_chunks (id); CREATE TABLE nearest (id);
            PRAGMA writable_schema = ON;
            INSERT INTO sqlite_schema VALUES
                ('table', 'notes', 'notes', 0, 'CREATE VIRTUAL TABLE notes USING FTS5(text)'),
                ('table', 'near', 'near', 0, 'CREATE VIRTUAL TABLE near using vec0(at float[3])');";
        Connection::open(file.path()).unwrap().execute_batch(sql).unwrap();
        let database = Database::read(&fs::read(file.path()).unwrap(), &[]).unwrap();
        let own: Vec<_> = database.tables().into_iter().map(|(name, _)| name).collect();
        assert_eq!(own, ["nearest", "notes_tags"]);
    }
}
