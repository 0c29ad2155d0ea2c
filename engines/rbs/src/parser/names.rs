//! Names of types, methods, keywords and variables.

use super::words::{is_capitalized, leading_word, method_name_length, sigil_name_length};
use super::{Parser, Result};

/// What the last segment of a type's name says it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NameKind {
    Class,
    Interface,
    Alias,
}

impl NameKind {
    pub(super) fn of(name: &str) -> Option<Self> {
        let last = name.rsplit(':').next()?;
        match last.strip_prefix('_') {
            Some(rest) if is_capitalized(rest) => Some(Self::Interface),
            None if is_capitalized(last) => Some(Self::Class),
            None if last.starts_with(char::is_alphabetic) => Some(Self::Alias),
            _ => None,
        }
    }
}

impl<'a> Parser<'a> {
    /// The qualified name under the cursor. It ends in `::` when no word follows that.
    pub(super) fn path(&self) -> &'a str {
        let text = self.rest();
        let mut length = if self.at("::") { 2 } else { 0 };
        loop {
            let word = leading_word(&text[length..]);
            length += word.len();
            if !is_capitalized(word) || !text[length..].starts_with("::") {
                return &text[..length];
            }
            length += 2;
        }
    }

    pub(super) fn name(&mut self, kinds: &[NameKind], what: &str) -> Result<String> {
        let path = self.path();
        match NameKind::of(path) {
            Some(kind) if kinds.contains(&kind) => Ok(self.take(path.len()).to_owned()),
            _ => Err(self.expected(what)),
        }
    }

    pub(super) fn class_name(&mut self) -> Result<String> {
        self.name(&[NameKind::Class], "a class or module name, such as `Shop`")
    }

    pub(super) fn method_name(&mut self) -> Result<String> {
        if let Some(name) = self.backquoted() {
            return Ok(name.to_owned());
        }
        match method_name_length(self.rest()) {
            0 => Err(self.expected("a method name")),
            length => Ok(self.take(length).to_owned()),
        }
    }

    /// Reads a parameter's name, if one is there.
    pub(crate) fn variable_name(&mut self) -> Option<&'a str> {
        self.backquoted().or_else(|| match self.word() {
            "" => None,
            word => Some(self.take(word.len())),
        })
    }

    /// Reads `name:`, if that is there.
    pub(crate) fn label(&mut self) -> Option<&'a str> {
        let mark = self.mark();
        let name = self.backquoted().or_else(|| {
            let length = self.word().len();
            let suffix = self.rest()[length..].starts_with(['?', '!']);
            (length > 0).then(|| self.take(length + usize::from(suffix)))
        });
        let in_path = name.is_some_and(is_capitalized) && self.at("::");
        if name.is_some() && !in_path && self.eat(":") {
            return name;
        }
        self.rewind(mark);
        None
    }

    /// Reads `@name`, `@@name` or `$name`.
    pub(super) fn sigil_name(&mut self) -> Result<String> {
        match sigil_name_length(self.rest()) {
            0 => Err(self.expected("a variable's name, such as `@total`")),
            length => Ok(self.take(length).to_owned()),
        }
    }

    fn backquoted(&mut self) -> Option<&'a str> {
        let inside = self.rest().strip_prefix('`')?;
        let end = inside.find(['`', '\n'])?;
        // Before a colon or a space, the backquote is itself a method's name.
        if inside.starts_with([':', ' ', '`']) || !inside[end..].starts_with('`') {
            return None;
        }
        self.take(end + 2);
        Some(&inside[..end])
    }
}
