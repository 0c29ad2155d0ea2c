//! Slim.

use std::ops::Range;

use super::Translation;
use super::indented::{Indented, Markup, Script};
use super::lines::{Line, Lines, closer_of, closing, is_blank, is_word, skip};

/// The embedded languages that Slim has by itself.
const ENGINES: &[&[u8]] = &[
    b"coffee",
    b"css",
    b"javascript",
    b"less",
    b"markdown",
    b"rdoc",
    b"sass",
    b"scss",
    b"textile",
];

pub(super) fn translate(out: Translation<'_>, ruby: (u8, u8)) -> Translation<'_> {
    let (source, start) = (out.text.bytes(), out.text.content().start);
    let mut slim = Slim {
        lines: Lines::new(source, start),
        out: Indented::new(out, source, Markup::Slim, ruby),
    };
    while let Some(line) = slim.lines.next() {
        slim.line(line);
    }
    slim.out.finish()
}

struct Slim<'a> {
    lines: Lines<'a>,
    out: Indented<'a, 'a>,
}

/// What an attribute is given.
enum AttributeValue {
    Text(Range<usize>),
    Code(Range<usize>),
}

impl Slim<'_> {
    fn line(&mut self, Line { indent, start, end }: Line) {
        let text = &self.lines.source[start..end];
        if is_comment(text) {
            // From the `#`, if it has one, so that it reads like a comment of Ruby's.
            let words = start + usize::from(text[1..].trim_ascii_start().starts_with(b"#"));
            return self.out.out.comment(self.lines.block(words, indent));
        } else if text[0] == b'-' {
            return self.script(start + 1, indent, false);
        }
        self.out.close_blocks(indent);
        match text {
            [b'/', b'!', ..] | [b'|' | b'\'' | b'>', ..] => {
                self.out.text(self.lines.block(start + 1, indent))
            }
            [b'/' | b'<', ..] => self.out.text(start..end),
            [b'=', ..] => self.output(start, indent),
            _ if text.starts_with(b"doctype ") => self.out.markup(start..end),
            _ => {
                let mut next = Some(start);
                while let Some(at) = next.filter(|&at| !self.embedded(at, indent)) {
                    next = self.tag(at, indent);
                }
            }
        }
    }

    /// Reads from the `=` on.
    fn output(&mut self, at: usize, indent: usize) {
        let source = self.lines.source;
        let marks = at + if source[at..].starts_with(b"==") { 2 } else { 1 };
        self.script(skip(source, marks, is_spacing_mark), indent, true);
    }

    fn script(&mut self, at: usize, indent: usize, is_output: bool) {
        let code = self.lines.continued_line(at, |code| matches!(code, [.., b',' | b'\\']));
        let has_children = self.lines.has_children(indent, is_comment);
        self.out.script(Script { code, indent, is_output, has_children });
    }

    /// Reads a block in another language, if one starts here.
    fn embedded(&mut self, at: usize, indent: usize) -> bool {
        let source = self.lines.source;
        let name_end = skip(source, at, is_word);
        let rest = &source[self.lines.clone().rest_of_line(name_end)];
        match &source[at..name_end] {
            b"ruby" if source[name_end..].starts_with(b":") => {
                self.out.statements(self.lines.block(name_end + 1, indent));
            }
            b"erb" if rest == b":" => self.out.markup(self.lines.block(name_end + 1, indent)),
            // An application may register more, and a tag cannot end in a colon.
            name if rest == b":" || (ENGINES.contains(&name) && rest.contains(&b':')) => {
                self.out.text(self.lines.block(name_end, indent));
            }
            _ => return false,
        }
        true
    }

    /// Gives the start of the next tag, if one follows on this line after a colon.
    fn tag(&mut self, start: usize, indent: usize) -> Option<usize> {
        let source = self.lines.source;
        let name_end = name_end(source, start);
        self.out.markup(start..name_end);
        let after_name = skip(source, name_end, is_spacing_mark);
        // What is no list of attributes here may be text under the application's settings.
        let (values, end) =
            attributes(self.lines.reach(start), after_name).unwrap_or((Vec::new(), after_name));
        for value in values {
            match value {
                AttributeValue::Text(text) => self.out.text(text),
                AttributeValue::Code(code) => self.out.fragment(code),
            }
        }
        let rest = self.lines.rest_of_line(end);
        match source[rest.clone()] {
            [] | [b'/'] => {}
            [b':', _, ..] => return Some(skip(source, rest.start + 1, is_blank)),
            [b'=', ..] => self.output(rest.start, indent),
            _ => self.out.text(self.lines.block(rest.start, indent)),
        }
        None
    }
}

fn is_comment(line: &[u8]) -> bool {
    matches!(line, [b'/', rest @ ..] if !matches!(rest, [b'!', ..] | [b'[', .., b']']))
}

fn is_spacing_mark(byte: u8) -> bool {
    matches!(byte, b'<' | b'>' | b'\'')
}

/// The end of a tag's name and of its shortcuts, such as `.wide`. The first byte may be one that
/// the application made a shortcut.
fn name_end(source: &[u8], start: usize) -> usize {
    let mut at = start + usize::from(source[start] != b'*');
    loop {
        match source[at..] {
            [b':', next, ..] if is_word(next) || next == b'-' => at += 2,
            [b'/', b'0'..=b'9', ..] => at += 2,
            [byte, ..] if is_word(byte) || b"-.#".contains(&byte) => at += 1,
            _ => return at,
        }
    }
}

/// The values of the attributes that start here, and where they end.
fn attributes(source: &[u8], start: usize) -> Option<(Vec<AttributeValue>, usize)> {
    let first = skip(source, start, is_blank);
    let closer = source.get(first).copied().and_then(closer_of);
    let mut at = if closer.is_some() { first + 1 } else { start };
    let is_space = |byte: u8| is_blank(byte) || (closer.is_some() && byte.is_ascii_whitespace());
    let is_name = |byte: u8| !byte.is_ascii_whitespace() && !b"\"'></=()[]{}".contains(&byte);
    let mut values = Vec::new();
    loop {
        let name = skip(source, at, is_space);
        let name_end = skip(source, name, is_name);
        let equals = skip(source, name_end, is_blank);
        let value = match (source.get(name..)?, source.get(equals..)?) {
            ([b'*', next, ..], _) if !next.is_ascii_whitespace() => name + 1,
            (_, [b'=', b'=', ..]) if name < name_end => skip(source, equals + 2, is_blank),
            (_, [b'=', ..]) if name < name_end => skip(source, equals + 1, is_blank),
            _ if closer.is_none() => return Some((values, at)),
            _ if name < name_end => {
                at = name_end;
                continue;
            }
            (rest, _) => return (rest.first() == closer.as_ref()).then_some((values, name + 1)),
        };
        if matches!(source.get(value)?, b'"' | b'\'') {
            at = closing_quote(source, value)? + 1;
            values.push(AttributeValue::Text(value + 1..at - 1));
        } else {
            at = code_end(source, value, closer)?;
            values.push(AttributeValue::Code(value..at));
        }
    }
}

/// A quote between braces does not count.
fn closing_quote(source: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    while *source.get(at)? != source[start] {
        at = if source[at] == b'{' { closing(source, at)? } else { at } + 1;
    }
    Some(at)
}

/// Code in an attribute ends at the first space outside brackets.
fn code_end(source: &[u8], start: usize, closer: Option<u8>) -> Option<usize> {
    let mut at = start;
    loop {
        at = match source[at..] {
            [b',' | b'\\', b'\r' | b'\n', ..] => {
                skip(source, at + 1, |it| it.is_ascii_whitespace())
            }
            [byte, ..] if closer_of(byte).is_some() => closing(source, at)? + 1,
            [byte, ..] if !byte.is_ascii_whitespace() && Some(byte) != closer => at + 1,
            _ => return Some(at),
        };
    }
}
