//! ERB, as Rails compiles it with Erubi.
//!
//! Statements and line breaks fall where Erubi puts them, because they decide what compiles: text
//! may not stand between `case` and `when`, and a Ruby comment runs on past its tag.

use std::iter;
use std::ops::Range;

use memchr::memmem;

use super::{TEXT, Translation};
use crate::file::Parsed;
use crate::{SourceText, Span, SyntaxError};

pub(super) fn read(start: Translation<'_>, ruby: (u8, u8)) -> Result<Parsed, SyntaxError> {
    let translate = |comments_end_with_tag| {
        Erb { out: start.clone(), text: 0..0, comments_end_with_tag }.translate().parse(ruby)
    };
    let parsed = translate(false)?;
    if parsed.errors.is_empty() {
        return Ok(parsed);
    }
    // After a comment that ran on, the parser's complaints are about quotes that nobody wrote.
    let meant = translate(true)?;
    let runaway = runaway_comment(start.text, &meant.comments);
    Ok(match runaway.filter(|_| meant.errors.is_empty()) {
        Some(span) => {
            let message = "this Ruby comment runs on past `%>` and hides the rest of the line; \
                           write it as `<%# ... %>`";
            Parsed { errors: [SyntaxError { span, message: message.into() }].into(), ..meant }
        }
        None => parsed,
    })
}

/// The first Ruby comment that is still open at the end of a tag which adds no line break.
fn runaway_comment(text: &SourceText, comments: &[Span]) -> Option<Span> {
    let mut tags = tags(text).filter(|tag| match tag.kind {
        TagKind::Code => tag.own_line.is_none(),
        TagKind::Output => true,
        TagKind::Comment | TagKind::Escaped => false,
    });
    tags.find_map(|tag| {
        let index = comments.binary_search_by_key(&tag.code.end, |it| it.end as usize).ok()?;
        Some(comments[index])
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TagKind {
    /// `<%` or `<%-`
    Code,
    /// `<%=` or `<%==`
    Output,
    /// `<%#`
    Comment,
    /// `<%%`
    Escaped,
}

struct Tag {
    kind: TagKind,
    /// With the line break that an output tag's `-%>` drops.
    whole: Range<usize>,
    code: Range<usize>,
    /// The tag's lines, if only blanks stand beside it.
    own_line: Option<Range<usize>>,
}

fn tags(text: &SourceText) -> impl Iterator<Item = Tag> {
    let (source, first) = (text.bytes(), text.content().start);
    let mut next = first;
    let is_blank = |byte: &&u8| matches!(byte, b' ' | b'\t');
    iter::from_fn(move || {
        let start = next + memmem::find(&source[next..], b"<%")?;
        let (kind, opening) = match source[start + 2..] {
            [b'=', b'=', ..] => (TagKind::Output, 4),
            [b'=', ..] => (TagKind::Output, 3),
            [b'-', ..] => (TagKind::Code, 3),
            [b'#', ..] => (TagKind::Comment, 3),
            [b'%', ..] => (TagKind::Escaped, 3),
            _ => (TagKind::Code, 2),
        };
        let inner = start + opening;
        let closing = inner + memmem::find(&source[inner..], b"%>")?;
        let trims = matches!(source[inner..closing], [.., b'-' | b'=']);
        next = closing + 2;

        let indent = start - source[..start].iter().rev().take_while(is_blank).count();
        let starts_line = indent == first || source[indent - 1] == b'\n';
        let rest = next + source[next..].iter().take_while(is_blank).count();
        let line_end = match source[rest..] {
            [b'\n', ..] => Some(rest + 1),
            [b'\r', b'\n', ..] => Some(rest + 2),
            _ => None,
        };
        Some(Tag {
            kind,
            whole: start..line_end.filter(|_| trims && kind == TagKind::Output).unwrap_or(next),
            code: inner..closing - usize::from(trims),
            own_line: line_end.filter(|_| starts_line).map(|end| indent..end),
        })
    })
}

struct Erb<'a> {
    out: Translation<'a>,
    /// The text that is not yet written.
    text: Range<usize>,
    /// Departs from Erubi, to find out what the author meant.
    comments_end_with_tag: bool,
}

impl<'a> Erb<'a> {
    fn translate(mut self) -> Translation<'a> {
        let content = self.out.text.content();
        self.text = content.start..content.start;
        for tag in tags(self.out.text).filter(|tag| tag.kind != TagKind::Escaped) {
            let own_line = tag.own_line.filter(|_| tag.kind != TagKind::Output);
            let taken = own_line.clone().unwrap_or(tag.whole);
            self.text.end = taken.start;
            self.write_text();
            self.text = taken.end..taken.end;
            match tag.kind {
                TagKind::Output => self.output(tag.code),
                TagKind::Comment => self.comment(tag.code, own_line.is_some()),
                _ => self.statement(tag.code, own_line.is_some()),
            }
        }
        self.text.end = content.end;
        self.write_text();
        self.out
    }

    fn write_text(&mut self) {
        if self.text.is_empty() {
            return;
        }
        let mut ruby = format!("{TEXT}='").into_bytes();
        for &byte in &self.out.text.bytes()[self.text.clone()] {
            ruby.extend(matches!(byte, b'\'' | b'\\').then_some(b'\\'));
            ruby.push(byte);
        }
        ruby.extend(b"';");
        self.out.stand_in(ruby, self.text.clone());
    }

    fn output(&mut self, code: Range<usize>) {
        let source = &self.out.text.bytes()[code.clone()];
        let is_block = opens_block(source);
        self.out.output(code.start);
        self.out.glue(if is_block { " " } else { "(" });
        self.code(code);
        self.out.glue(if is_block { ";" } else { ");" });
    }

    fn statement(&mut self, code: Range<usize>, has_own_line: bool) {
        let ends_line = self.out.text.bytes()[code.clone()].ends_with(b"\n");
        self.code(code);
        if has_own_line {
            self.out.glue("\n");
        } else if !ends_line {
            self.out.glue(";");
        }
    }

    fn comment(&mut self, words: Range<usize>, has_own_line: bool) {
        let breaks_line = has_own_line || self.out.text.bytes()[words.clone()].contains(&b'\n');
        self.out.comment(words.start - 1..words.end);
        self.out.glue(if breaks_line { "\n" } else { ";" });
    }

    fn code(&mut self, code: Range<usize>) {
        // Rails cuts out the magic comment before it compiles.
        let magic = self.out.locals.as_ref().map(|locals| locals.comment.clone());
        match magic.filter(|magic| code.start <= magic.start && magic.end <= code.end) {
            Some(magic) => {
                self.out.code(code.start..magic.start);
                self.out.code(magic.end..code.end);
                self.out.comment(magic);
            }
            None => self.out.code(code),
        }
        if self.comments_end_with_tag {
            self.out.glue("\n");
        }
    }
}

/// Whether code ends in `do` or `{`, with or without parameters.
fn opens_block(code: &[u8]) -> bool {
    let code = code.trim_ascii_end();
    let before_params = code
        .strip_suffix(b"|")
        .and_then(|code| Some(code[..memchr::memrchr(b'|', code)?].trim_ascii_end()));
    match *before_params.unwrap_or(code) {
        [.., b'{'] => true,
        [.., before, b'd', b'o'] => before == b')' || before.is_ascii_whitespace(),
        _ => false,
    }
}
