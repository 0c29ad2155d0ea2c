//! Cuts a dump into words and marks.
//!
//! A dump is full of clauses that no general parser knows and that change no column, so only
//! tokens are of use. `sqlparser` has those too, but would add a twentieth to the build's time.

use crate::Dialect;
use crate::tokens::Token;

/// The tokens, and false if the text broke off inside quotes or a comment.
pub(crate) fn tokens(sql: &str, dialect: Dialect) -> (Vec<Token<'_>>, bool) {
    let mut lexer = Lexer { rest: sql, dialect, tokens: Vec::new() };
    let is_complete = lexer.run().is_some();
    (lexer.tokens, is_complete)
}

struct Lexer<'a> {
    rest: &'a str,
    dialect: Dialect,
    tokens: Vec<Token<'a>>,
}

impl<'a> Lexer<'a> {
    fn run(&mut self) -> Option<()> {
        let is_mysql = self.dialect == Dialect::MySql;
        let mut is_in_version_comment = false;
        while let Some(first) = self.rest.chars().next() {
            let is_negation = is_mysql
                && self.rest.strip_prefix("--").is_some_and(|it| it.starts_with(is_in_word));
            if !is_negation && self.eat("--") || is_mysql && self.eat("#") {
                self.take_while(|it| !matches!(it, '\n' | '\r'));
            } else if is_mysql && self.eat("/*!") {
                // Servers from this version on run what the comment holds.
                self.take_while(|it| it.is_ascii_digit());
                is_in_version_comment = true;
            } else if is_in_version_comment && self.eat("*/") {
                is_in_version_comment = false;
            } else if self.eat("/*") {
                self.skip_past("*/")?;
            } else if let Some(tag) = self.dollar_quote() {
                self.eat(tag);
                self.skip_past(tag)?;
                self.tokens.push(Token::Quoted(String::new()));
            } else if is_in_word(first) {
                let word = self.take_while(is_in_word);
                self.tokens.push(Token::Word(word));
            } else {
                self.rest = &self.rest[first.len_utf8()..];
                let token = match first {
                    '\'' | '"' | '`' => self.quoted(first)?,
                    '[' if self.dialect == Dialect::Sqlite => self.quoted(']')?,
                    _ if first.is_whitespace() => continue,
                    _ => Token::Mark(first),
                };
                self.tokens.push(token);
            }
        }
        Some(())
    }

    /// Reads up to the closing `quote`. A doubled one stands for itself.
    fn quoted(&mut self, quote: char) -> Option<Token<'a>> {
        let has_escapes = match self.dialect {
            Dialect::MySql => quote != '`',
            Dialect::PostgreSql => {
                quote == '\'' && matches!(self.tokens.last(), Some(Token::Word("E" | "e")))
            }
            Dialect::Sqlite => false,
        };
        let (mut text, mut characters) = (String::new(), self.rest.chars());
        loop {
            match characters.next()? {
                '\\' if has_escapes => text.push(characters.next()?),
                it if it != quote => text.push(it),
                _ if characters.as_str().starts_with(quote) => text.extend(characters.next()),
                _ => break,
            }
        }
        self.rest = characters.as_str();
        Some(Token::Quoted(text))
    }

    /// The `$tag$` that opens a string here, in PostgreSQL.
    fn dollar_quote(&self) -> Option<&'a str> {
        let after = self.rest.strip_prefix('$').filter(|_| self.dialect == Dialect::PostgreSql)?;
        let rest = after.trim_start_matches(|it| is_in_word(it) && it != '$').strip_prefix('$')?;
        Some(&self.rest[..self.rest.len() - rest.len()])
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).inspect(|rest| self.rest = rest).is_some()
    }

    fn skip_past(&mut self, end: &str) -> Option<()> {
        self.rest = self.rest.split_once(end)?.1;
        Some(())
    }

    fn take_while(&mut self, test: fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|it| !test(it)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}
