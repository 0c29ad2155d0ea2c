//! Untrusted text, made fit for a terminal.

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
    const CHARACTERS: usize = 400;
    match text.char_indices().nth(CHARACTERS) {
        Some((end, _)) => printable(&text[..end]) + "…",
        None => printable(text),
    }
}
