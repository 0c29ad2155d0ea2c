//! Untrusted text: its words, and how it is made fit for a terminal.

/// `text` on one line, with whatever could steer a terminal written as an escape.
///
/// ```
/// assert_eq!(rigor_verifier::printable("é\u{1b}[2J\n"), r"é\u{1b}[2J\n");
/// ```
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// The start of `text`, printable and short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    shortened(text, 400)
}

/// The first `characters` of `text`, printable.
pub(crate) fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => printable(&text[..end]) + "…",
        None => printable(text),
    }
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The words of `SNAKE_CASE`, `kebab-case` or `camelCase`, in lower case.
pub(crate) fn name_words(name: &str) -> Vec<String> {
    let parts = name.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
    let is_same_word = |a: &u8, b: &u8| !(a.is_ascii_lowercase() && b.is_ascii_uppercase());
    let words = parts.flat_map(|part| part.chunk_by(is_same_word));
    words.map(|word| String::from_utf8_lossy(word).to_lowercase()).collect()
}

/// Whether `word` is in `list`, whose items are apart by spaces.
pub(crate) fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|item| item.eq_ignore_ascii_case(word))
}

/// Whether one of the words of `name` is in `list`.
pub(crate) fn has_word(name: &str, list: &str) -> bool {
    name_words(name).iter().any(|word| is_among(list, word))
}
