//! A document's text, and converting between the protocol's positions and the analysis's.
//!
//! The protocol counts units of an encoding, and also ends a line at a lone carriage return. The
//! analysis counts characters, as Ruby sees them, and leaves out a byte order mark.

use rigor_ruby_analysis::{FileView, editor};

use crate::protocol::{Position, Range};

const BOM: char = '\u{feff}';

/// What the `character` of a position counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

#[derive(Clone)]
pub(crate) struct Text {
    string: String,
    encoding: Encoding,
    /// Where each of the protocol's lines starts.
    lines: Vec<usize>,
    /// Where each of Ruby's lines starts.
    ruby_lines: Vec<usize>,
}

impl Encoding {
    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|it| it.name() == name)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Utf32 => "utf-32",
        }
    }

    /// A range in a file that the client has not opened, and so has not told us its text for.
    pub(crate) fn range_in(self, file: Option<FileView<'_>>, range: &editor::Range) -> Range {
        let convert = |at: editor::Position| {
            let line = file.map(|file| file.line(at.line)).unwrap_or_default();
            let before = line.chars().take(at.column.saturating_sub(1) as usize);
            Position { line: at.line.saturating_sub(1), character: self.units(before) }
        };
        Range { start: convert(range.start), end: convert(range.end) }
    }

    pub(crate) fn units(self, characters: impl IntoIterator<Item = char>) -> u32 {
        let width = |character: char| match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Utf32 => 1,
        };
        characters.into_iter().map(width).sum::<usize>() as u32
    }
}

impl Text {
    pub(crate) fn new(string: String, encoding: Encoding) -> Self {
        let first = if string.starts_with(BOM) { BOM.len_utf8() } else { 0 };
        let (bytes, mut lines, mut ruby_lines) = (string.as_bytes(), vec![0], vec![first]);
        for at in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            if !bytes[at..].starts_with(b"\r\n") {
                lines.push(at + 1);
            }
            if bytes[at] == b'\n' {
                ruby_lines.push(at + 1);
            }
        }
        Self { string, encoding, lines, ruby_lines }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.string
    }

    /// The text with `new` in the place of `range`, or of everything.
    pub(crate) fn edited(mut self, range: Option<Range>, new: String) -> Self {
        let Some(range) = range else { return Self::new(new, self.encoding) };
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        self.string.replace_range(start.min(end)..start.max(end), &new);
        Self::new(self.string, self.encoding)
    }

    /// What stands before a position.
    pub(crate) fn before(&self, position: Position) -> &str {
        &self.string[..self.offset(position)]
    }

    pub(crate) fn ruby_position(&self, position: Position) -> editor::Position {
        self.ruby_position_at(self.offset(position))
    }

    pub(crate) fn position(&self, position: editor::Position) -> Position {
        let offset = self.ruby_offset(position);
        let line = self.lines.partition_point(|&start| start <= offset) - 1;
        let character = self.encoding.units(self.string[self.lines[line]..offset].chars());
        Position { line: line as u32, character }
    }

    pub(crate) fn range(&self, range: &editor::Range) -> Range {
        Range { start: self.position(range.start), end: self.position(range.end) }
    }

    /// Where a range of an `older` text is now; `None` if the edits since may have touched it.
    pub(crate) fn carry(&self, older: &Self, range: &editor::Range) -> Option<editor::Range> {
        let (old, new) = (older.string.as_bytes(), self.string.as_bytes());
        let (start, end) = (older.ruby_offset(range.start), older.ruby_offset(range.end));
        let start_now = if new.starts_with(&old[..end]) {
            start
        } else if new.ends_with(&old[start..]) {
            new.len() - (old.len() - start)
        } else {
            return None;
        };
        Some(self.ruby_position_at(start_now)..self.ruby_position_at(start_now + (end - start)))
    }

    /// A position past the end of its line or of the text means that end, and one inside a
    /// character means its start.
    fn offset(&self, position: Position) -> usize {
        let (start, line) = self.line(&self.lines, position.line as usize);
        let mut units = 0;
        let next = line.char_indices().find(|&(_, character)| {
            units += self.encoding.units([character]);
            units > position.character
        });
        start + next.map_or(line.len(), |(offset, _)| offset)
    }

    fn ruby_offset(&self, position: editor::Position) -> usize {
        let (start, line) = self.line(&self.ruby_lines, position.line.saturating_sub(1) as usize);
        let next = line.char_indices().nth(position.column.saturating_sub(1) as usize);
        start + next.map_or(line.len(), |(offset, _)| offset)
    }

    fn ruby_position_at(&self, offset: usize) -> editor::Position {
        let line = self.ruby_lines.partition_point(|&start| start <= offset).max(1);
        let before = self.string.get(self.ruby_lines[line - 1]..offset).unwrap_or_default();
        editor::Position { line: line as u32, column: before.chars().count() as u32 + 1 }
    }

    /// Where a line starts, and its text without its ending.
    fn line(&self, starts: &[usize], index: usize) -> (usize, &str) {
        let start_of = |index: usize| starts.get(index).copied().unwrap_or(self.string.len());
        let line = &self.string[start_of(index)..start_of(index.saturating_add(1))];
        (start_of(index), line.trim_end_matches(['\r', '\n']))
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn random_text(rng: &mut Rng, most: usize) -> String {
        let pieces = ["a", "é", "あ", "😀", "\t", "\n", "\r\n", "\r", "\u{feff}", "\u{2028}"];
        (0..rng.usize(..=most)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
    }

    /// Each offset that a client can name, with its name, worked out by encoding the line.
    fn places(text: &str, encoding: Encoding) -> Vec<(usize, Position)> {
        let offsets = (0..=text.len()).filter(|&at| text.is_char_boundary(at));
        let is_inside_crlf = |at: usize| text[..at].ends_with('\r') && text[at..].starts_with('\n');
        let name = |at: usize| {
            let before = text[..at].replace("\r\n", "\n").replace('\r', "\n");
            let last = before.rsplit('\n').next().unwrap();
            let character = match encoding {
                Encoding::Utf8 => last.len(),
                Encoding::Utf16 => last.encode_utf16().count(),
                Encoding::Utf32 => last.chars().count(),
            };
            Position { line: before.matches('\n').count() as u32, character: character as u32 }
        };
        offsets.filter(|&at| !is_inside_crlf(at)).map(|at| (at, name(at))).collect()
    }

    #[test]
    fn incremental_edits_keep_the_text_equal_to_the_clients() {
        for seed in 0..150 {
            let mut rng = Rng::with_seed(seed);
            let encoding = [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32][rng.usize(..3)];
            let mut client = random_text(&mut rng, 20);
            let mut server = Text::new(client.clone(), encoding);
            for _ in 0..25 {
                let places = places(&client, encoding);
                let first = rng.usize(..places.len());
                let last = rng.usize(first..places.len().min(first + 4));
                let ((from, start), (to, end)) = (places[first], places[last]);
                let new = random_text(&mut rng, 4);
                client.replace_range(from..to, &new);
                server = server.edited(Some(Range { start, end }), new);
                assert_eq!(server.as_str(), client, "seed {seed}");
            }
        }
    }

    #[test]
    fn positions_past_an_end_or_inside_a_character_are_clamped() {
        let text = Text::new("a😀\r\nb".into(), Encoding::Utf16);
        let before = |line, character| text.before(Position { line, character });
        assert_eq!([before(0, 2), before(0, u32::MAX)], ["a", "a😀"]);
        assert_eq!([before(1, 9), before(u32::MAX, 0)], ["a😀\r\nb"; 2]);
    }

    #[test]
    fn ruby_sees_no_byte_order_mark_and_no_line_end_in_a_lone_return() {
        let text = Text::new("\u{feff}😀a\rb\nc".into(), Encoding::Utf16);
        for ((line, character), ruby) in [((0, 3), (1, 2)), ((1, 0), (1, 4)), ((2, 1), (2, 2))] {
            let ours = editor::Position { line: ruby.0, column: ruby.1 };
            assert_eq!(text.ruby_position(Position { line, character }), ours);
            assert_eq!(text.position(ours), Position { line, character });
        }
    }

    #[test]
    fn a_range_is_carried_over_edits_on_one_side_of_it() {
        let text = |string: &str| Text::new(string.into(), Encoding::Utf8);
        let at = |line, column| editor::Position { line, column };
        let carried = |new| text(new).carry(&text("a name b"), &(at(1, 3)..at(1, 7)));
        assert_eq!(carried("a name é"), Some(at(1, 3)..at(1, 7)));
        assert_eq!(carried("x\né😀 name b"), Some(at(2, 4)..at(2, 8)));
        assert_eq!([carried("a nme b"), carried("xa name bx")], [None, None]);
    }
}
