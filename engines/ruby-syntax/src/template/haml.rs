//! Haml.

use std::ops::Range;

use memchr::{memchr_iter, memrchr};

use super::Translation;
use super::indented::{Indented, Markup, Script};
use super::lines::{Line, Lines, closing, is_word, skip};

/// How many `}` are tried as the end of an attribute hash whose strings have braces in them.
const MAX_BRACES_TRIED: usize = 32;

pub(super) fn translate(out: Translation<'_>, ruby: (u8, u8)) -> Translation<'_> {
    let start = out.text.content().start;
    let source = join_piped_lines(out.text.bytes(), start);
    let mut haml = Haml {
        lines: Lines::new(&source, start),
        out: Indented::new(out, &source, Markup::Haml, ruby),
    };
    while let Some(line) = haml.lines.next() {
        haml.line(line);
    }
    haml.out.finish()
}

struct Haml<'a, 's> {
    lines: Lines<'s>,
    out: Indented<'a, 's>,
}

impl Haml<'_, '_> {
    fn line(&mut self, Line { indent, start, end }: Line) {
        let text = &self.lines.source[start..end];
        if is_comment(text) {
            return self.out.out.comment(self.lines.block(start + 1, indent));
        } else if text[0] == b'-' {
            return self.script(start + 1, indent, false);
        }
        self.out.close_blocks(indent);
        match text {
            b":ruby" => self.out.statements(self.lines.block(end, indent)),
            b":erb" => self.out.markup(self.lines.block(end, indent)),
            [b':', ..] => self.out.text(self.lines.block(end, indent)),
            [b'\\', ..] => self.out.text(start + 1..end),
            [b'#', b'{' | b'@' | b'$', ..] => self.out.text(start..end),
            [b'%' | b'.' | b'#', ..] => self.tag(start, indent),
            _ => self.content(start, indent),
        }
    }

    /// What follows a tag, or fills a line: Ruby after `=` or `~`, and else text.
    fn content(&mut self, at: usize, indent: usize) {
        let source = self.lines.source;
        let marker = at + usize::from(matches!(source[at..], [b'&' | b'!', b'=' | b'~', ..]));
        match source[marker..] {
            [b'=', b'=', ..] => self.out.text(self.lines.rest_of_line(marker + 2)),
            [b'=' | b'~', ..] => self.script(marker + 1, indent, true),
            _ => self.out.text(self.lines.rest_of_line(at)),
        }
    }

    fn script(&mut self, at: usize, indent: usize, is_output: bool) {
        let code = self.lines.continued_line(at, ends_in_comma);
        let has_children = self.lines.has_children(indent, is_comment);
        self.out.script(Script { code, indent, is_output, has_children });
    }

    fn tag(&mut self, start: usize, indent: usize) {
        let source = self.lines.source;
        let mut at = skip(source, start + 1, |byte| is_word(byte) || b"-:.#@".contains(&byte));
        self.out.markup(start..at);
        // Each kind of bracket counts once. A second of its kind is text.
        let mut unused = vec![b'{', b'(', b'['];
        while let Some(index) = unused.iter().position(|bracket| source.get(at) == Some(bracket)) {
            let end = match unused.swap_remove(index) {
                b'{' => self.attribute_hash(at),
                b'(' => self.attribute_list(at),
                _ => {
                    closing(self.lines.reach(at), at).inspect(|&end| self.out.fragment(at..end + 1))
                }
            };
            // With no end in sight, nothing that is nested in the tag can be trusted to be Haml.
            let Some(end) = end else { return self.out.markup(self.lines.block(at, indent)) };
            at = end + 1;
        }
        self.content(skip(source, at, |byte| matches!(byte, b'<' | b'>')), indent);
    }

    /// `{ href: url }`, which holds the arguments of a call. Gives the offset of its `}`.
    fn attribute_hash(&mut self, at: usize) -> Option<usize> {
        let source = self.lines.reach(at);
        let balanced = closing(source, at);
        let others = memchr_iter(b'}', &source[at..]).map(|offset| at + offset);
        let mut ends = balanced.into_iter().chain(others.take(MAX_BRACES_TRIED));
        let parses = |&end: &usize| self.out.parses(&[b"[", &source[at + 1..end], b"\n]"].concat());
        let is_short =
            |&end: &usize| memchr_iter(b'}', &source[at..end]).count() < MAX_BRACES_TRIED / 2;
        let end = ends.find(parses).or(balanced.filter(is_short))?;
        self.out.output("[", at + 1..end, "]");
        Some(end)
    }

    /// `(href=url title="#{a}")`. Gives the offset of its `)`.
    fn attribute_list(&mut self, start: usize) -> Option<usize> {
        let source = self.lines.reach(start);
        let skip_space = |at| skip(source, at, |byte| byte.is_ascii_whitespace());
        let mut at = start + 1;
        loop {
            let name = skip_space(at);
            at = skip_space(skip(source, name, |byte| is_word(byte) || b"-:@#.".contains(&byte)));
            match source.get(at)? {
                b')' => return Some(at),
                _ if at == name => return None,
                b'=' => at = skip_space(at + 1),
                _ => continue,
            }
            let value = at;
            if matches!(source.get(value)?, b'"' | b'\'') {
                at = closing_quote(source, value)? + 1;
                self.out.text(value + 1..at - 1);
            } else {
                at = skip(source, value, |byte| is_word(byte) || b"@$".contains(&byte));
                self.out.fragment(value..at);
            }
        }
    }
}

fn closing_quote(source: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    while *source.get(at)? != source[start] {
        at = match source[at..] {
            [b'\\', ..] => at + 2,
            [b'#', b'{', ..] => closing(source, at + 1)? + 1,
            _ => at + 1,
        };
    }
    Some(at)
}

fn is_comment(line: &[u8]) -> bool {
    line.starts_with(b"-#")
}

/// The character literal `?,` does not count.
fn ends_in_comma(code: &[u8]) -> bool {
    match *code {
        [.., before, b'?', b','] => is_word(before),
        [b'?', b','] | [.., b'?', b'\\', b','] => false,
        [.., last] => last == b',',
        [] => false,
    }
}

/// Lines in a row that each end in ` |` are one line. Blanks take the place of the pipes and of
/// the breaks between them, so that all else stays where it is.
fn join_piped_lines(original: &[u8], start: usize) -> Vec<u8> {
    let mut source = original.to_vec();
    for at in memchr_iter(b'\r', original).filter(|at| original.get(at + 1) != Some(&b'\n')) {
        source[at] = b'\n';
    }
    let mut gaps: Vec<Range<usize>> = Vec::new();
    let mut lines = Lines::new(&source, start);
    let mut follows_pipe = false;
    while let Some(Line { indent, start, end }) = lines.next() {
        let text = &source[start..end];
        let is_filter = text[0] == b':' && skip(text, 1, is_word) == text.len();
        let is_piped = ends_in_pipe(text);
        if is_piped {
            if let Some(gap) = gaps.last_mut().filter(|_| follows_pipe) {
                gap.end = start;
            }
            gaps.push(end - 1..end);
        } else if is_filter || is_comment(text) {
            lines.block(start, indent);
        }
        follows_pipe = is_piped;
    }
    gaps.into_iter().for_each(|gap| source[gap].fill(b' '));
    source
}

/// The pipe that closes the parameters in `do | a |` does not count.
fn ends_in_pipe(line: &[u8]) -> bool {
    line.strip_suffix(b" |").is_some_and(|rest| {
        memrchr(b'|', rest).is_none_or(|pipe| !rest[..pipe].trim_ascii_end().ends_with(b"do"))
    })
}
