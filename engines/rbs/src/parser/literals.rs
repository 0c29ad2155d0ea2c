//! Integers, strings, symbols and `%a{...}` annotations.

use super::words::{method_name_length, sigil_name_length};
use super::{Parser, Result};
use crate::print::ANNOTATION_DELIMITERS;
use crate::{Literal, Named, Type};

impl Parser<'_> {
    /// Reads a literal type, if one is there.
    pub(super) fn literal(&mut self) -> Result<Option<Type>> {
        let literal = match self.rest().as_bytes() {
            [b'0'..=b'9', ..] | [b'-' | b'+', b'0'..=b'9', ..] => return Ok(Some(self.integer())),
            [b'"' | b'\'', ..] => Literal::String(self.quoted(0)?),
            [b':', b'"' | b'\'', ..] => Literal::Symbol(self.quoted(1)?),
            [b':', ..] => {
                let name = &self.rest()[1..];
                match method_name_length(name).max(sigil_name_length(name)) {
                    0 => return Ok(None),
                    length => Literal::Symbol(self.take(1 + length)[1..].to_owned()),
                }
            }
            _ if self.eat_word("true") => Literal::Bool(true),
            _ if self.eat_word("false") => Literal::Bool(false),
            _ => return Ok(None),
        };
        Ok(Some(Type::Literal(literal)))
    }

    pub(crate) fn annotations(&mut self) -> Result<Vec<String>> {
        let mut annotations = Vec::new();
        while let Some(after) = self.rest().strip_prefix("%a") {
            let (_, close) = ANNOTATION_DELIMITERS
                .into_iter()
                .find(|(open, _)| after.starts_with(*open))
                .ok_or_else(|| self.error("expected `{`, `(`, `[`, `<` or `|` after `%a`"))?;
            let (inside, _) = after[1..].split_once(close).ok_or_else(|| {
                self.error(format!("expected `{close}` to close this annotation"))
            })?;
            annotations.push(inside.trim().replace("\r\n", "\n"));
            self.take("%a{}".len() + inside.len());
        }
        Ok(annotations)
    }

    fn integer(&mut self) -> Type {
        let after = self.rest()[1..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
        let digits = self.take(self.rest().len() - after.len());
        match digits.replace('_', "").parse() {
            Ok(value) => Type::Literal(Literal::Integer(value)),
            Err(_) => Type::Class(Named { name: "::Integer".to_owned(), args: Vec::new() }),
        }
    }

    /// Reads a string whose opening quote stands `prefix` bytes into the token.
    fn quoted(&mut self, prefix: usize) -> Result<String> {
        let token = self.rest().as_bytes();
        let quote = token[prefix];
        let mut rest = &token[prefix + 1..];
        let mut value = Vec::new();
        loop {
            rest = match rest {
                [] => {
                    let quote = char::from(quote);
                    return Err(self.error(format!("expected `{quote}` to close this string")));
                }
                [byte, after @ ..] if *byte == quote => {
                    self.take(token.len() - after.len());
                    return Ok(String::from_utf8_lossy(&value).into_owned());
                }
                [b'\\', after @ ..] if quote == b'"' && !after.is_empty() => {
                    unescape(after, &mut value).ok_or_else(|| {
                        self.error(r"expected escapes such as `\xFF` or `\u00E9` in this string")
                    })?
                }
                [b'\\', byte @ (b'\\' | b'\''), after @ ..]
                | [b'\r', byte @ b'\n', after @ ..]
                | [byte, after @ ..] => {
                    value.push(*byte);
                    after
                }
            };
        }
    }
}

/// Appends what the escape after a backslash stands for, and returns the text that follows it.
fn unescape<'a>(escape: &'a [u8], value: &mut Vec<u8>) -> Option<&'a [u8]> {
    let (first, after) = escape.split_first()?;
    let (code, rest) = match first {
        b'0'..=b'7' => number(escape, 8, 3)?,
        b'x' => number(after, 16, 2)?,
        b'u' => {
            let (code, rest) = match after.strip_prefix(b"{") {
                Some(inside) => number(inside, 16, 6)
                    .and_then(|(code, rest)| Some((code, rest.strip_prefix(b"}")?)))?,
                None => number(after, 16, 4)?,
            };
            value.extend(char::from_u32(code)?.encode_utf8(&mut [0; 4]).bytes());
            return Some(rest);
        }
        _ => {
            let named = b"abefnrstv".iter().position(|letter| letter == first);
            let byte = named.map_or(*first, |index| b"\x07\x08\x1b\x0c\n\r \t\x0b"[index]);
            (u32::from(byte), after)
        }
    };
    value.push(u8::try_from(code).ok()?);
    Some(rest)
}

/// Splits off a number of one to `most` digits.
fn number(text: &[u8], radix: u32, most: usize) -> Option<(u32, &[u8])> {
    let (count, value) = (text.iter().take(most))
        .map_while(|byte| char::from(*byte).to_digit(radix))
        .fold((0, 0), |(count, value), digit| (count + 1, value * radix + digit));
    (count > 0).then(|| (value, &text[count..]))
}
