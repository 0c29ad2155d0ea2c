//! The names of a view's columns.

use sqlparser::ast::{Expr, SelectItem};
use sqlparser::tokenizer::Token;

use crate::statements::Reader;
use crate::tokens::{after, items, parenthesized};

/// The parser's trees are dropped recursively, so a chain of operators must not be too long.
const MAX_ITEM_TOKENS: usize = 2_000;

impl Reader {
    /// Reads what follows the view's name. `None` for `SELECT *` and for what cannot be parsed.
    pub(crate) fn view_columns(&self, tokens: &[Token]) -> Option<Vec<String>> {
        if let Some((names, _)) = parenthesized(tokens) {
            return items(names).map(|name| self.dialect.first_name(name)).collect();
        }
        let query = after(tokens, &["AS"])?;
        let opening = query.iter().take_while(|token| **token == Token::LParen).count();
        // The first `SELECT` outside brackets names the columns, whatever `WITH` or `UNION` adds.
        let list = after(&query[opening..], &["SELECT"])?;
        let length = after(list, &["FROM"]).map_or(list.len(), |rest| list.len() - rest.len());
        if items(&list[..length]).any(|item| item.len() > MAX_ITEM_TOKENS) {
            return None;
        }
        let mut parser = self.dialect.parser(&list[..length]);
        parser.parse_all_or_distinct().ok()?;
        let name = |item| match item {
            SelectItem::ExprWithAlias { alias: name, .. }
            | SelectItem::UnnamedExpr(Expr::Identifier(name)) => Some(name),
            SelectItem::UnnamedExpr(Expr::CompoundIdentifier(mut path)) => path.pop(),
            _ => None,
        };
        parser
            .parse_projection()
            .ok()?
            .into_iter()
            .map(|item| Some(self.dialect.name(name(item)?)))
            .collect()
    }
}
