//! Reads a template in which indentation gives the structure.

use std::iter;
use std::ops::Range;

use memchr::memchr;

/// How far the end of an attribute list or an interpolation is looked for.
pub(super) const MAX_FRAGMENT_BYTES: usize = 16 * 1024;

const TAB_WIDTH: usize = 4;

/// A line that is not blank, without the blanks around it.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) indent: usize,
    pub(super) start: usize,
    pub(super) end: usize,
}

#[derive(Clone)]
pub(super) struct Lines<'a> {
    pub(super) source: &'a [u8],
    /// The start of the first line that is not yet read.
    next: usize,
}

impl Iterator for Lines<'_> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        while self.next < self.source.len() {
            let first = self.next;
            let Range { start, end } = self.rest_of_line(first);
            if start < end {
                let widen = |width, &blank| match blank {
                    b'\t' => (width / TAB_WIDTH + 1) * TAB_WIDTH,
                    _ => width + 1,
                };
                return Some(Line {
                    indent: self.source[first..start].iter().fold(0, widen),
                    start,
                    end,
                });
            }
        }
        None
    }
}

impl<'a> Lines<'a> {
    pub(super) fn new(source: &'a [u8], start: usize) -> Self {
        Self { source, next: start }
    }

    /// What is left of the line that holds `at`, trimmed. Reading goes on after that line.
    pub(super) fn rest_of_line(&mut self, at: usize) -> Range<usize> {
        let end = memchr(b'\n', &self.source[at..]).map_or(self.source.len(), |length| at + length);
        self.next = end + 1;
        trim(self.source, at..end)
    }

    /// The same, with the next line for as long as one ends in a way that `continues`.
    pub(super) fn continued_line(
        &mut self,
        at: usize,
        continues: fn(&[u8]) -> bool,
    ) -> Range<usize> {
        let mut range = self.rest_of_line(at);
        while continues(&self.source[range.clone()])
            && let Some(line) = self.next()
        {
            range.end = line.end;
        }
        range
    }

    /// The same, with all lines that are indented deeper than `indent`.
    pub(super) fn block(&mut self, at: usize, indent: usize) -> Range<usize> {
        let mut range = self.rest_of_line(at);
        while self.clone().next().is_some_and(|line| line.indent > indent) {
            range.end = self.next().map_or(range.end, |line| line.end);
        }
        range
    }

    /// Whether anything but a comment is nested under a line with this indentation.
    pub(super) fn has_children(&self, indent: usize, is_comment: fn(&[u8]) -> bool) -> bool {
        let mut ahead = self.clone();
        while let Some(line) = ahead.next().filter(|line| line.indent > indent) {
            if !is_comment(&self.source[line.start..line.end]) {
                return true;
            }
            ahead.block(line.start, line.indent);
        }
        false
    }

    /// The source, up to where a fragment that starts `at` must have ended.
    pub(super) fn reach(&self, at: usize) -> &'a [u8] {
        &self.source[..self.source.len().min(at + MAX_FRAGMENT_BYTES)]
    }
}

/// Each line of a range, with its blanks.
pub(super) fn split(source: &[u8], range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let breaks = memchr::memchr_iter(b'\n', &source[range.clone()]).map(move |at| range.start + at);
    breaks.chain(iter::once(range.end)).scan(range.start, |start, end| {
        let line = *start..end;
        *start = end + 1;
        Some(line)
    })
}

pub(super) fn trim(source: &[u8], range: Range<usize>) -> Range<usize> {
    let end = range.start + source[range.clone()].trim_ascii_end().len();
    end - source[range].trim_ascii().len()..end
}

/// The first offset from `at` on whose byte is not accepted.
pub(super) fn skip(source: &[u8], at: usize, accepts: impl Fn(u8) -> bool) -> usize {
    at + source.iter().skip(at).take_while(|&&byte| accepts(byte)).count()
}

pub(super) fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

pub(super) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// The partner of an opening bracket.
pub(super) fn closer_of(byte: u8) -> Option<u8> {
    match byte {
        b'(' => Some(b')'),
        b'[' => Some(b']'),
        b'{' => Some(b'}'),
        _ => None,
    }
}

/// Where the bracket `at` closes. Like Haml and Slim, this counts those in strings too.
pub(super) fn closing(source: &[u8], at: usize) -> Option<usize> {
    let (opener, closer) = (source[at], closer_of(source[at])?);
    let mut depth = 0;
    let length = source[at..].iter().position(|&byte| {
        depth += i32::from(byte == opener) - i32::from(byte == closer);
        depth == 0
    })?;
    Some(at + length)
}
