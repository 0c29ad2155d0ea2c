//! What Haml and Slim share: lines of Ruby whose `end`s are implied, and text with `#{...}`.
//!
//! Both languages can be configured, and their versions differ. So Ruby that is embedded in text
//! or in an attribute is left out unless it parses by itself, and gives no syntax error.

use std::ops::Range;

use memchr::memchr;

use super::lines::{self, MAX_FRAGMENT_BYTES, is_word, skip};
use super::{TEXT, Translation};
use crate::file::is_valid;

pub(super) struct Indented<'a, 's> {
    pub(super) out: Translation<'a>,
    /// The template, in which a language may have blanked out its own marks.
    source: &'s [u8],
    markup: Markup,
    ruby: (u8, u8),
    /// The indentation of each line whose `end` is still to come.
    open: Vec<usize>,
}

/// A line of Ruby.
pub(super) struct Script {
    pub(super) code: Range<usize>,
    pub(super) indent: usize,
    /// Whether its value is written out.
    pub(super) is_output: bool,
    pub(super) has_children: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Markup {
    /// Joins continued lines into one.
    Haml,
    /// Keeps their line breaks, and implies `do`.
    Slim,
}

impl<'a, 's> Indented<'a, 's> {
    pub(super) fn new(
        out: Translation<'a>,
        source: &'s [u8],
        markup: Markup,
        ruby: (u8, u8),
    ) -> Self {
        Self { out, source, markup, ruby, open: Vec::new() }
    }

    pub(super) fn finish(mut self) -> Translation<'a> {
        self.close_blocks(0);
        self.out
    }

    /// Ends the blocks that were opened at this indentation or deeper.
    pub(super) fn close_blocks(&mut self, indent: usize) {
        while self.open.pop_if(|open| *open >= indent).is_some() {
            self.out.glue("end\n");
        }
    }

    pub(super) fn script(&mut self, script: Script) {
        let Script { code, indent, is_output, has_children } = script;
        let separator = if self.markup == Markup::Haml { " " } else { "\n" };
        let parts =
            lines::split(self.source, code.clone()).map(|line| lines::trim(self.source, line));
        let parts: Vec<_> = parts.collect();
        let text = parts.iter().map(|part| &self.source[part.clone()]).collect::<Vec<_>>();
        let text = text.join(separator.as_bytes());

        let keyword = if is_output { &[] } else { &text[..skip(&text, 0, is_word)] };
        let is_clause =
            matches!(keyword, b"else" | b"elsif" | b"when" | b"in" | b"rescue" | b"ensure");
        self.close_blocks(indent + usize::from(is_clause || keyword == b"end"));
        self.open.pop_if(|open| keyword == b"end" && *open == indent);

        let is_code = !is_clause && !matches!(text[..], [] | [b'#', ..]);
        let parses_with = |ending: &str| self.parses(&[&text, ending.as_bytes()].concat());
        let is_whole = is_code && parses_with("");
        let opens_block = is_code
            && (has_children
                || (!is_whole && (parses_with("\nend") || parses_with("\nwhen 0\nend"))));

        if is_output {
            self.out.output(code.start);
            self.out.glue(if opens_block { " " } else { "(" });
        }
        for (index, part) in parts.into_iter().enumerate() {
            self.out.glue(if index > 0 { separator } else { "" });
            self.copy(part);
        }
        self.out.glue(if opens_block && is_whole && self.markup == Markup::Slim {
            " do\n"
        } else {
            "\n"
        });
        self.out.glue(if is_output && !opens_block { ")\n" } else { "" });
        self.open.extend(opens_block.then_some(indent));
    }

    /// Lines of plain Ruby. Their shared indentation goes, for the sake of heredocs.
    pub(super) fn statements(&mut self, block: Range<usize>) {
        let source = self.source;
        let margin = |line: &Range<usize>| skip(source, line.start, lines::is_blank) - line.start;
        let is_filled = |line: &Range<usize>| !lines::trim(source, line.clone()).is_empty();
        let later = lines::split(source, block.clone()).skip(1).filter(is_filled);
        let shared = later.map(|line| margin(&line)).min().unwrap_or(0);
        for line in lines::split(source, block) {
            let end = line.end - usize::from(source[line.clone()].ends_with(b"\r"));
            self.copy((line.start + shared.min(margin(&line))).min(end)..end);
            self.out.glue("\n");
        }
    }

    /// Markup or text with no Ruby in it.
    pub(super) fn markup(&mut self, range: Range<usize>) {
        if !range.is_empty() {
            self.out.stand_in(format!("{TEXT}=''\n"), range);
        }
    }

    /// Text that may have `#{...}` in it, or in Haml `#@name`.
    pub(super) fn text(&mut self, range: Range<usize>) {
        let source = &self.source[..range.end];
        let (mut written, mut at) = (range.start, range.start);
        while let Some(hash) = memchr(b'#', &source[at..]).map(|offset| at + offset) {
            at = hash + 1;
            let backslashes = source[range.start..hash].iter().rev().take_while(|&&it| it == b'\\');
            let (code, end) = match source[at..] {
                _ if backslashes.count() % 2 == 1 => continue,
                [b'{', ..] => {
                    let Some(end) = lines::closing(source, at) else { break };
                    // Slim writes `#{{code}}` for what is not to be escaped.
                    let doubling = usize::from(matches!(source[at + 1..end], [b'{', .., b'}']));
                    (at + 1 + doubling..end - doubling, end + 1)
                }
                [b'@', next, ..] if self.markup == Markup::Haml && is_word(next) => {
                    let end = skip(source, at + 1, is_word);
                    (at..end, end)
                }
                _ => continue,
            };
            self.markup(written..hash);
            self.fragment(code);
            (written, at) = (end, end);
        }
        self.markup(written..range.end);
    }

    /// Embedded Ruby whose value is written out.
    pub(super) fn fragment(&mut self, code: Range<usize>) {
        if self.parses(&[b"(", &self.source[code.clone()], b"\n)"].concat()) {
            self.output("(", code, ")");
        }
    }

    /// Writes out code in a pair of brackets, whether or not it parses.
    pub(super) fn output(&mut self, opener: &str, code: Range<usize>, closer: &str) {
        self.out.output(code.start);
        self.out.glue(opener);
        self.copy(code);
        self.out.glue(format!("\n{closer}\n"));
    }

    /// Whether code is whole and sound, in a place where it may `yield` or `break`.
    pub(super) fn parses(&self, code: &[u8]) -> bool {
        let text = self.out.text.decode(code);
        code.len() <= MAX_FRAGMENT_BYTES
            && is_valid(format!("def _\nloop {{\n{text}\n}}\nend").as_bytes(), self.ruby)
    }

    fn copy(&mut self, range: Range<usize>) {
        self.out.retouched_code(&self.source[range.clone()], range);
    }
}
