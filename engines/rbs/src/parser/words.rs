//! Where a word, or the name of a method or a variable, ends in a text.

/// Each comes before any operator that it starts with.
const OPERATORS: [&str; 30] = [
    "[]=", "[]", "<=>", "===", "==", "=~", "!=", "!~", "!@", "~@", "+@", "-@", "**", "<<", ">>",
    "<=", ">=", "+", "-", "*", "/", "%", "&", "|", "^", "<", ">", "!", "~", "`",
];

pub(super) fn leading_word(text: &str) -> &str {
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return "";
    }
    &text[..word_characters(text)]
}

pub(super) fn is_capitalized(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
}

pub(super) fn method_name_length(text: &str) -> usize {
    match leading_word(text).len() {
        0 => OPERATORS
            .iter()
            .find(|operator| text.starts_with(**operator))
            .map_or(0, |operator| operator.len()),
        length => {
            let after = &text[length..];
            length + usize::from(after.starts_with(['?', '!', '=']) && !after.starts_with("=>"))
        }
    }
}

pub(super) fn sigil_name_length(text: &str) -> usize {
    let Some(sigil) = ["@@", "@", "$-", "$"].into_iter().find(|sigil| text.starts_with(sigil))
    else {
        return 0;
    };
    let name = &text[sigil.len()..];
    match word_characters(name) {
        0 if sigil == "$" && name.starts_with(|sign: char| sign.is_ascii_punctuation()) => 2,
        0 => 0,
        length => sigil.len() + length,
    }
}

/// As in Ruby, a word may hold any visible character beyond ASCII.
fn word_characters(text: &str) -> usize {
    let in_word = |c: char| match c {
        '_' => true,
        '\u{feff}' => false,
        _ if c.is_ascii() => c.is_ascii_alphanumeric(),
        _ => !c.is_whitespace() && !c.is_control(),
    };
    text.len() - text.trim_start_matches(in_word).len()
}
