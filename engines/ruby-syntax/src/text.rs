//! A file's bytes, and the way between offsets and lines and columns.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use encoding_rs::Encoding;

use crate::encoding;

const BOM: &[u8] = b"\xEF\xBB\xBF";

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// Whether the byte at `offset` is one of the span's.
    pub fn contains(self, offset: u32) -> bool {
        (self.start..self.end).contains(&offset)
    }

    pub(crate) fn of(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub(crate) fn empty_at(offset: u32) -> Self {
        Self { start: offset, end: offset }
    }
}

/// A [`Span`] in six bytes. One that is longer than any name is cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShortSpan {
    start: [u8; 4],
    length: u16,
}

impl From<Span> for ShortSpan {
    fn from(Span { start, end }: Span) -> Self {
        Self {
            start: start.to_ne_bytes(),
            length: end.saturating_sub(start).try_into().unwrap_or(u16::MAX),
        }
    }
}

impl From<ShortSpan> for Span {
    #[inline]
    fn from(short: ShortSpan) -> Self {
        let start = u32::from_ne_bytes(short.start);
        Self { start, end: start + u32::from(short.length) }
    }
}

/// A place in a file as an editor shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// Counts from 1.
    pub line: u32,
    /// Counts characters of the file's encoding, from 1. A byte order mark is not one.
    pub column: u32,
}

/// The bytes of a Ruby file. Offsets past its end are taken to mean its end.
#[derive(Clone, Debug)]
pub struct SourceText {
    bytes: Arc<[u8]>,
    /// Most files have no diagnostic, and are never asked for a line.
    line_starts: OnceLock<Box<[u32]>>,
    encoding: &'static Encoding,
}

impl SourceText {
    /// Whether the same bytes would be the same characters in both.
    pub fn has_encoding_of(&self, other: &Self) -> bool {
        self.encoding == other.encoding
    }

    /// Finds the declared encoding. Offsets reach the first 4 GB.
    pub fn new(bytes: Arc<[u8]>) -> Self {
        let encoding = encoding::declared(&bytes[content_start(&bytes)..]);
        Self { line_starts: OnceLock::new(), encoding, bytes }
    }

    /// The file as it was read.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The same, to keep without copying.
    pub fn shared_bytes(&self) -> &Arc<[u8]> {
        &self.bytes
    }

    /// The line and column of a byte.
    pub fn position(&self, offset: u32) -> Position {
        let line = self.line_number(offset);
        let start = self.line_starts()[line as usize - 1];
        Position { line, column: self.width(Span { start, end: offset }) + 1 }
    }

    /// The first byte of the character at a position, which may also be the end of a line.
    pub fn offset(&self, position: Position) -> Option<u32> {
        let line = self.line_span(position.line)?;
        let before = position.column.checked_sub(1).filter(|&count| count <= self.width(line))?;
        // The longest prefix of that many characters; a character cut short counts as one.
        let (mut low, mut high) = (line.start, line.end);
        while low < high {
            let end = low + (high - low).div_ceil(2);
            if self.width(Span { start: line.start, end }) <= before {
                low = end;
            } else {
                high = end - 1;
            }
        }
        Some(low)
    }

    /// The line with this number, without its ending. It is empty if there is no such line.
    pub fn line(&self, number: u32) -> Cow<'_, str> {
        self.slice(self.line_span(number).unwrap_or_default())
    }

    /// How many lines there are. A last line ending starts no further line.
    pub fn line_count(&self) -> u32 {
        self.line_starts().partition_point(|&start| (start as usize) < self.bytes.len()) as u32
    }

    /// The text of a span, with invalid bytes replaced.
    pub fn slice(&self, span: Span) -> Cow<'_, str> {
        let end = self.bytes.len().min(span.end as usize);
        self.decode(self.bytes.get(span.start as usize..end).unwrap_or_default())
    }

    /// All but a byte order mark.
    pub(crate) fn content(&self) -> Range<usize> {
        content_start(&self.bytes)..self.bytes.len()
    }

    pub(crate) fn decode<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        self.encoding.decode_without_bom_handling(bytes).0
    }

    /// The line of a byte.
    pub fn line_number(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset).max(1) as u32
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let breaks =
                memchr::memchr_iter(b'\n', &self.bytes).map_while(|at| u32::try_from(at + 1).ok());
            [content_start(&self.bytes) as u32].into_iter().chain(breaks).collect()
        })
    }

    fn line_span(&self, number: u32) -> Option<Span> {
        let start = *self.line_starts().get(number.checked_sub(1)? as usize)?;
        let end = match self.line_starts().get(number as usize) {
            Some(&next) if self.bytes[..next as usize].ends_with(b"\r\n") => next - 2,
            Some(&next) => next - 1,
            None => u32::try_from(self.bytes.len()).unwrap_or(u32::MAX),
        };
        Some(Span { start, end })
    }

    fn width(&self, span: Span) -> u32 {
        self.slice(span).chars().count() as u32
    }
}

fn content_start(bytes: &[u8]) -> usize {
    if bytes.starts_with(BOM) { BOM.len() } else { 0 }
}
