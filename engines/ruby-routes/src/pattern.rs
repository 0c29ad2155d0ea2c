//! Text with unknown parts.

use std::fmt;

/// Stands in any text for a part that is computed. No route has a use for this character.
pub(crate) const HOLE: &str = "\0";

/// The names that fit a text with unknown parts. It displays with a `*` for each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NamePattern(String);

impl NamePattern {
    /// Whether the name fits.
    pub fn matches(&self, name: &str) -> bool {
        fits(&self.0, name)
    }

    pub(crate) fn new(name: &str) -> Self {
        // A part of a name may turn out to be `nil`, and then Rails leaves out its underscore.
        let mut pattern = String::with_capacity(name.len());
        for letter in name.chars() {
            if !(pattern.ends_with(HOLE) && (letter == '_' || HOLE.contains(letter))) {
                pattern.push(letter);
            }
        }
        Self(pattern)
    }
}

impl fmt::Display for NamePattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.replace(HOLE, "*"))
    }
}

/// Whether the holes in `pattern` can be filled so that it equals `text`.
pub(crate) fn fits(pattern: &str, text: &str) -> bool {
    let Some((prefix, rest)) = pattern.split_once(HOLE) else { return pattern == text };
    let (middle, suffix) = rest.rsplit_once(HOLE).unwrap_or(("", rest));
    let inner = text.strip_prefix(prefix).and_then(|text| text.strip_suffix(suffix));
    let after_middle = |inner| {
        middle.split(HOLE).try_fold(inner, |text: &str, part| Some(text.split_once(part)?.1))
    };
    inner.and_then(after_middle).is_some()
}

/// The text, if all of it is known.
pub(crate) fn known(text: String) -> Option<String> {
    (!text.contains(HOLE)).then_some(text)
}

/// Applies an inflection, which can only be known if the last word is.
pub(crate) fn inflected(text: &str, inflect: impl Fn(&str) -> String) -> String {
    match text.rsplit_once(HOLE) {
        Some((head, tail)) if !tail.contains('_') => format!("{head}{HOLE}"),
        _ => inflect(text),
    }
}
