//! Searching the data files in place.

use std::cmp::Ordering;

use memchr::memmem::Finder;

/// Finds a record by bisection, and returns its key and the rest of it.
///
/// Each record starts with `opening`, a key and `closing`. The records are sorted by key.
pub(crate) fn record<'a>(
    text: &'a str,
    opening: &str,
    closing: char,
    wanted: &str,
) -> Option<(&'a str, &'a str)> {
    let opening = Finder::new(opening);
    let next_opening = |text: &str| opening.find(text.as_bytes());
    let (mut low, mut high) = (0, text.len());
    while low < high {
        let middle = low.midpoint(high);
        let rest = &text[text.ceil_char_boundary(middle)..];
        let next = next_opening(rest).map(|at| &rest[at + opening.needle().len()..]);
        let next = next.and_then(|record| record.split_once(closing));
        match next.map(|(key, rest)| (key.cmp(wanted), key, rest)) {
            Some((Ordering::Equal, key, rest)) => {
                return Some((key, &rest[..next_opening(rest).unwrap_or(rest.len())]));
            }
            Some((Ordering::Less, ..)) => low = middle + 1,
            Some((Ordering::Greater, ..)) | None => high = middle,
        }
    }
    None
}

/// The first word of each line that is not indented, with the words after it and on the indented
/// lines below.
pub(crate) fn lists(section: &str) -> impl Iterator<Item = (&str, impl Iterator<Item = &str>)> {
    let mut lines = section.lines().filter(|line| !line.starts_with('#'));
    std::iter::from_fn(move || {
        let mut words =
            lines.find(|line| line.starts_with(char::is_alphabetic))?.split_ascii_whitespace();
        let below = lines.clone().take_while(|line| line.starts_with(' '));
        Some((words.next()?, words.chain(below.flat_map(str::split_ascii_whitespace))))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "# Café.\n[a]\nx 1 2\n# Why.\n 3\nxy 4\n[a-b]\n[b]\ny é";

    #[test]
    fn finds_each_record_and_no_other() {
        for text in [TEXT.to_owned(), TEXT.replace('\n', "\r\n")] {
            let words = |key, name| {
                let (_, section) = record(&text, "\n[", ']', key)?;
                let list = lists(section).filter(|it| it.0 == name).flat_map(|it| it.1);
                Some(list.collect::<Vec<_>>().join(" "))
            };
            assert_eq!(words("a", "x").as_deref(), Some("1 2 3"));
            assert_eq!(words("a", "y").as_deref(), Some(""));
            assert_eq!(words("a-b", "y").as_deref(), Some(""));
            assert_eq!(words("b", "y").as_deref(), Some("é"));
            for absent in ["", "0", "a-", "aa", "c"] {
                assert_eq!(words(absent, "x"), None);
            }
        }
    }
}
