//! The columns and the primary key in `CREATE TABLE`.

use crate::statements::Reader;
use crate::tokens::{Token, after, is_any, items, parenthesized, strip};
use crate::{Dialect, Table};

const CONSTRAINTS: &[&str] = &["CHECK", "CONSTRAINT", "FOREIGN", "NOT", "PRIMARY", "UNIQUE"];

/// Elsewhere these are names of columns.
const MYSQL_INDICES: &[&str] = &["FULLTEXT", "INDEX", "KEY", "SPATIAL"];

impl Reader {
    /// Reads what follows the table's name. `None` if it may have columns that were not found.
    pub(crate) fn define_table(&self, table: &mut Table, tokens: &[Token]) -> Option<()> {
        if let Some(parent) = strip(tokens, &["PARTITION", "OF"]) {
            return self.inherit(table, parent);
        }
        let (elements, clauses) = parenthesized(tokens)?;
        let parents = after(clauses, &["INHERITS"]).and_then(parenthesized).unwrap_or_default().0;
        let mut is_complete = after(clauses, &["SELECT"]).is_none();
        for parent in items(parents) {
            is_complete &= self.inherit(table, parent).is_some();
        }
        for element in items(elements) {
            is_complete &= self.add_element(table, element).is_some();
        }
        is_complete.then_some(())
    }

    /// Adds a column or a constraint.
    pub(crate) fn add_element(&self, table: &mut Table, element: &[Token]) -> Option<()> {
        let key = after(element, &["PRIMARY", "KEY"]);
        if self.is_constraint(element) {
            let list = key.and_then(|key| {
                parenthesized(&key[key.iter().position(|it| *it == Token::Mark('('))?..])
            });
            if let Some((names, _)) = list {
                table.set_primary_key(
                    items(names).filter_map(|it| self.dialect.first_name(it)).collect(),
                );
            }
            return Some(());
        }
        let name =
            self.dialect.first_name(element).filter(|_| strip(element, &["LIKE"]).is_none())?;
        let column = self.typed_column(name.clone(), &element[1..]);
        match table.columns.iter_mut().find(|inherited| inherited.name == name) {
            Some(inherited) => *inherited = column,
            None => table.columns.push(column),
        }
        if key.is_some() {
            table.set_primary_key(vec![name]);
        } else if after(element, &["NOT", "NULL"]).is_some() {
            table.require(&name);
        }
        Some(())
    }

    fn is_constraint(&self, element: &[Token]) -> bool {
        let is_exclusion = |rest: &[Token]| {
            matches!(rest, [Token::Mark('('), ..]) || strip(rest, &["USING"]).is_some()
        };
        element.first().is_some_and(|first| {
            is_any(first, CONSTRAINTS)
                || (self.dialect == Dialect::MySql && is_any(first, MYSQL_INDICES))
        }) || strip(element, &["EXCLUDE"]).is_some_and(is_exclusion)
    }

    fn inherit(&self, table: &mut Table, parent: &[Token]) -> Option<()> {
        let parent = self.table(&self.dialect.qualified_name(parent)?.0)?;
        for column in &parent.columns {
            if table.columns.iter().all(|own| own.name != column.name) {
                table.columns.push(column.clone());
            }
        }
        parent.is_complete.then_some(())
    }
}

impl Table {
    pub(crate) fn require(&mut self, name: &str) {
        self.columns.iter_mut().filter(|it| it.name == name).for_each(|it| it.is_nullable = false);
    }

    fn set_primary_key(&mut self, names: Vec<String>) {
        names.iter().for_each(|name| self.require(name));
        self.primary_key = names;
    }
}
