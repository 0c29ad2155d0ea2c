//! Recursive descent straight over the text, since what a token is depends on where it stands.
//!
//! This file has the cursor. Between calls it always rests on a token, or at the end of the text.

mod declarations;
mod functions;
mod literals;
mod members;
mod names;
mod types;
mod words;

use crate::{Error, Span};

pub(crate) type Result<T> = std::result::Result<T, Error>;

const MAX_DEPTH: usize = 64;

pub(crate) struct Parser<'a> {
    text: &'a str,
    /// The offset of `text` in its file.
    base: usize,
    position: usize,
    previous_end: usize,
    depth: usize,
    /// The type variables in scope.
    variables: Vec<&'a str>,
}

/// A place to go back to.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    position: usize,
    previous_end: usize,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(text: &'a str, base: usize) -> Self {
        let mut parser =
            Self { text, base, position: 0, previous_end: 0, depth: 0, variables: Vec::new() };
        parser.take(text.len() - text.trim_start_matches('\u{feff}').len());
        parser
    }

    /// Applies `rule`, which must use up the text.
    pub(crate) fn whole<T>(mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let value = rule(&mut self)?;
        if self.at_end() {
            Ok(value)
        } else if self.at("|") {
            Err(self.expected("one method type, with a union that it returns in parentheses"))
        } else {
            Err(self.expected("the end of the text"))
        }
    }

    pub(crate) fn offset(&self) -> usize {
        self.base + self.position
    }

    pub(crate) fn at_end(&self) -> bool {
        self.rest().is_empty()
    }

    pub(crate) fn at_line_start(&self) -> bool {
        self.text[self.previous_end..self.position].contains(['\n', '\r'])
    }

    pub(crate) fn at(&self, token: &str) -> bool {
        self.rest().starts_with(token)
    }

    pub(crate) fn eat(&mut self, token: &str) -> bool {
        let found = self.at(token);
        if found {
            self.take(token.len());
        }
        found
    }

    pub(crate) fn expect(&mut self, token: &str, purpose: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}` {purpose}"))) }
    }

    /// The identifier or keyword under the cursor, or else the empty string.
    pub(crate) fn word(&self) -> &'a str {
        words::leading_word(self.rest())
    }

    pub(crate) fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.eat(word)
    }

    pub(crate) fn expected(&self, what: &str) -> Error {
        let found = match (self.word(), self.rest().chars().next()) {
            (_, None) => "the end of the text".to_owned(),
            ("", Some(sign)) if sign.is_ascii_graphic() => format!("`{sign}`"),
            ("", Some(sign)) => format!("`{}`", sign.escape_default()),
            (word, _) => format!("`{:.40}`", word.escape_debug().to_string()),
        };
        let position = if self.at_end() { self.previous_end } else { self.position };
        Error { offset: self.base + position, message: format!("expected {what}, found {found}") }
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark { position: self.position, previous_end: self.previous_end }
    }

    pub(crate) fn rewind(&mut self, mark: Mark) {
        self.position = mark.position;
        self.previous_end = mark.previous_end;
    }

    fn error(&self, message: impl Into<String>) -> Error {
        Error { offset: self.offset(), message: message.into() }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    /// Consumes a token of `length` bytes, and the space and comments after it.
    fn take(&mut self, length: usize) -> &'a str {
        let (token, mut rest) = self.rest().split_at(length);
        self.previous_end = self.position + length;
        loop {
            rest = rest.trim_ascii_start();
            if !rest.starts_with('#') {
                break;
            }
            rest = rest.split_once(['\n', '\r']).map_or("", |(_, below)| below);
        }
        self.position = self.text.len() - rest.len();
        token
    }

    fn span_from(&self, start: usize) -> Span {
        start..self.base + self.previous_end
    }

    /// Reads items up to and including `close`. A last comma is allowed.
    fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && !self.at(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    /// Reads one item or more, with `separator` between them.
    fn separated<T>(
        &mut self,
        separator: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads an item if `token` announces one.
    fn after<T>(
        &mut self,
        token: &str,
        item: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.eat(token).then(|| item(self)).transpose()
    }

    /// Every cycle of the grammar passes through here, which bounds the stack.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.error(format!(
                "expected at most {MAX_DEPTH} levels of nesting; declare the inner part on its own"
            )));
        }
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    /// Applies `rule` with the enclosing type variables out of scope.
    fn isolated<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::take(&mut self.variables);
        let result = rule(self);
        self.variables = outer;
        result
    }
}
