use rigor_ruby_syntax::{Position, SourceText, Span};

/// Checks the position of the `X` in the source, both ways, and the text of its line.
#[track_caller]
fn check(source: impl AsRef<[u8]>, (line, column): (u32, u32), line_text: &str) {
    let text = SourceText::new(source.as_ref().into());
    let offset = text.bytes().iter().position(|&byte| byte == b'X').unwrap() as u32;
    assert_eq!(text.position(offset), Position { line, column });
    assert_eq!(text.offset(Position { line, column }), Some(offset));
    assert_eq!(text.line(line), line_text);
}

#[test]
fn columns_count_characters() {
    check("\u{FEFF}X", (1, 1), "X");
    check("a\r\n\té😀X\r\n", (2, 4), "\té😀X");
    check(b"\xFF\xE2\x82X", (1, 3), "\u{FFFD}\u{FFFD}X");
}

#[test]
fn a_magic_comment_sets_the_encoding() {
    check(b"# -*- Coding: Shift_JIS -*-\n\x93\xFAX", (2, 2), "日X");
    check(b"#!ruby\n# encoding=eucJP\n\xC6\xFCX", (3, 2), "日X");
    check("# encoding: binary\néX", (2, 3), "Ã©X");
    check("\n# encoding: binary\néX", (3, 2), "éX");
}

#[test]
fn places_past_the_end() {
    let text = SourceText::new(b"ab\r\nc\n"[..].into());
    let offset = |line, column| text.offset(Position { line, column });
    assert_eq!([offset(1, 3), offset(3, 1)], [Some(2), Some(6)]);
    assert_eq!([offset(0, 1), offset(1, 0), offset(1, 4), offset(4, 1)], [None; 4]);
    assert_eq!(text.position(99), Position { line: 3, column: 1 });
    assert_eq!([text.line(0), text.line(9)], ["", ""]);
    assert_eq!(text.slice(Span { start: 4, end: 99 }), "c\n");
}

#[test]
fn counts_lines() {
    let count = |source: &str| SourceText::new(source.as_bytes().into()).line_count();
    assert_eq!(["", "a", "a\n", "a\n\nb"].map(count), [0, 1, 1, 3]);
}
