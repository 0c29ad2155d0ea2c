//! Picks out the statements that bear on columns.

use std::collections::HashMap;

use crate::dialect::QualifiedName;
use crate::tokens::{Token, after, is_any, items, skip, strip};
use crate::{Column, Dialect, Table};

const OBJECTS: &[&str] = &["TABLE", "VIEW", "TYPE", "DOMAIN"];

/// Words that show, before any of [`OBJECTS`], that a statement creates something else.
#[rustfmt::skip]
const OTHER_OBJECTS: &[&str] = &[
    "AS", "EVENT", "FOR", "FUNCTION", "INDEX", "ON", "PROCEDURE", "TEMP", "TEMPORARY", "TRIGGER",
];

pub(crate) struct Reader {
    pub(crate) dialect: Dialect,
    pub(crate) tables: Vec<Table>,
    indices: HashMap<QualifiedName, usize>,
    /// What a column of each enum or domain is like.
    pub(crate) own_types: HashMap<String, Column>,
}

impl Reader {
    pub(crate) fn new(dialect: Dialect) -> Self {
        Self { dialect, tables: Vec::new(), indices: HashMap::new(), own_types: HashMap::new() }
    }

    pub(crate) fn read(&mut self, statement: &[Token]) {
        // A client's command, such as `\restrict`, has no semicolon and so comes first.
        match statement.iter().position(|token| is_any(token, &["CREATE", "ALTER"])) {
            Some(verb) if is_any(&statement[verb], &["CREATE"]) => {
                self.create(&statement[verb + 1..])
            }
            Some(verb) => self.alter(&statement[verb + 1..]),
            None => None,
        };
    }

    pub(crate) fn table(&self, name: &QualifiedName) -> Option<&Table> {
        Some(&self.tables[*self.indices.get(name)?])
    }

    fn create(&mut self, tokens: &[Token]) -> Option<()> {
        let at = tokens.iter().position(|it| is_any(it, OBJECTS) || is_any(it, OTHER_OBJECTS))?;
        let (name, rest) =
            self.dialect.qualified_name(skip(&tokens[at + 1..], &["IF", "NOT", "EXISTS"]))?;
        let mut table =
            Table { namespace: name.0.clone(), name: name.1.clone(), ..Table::default() };
        let is = |object| is_any(&tokens[at], &[object]);
        if is("TABLE") {
            table.is_complete = self.define_table(&mut table, rest).is_some();
        } else if is("VIEW") {
            let columns = self.view_columns(rest);
            // MySQL and PostgreSQL declare a view's columns in a stand-in before they define it.
            if columns.is_none() && self.table(&name).is_some() {
                return None;
            }
            (table.is_view, table.is_complete) = (true, columns.is_some());
            table.columns = columns.into_iter().flatten().map(Column::untyped).collect();
        } else {
            let like = if is("DOMAIN") {
                self.typed_column(String::new(), skip(rest, &["AS"]))
            } else {
                strip(rest, &["AS", "ENUM"])?;
                Column { rails_type: Some("enum"), ..Column::untyped(String::new()) }
            };
            self.own_types.insert(name.1, like);
            return Some(());
        }
        match self.indices.get(&name) {
            Some(&index) => self.tables[index] = table,
            None => {
                self.indices.insert(name, self.tables.len());
                self.tables.push(table);
            }
        }
        Some(())
    }

    fn alter(&mut self, tokens: &[Token]) -> Option<()> {
        let rest = strip(skip(tokens, &["FOREIGN"]), &["TABLE"])?;
        let (name, actions) =
            self.dialect.qualified_name(skip(skip(rest, &["IF", "EXISTS"]), &["ONLY"]))?;
        let index = *self.indices.get(&name)?;
        let mut table = std::mem::take(&mut self.tables[index]);
        for action in items(actions) {
            table.is_complete &= self.alter_table(&mut table, action).is_some();
        }
        self.tables[index] = table;
        Some(())
    }

    /// `None` if it changes the columns in a way that dumps have no need of.
    fn alter_table(&self, table: &mut Table, action: &[Token]) -> Option<()> {
        if let Some(element) = strip(action, &["ADD"]) {
            return self
                .add_element(table, skip(skip(element, &["COLUMN"]), &["IF", "NOT", "EXISTS"]));
        } else if let Some(change) = strip(action, &["ALTER"]).map(|it| skip(it, &["COLUMN"]))
            && after(change, &["SET", "NOT", "NULL"]).is_some()
        {
            table.require(&self.dialect.first_name(change)?);
        }
        (!is_any(&action[0], &["CHANGE", "DROP", "INHERIT", "MODIFY", "RENAME"])).then_some(())
    }
}
