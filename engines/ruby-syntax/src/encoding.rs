//! The encoding that a Ruby file declares. Prism obeys the declaration but does not report it.

use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GB18030, SHIFT_JIS, UTF_8, WINDOWS_1252};

/// The bytes that an editor's text has in the encoding that it declares.
///
/// A character that the encoding lacks becomes `_`, so that every column stays where it is.
pub fn as_saved(text: &str) -> Vec<u8> {
    let encoding = declared(text.trim_start_matches('\u{feff}').as_bytes());
    if encoding == UTF_8 || text.is_ascii() {
        return text.into();
    }
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.trim_start_matches('\u{feff}').chars() {
        match encoding.encode(character.encode_utf8(&mut [0; 4])) {
            (_, _, true) => bytes.push(b'_'),
            (encoded, ..) => bytes.extend_from_slice(&encoded),
        }
    }
    bytes
}

/// The encoding named by a magic comment.
pub(crate) fn declared(source: &[u8]) -> &'static Encoding {
    declared_label(source).map_or(UTF_8, |label| by_label(&label.to_ascii_lowercase()))
}

/// The comment stands on the first line or below a shebang. In ERB it is the first tag.
pub(crate) fn declared_label(source: &[u8]) -> Option<&[u8]> {
    let mut lines = source.split(|&byte| byte == b'\n');
    let line = if source.starts_with(b"#!") { lines.nth(1) } else { lines.next() }?;
    match line.strip_prefix(b"<%#") {
        Some(tag) => {
            // Unlike Ruby, Rails takes no declaration that more words follow.
            let words = tag[..memchr::memmem::find(tag, b"%>")?].trim_ascii_end();
            let words = words.strip_suffix(b"-").unwrap_or(words).trim_ascii_end();
            label_in(words).filter(|label| words.ends_with(label))
        }
        None => label_in(line.trim_ascii_start().strip_prefix(b"#")?),
    }
}

/// Whether the bytes begin as UTF-16 does: with its mark, or with ASCII padded by a zero.
pub(crate) fn is_utf16(source: &[u8]) -> bool {
    matches!(source, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, 1..=127, ..] | [1..=127, 0, ..])
}

/// The word after `coding:` or `coding=`.
fn label_in(comment: &[u8]) -> Option<&[u8]> {
    const KEY: &[u8] = b"coding";
    let mut keys = comment.windows(KEY.len()).enumerate();
    keys.find_map(|(at, word)| {
        word.eq_ignore_ascii_case(KEY).then_some(())?;
        let [b':' | b'=', value @ ..] = comment[at + KEY.len()..].trim_ascii_start() else {
            return None;
        };
        let ends_label = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"-_".contains(byte);
        value.split(ends_label).find(|label| !label.is_empty())
    })
}

/// Ruby has more names than the web. Those that neither table knows take one byte a character.
fn by_label(label: &[u8]) -> &'static Encoding {
    let families: [(&[&str], _); 6] = [
        (&["utf", "cp65001"], UTF_8),
        (&["cp932", "cswindows31j", "macjapan", "pck", "sjis"], SHIFT_JIS),
        (&["cp51932", "euc-j", "eucj"], EUC_JP),
        (&["cp949", "euckr"], EUC_KR),
        (&["cp936", "euc-cn", "euccn", "gb"], GB18030),
        (&["big5", "cp950", "cp951"], BIG5),
    ];
    families
        .into_iter()
        .find(|(prefixes, _)| prefixes.iter().any(|prefix| label.starts_with(prefix.as_bytes())))
        .map(|(_, encoding)| encoding)
        .or_else(|| Encoding::for_label(label).filter(|encoding| encoding.is_ascii_compatible()))
        .unwrap_or(WINDOWS_1252)
}
