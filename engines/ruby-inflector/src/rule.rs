//! An application's own rule for plurals or singulars.

use regex_lite::{Captures, Regex, RegexBuilder};

use crate::Pattern;

#[derive(Clone, Debug)]
pub(crate) enum Rule {
    /// A word that ends in `from` ends in `to` instead, and keeps its capital.
    Irregular { from: String, to: String },
    /// The first match is replaced, as by Ruby's `sub`.
    Substitution { regex: Regex, replacement: String },
}

impl Rule {
    /// `None` if the pattern needs more than `regex_lite` has, such as lookahead.
    pub(crate) fn substitution(pattern: &Pattern, replacement: &str) -> Option<Self> {
        let regex = match pattern {
            Pattern::Text(text) => Regex::new(&regex_lite::escape(text)),
            Pattern::Regexp { source, ignores_case } => {
                let source = source.replace(r"\Z", r"\z");
                RegexBuilder::new(&source).case_insensitive(*ignores_case).build()
            }
        };
        Some(Self::Substitution { regex: regex.ok()?, replacement: replacement.into() })
    }

    pub(crate) fn apply(&self, word: &str) -> Option<String> {
        match self {
            Self::Irregular { from, to } => {
                let kept = strip_ending(word, from)?;
                let mut rest = to.chars();
                let initial = if word[kept.len()..].starts_with(char::is_uppercase) {
                    rest.next()?.to_ascii_uppercase()
                } else {
                    rest.next()?.to_ascii_lowercase()
                };
                Some(format!("{kept}{initial}{}", rest.as_str()))
            }
            Self::Substitution { regex, replacement } => {
                let groups = regex.captures(word)?;
                let found = groups.get(0)?;
                let replacement = expand(replacement, &groups);
                Some([&word[..found.start()], &replacement, &word[found.end()..]].concat())
            }
        }
    }
}

/// What precedes `ending` in `word`, whatever the case of either.
pub(crate) fn strip_ending<'a>(word: &'a str, ending: &str) -> Option<&'a str> {
    let (rest, end) = word.split_at_checked(word.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(rest)
}

/// Fills in `\0` to `\9`.
fn expand(replacement: &str, groups: &Captures<'_>) -> String {
    let mut pieces = replacement.split('\\');
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (group, rest) = match piece.chars().next().and_then(|first| first.to_digit(10)) {
            Some(index) => (groups.get(index as usize).map_or("", |it| it.as_str()), &piece[1..]),
            None => ("\\", piece),
        };
        expanded.extend([group, rest]);
    }
    expanded
}
