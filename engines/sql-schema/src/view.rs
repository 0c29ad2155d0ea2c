//! The names of a view's columns.

use crate::statements::Reader;
use crate::tokens::{Token, after, is_any, items, parenthesized, skip, strip};

const CLAUSES: &[&str] = &["EXCEPT", "FROM", "INTERSECT", "LIMIT", "ORDER", "UNION", "WHERE"];

impl Reader {
    /// Reads what follows the view's name. `None` for `SELECT *`, and if the database names a column.
    pub(crate) fn view_columns(&self, tokens: &[Token]) -> Option<Vec<String>> {
        if let Some((names, _)) = parenthesized(tokens) {
            return items(names).map(|name| self.dialect.first_name(name)).collect();
        }
        let query = after(tokens, &["AS"])?;
        let opening = query.iter().take_while(|token| **token == Token::Mark('(')).count();
        // The first `SELECT` outside brackets names the columns, whatever `WITH` or `UNION` adds.
        let list = after(&query[opening..], &["SELECT"])?;
        let list = match strip(list, &["DISTINCT", "ON"]) {
            Some(rest) => parenthesized(rest)?.1,
            None => skip(skip(list, &["ALL"]), &["DISTINCT"]),
        };
        items(select_list(list)).map(|item| self.selected_name(item)).collect()
    }

    fn selected_name(&self, item: &[Token]) -> Option<String> {
        let is_path = item.iter().skip(1).step_by(2).all(|token| *token == Token::Mark('.'));
        let precedes_alias = |token: &Token| is_any(token, &["AS"]) || *token == Token::Mark(')');
        match item {
            [.., last] if is_any(last, &["END", "ISNULL", "NOTNULL"]) => None,
            [.., before, _] if !is_path && !precedes_alias(before) => None,
            _ => self.dialect.first_name(&item[item.len() - 1..]),
        }
    }
}

/// The tokens up to the clause, or the bracket, that ends a list of selected values.
fn select_list<'a>(tokens: &'a [Token<'a>]) -> &'a [Token<'a>] {
    let mut depth = 0_usize;
    let end = (0..tokens.len()).find(|&index| match &tokens[index] {
        Token::Mark('(') => {
            depth += 1;
            false
        }
        Token::Mark(')') => depth.checked_sub(1).inspect(|less| depth = *less).is_none(),
        token => {
            let is_in_item = || index > 0 && is_any(&tokens[index - 1], &["AS", "DISTINCT"]);
            depth == 0 && is_any(token, CLAUSES) && !is_in_item()
        }
    });
    &tokens[..end.unwrap_or(tokens.len())]
}
