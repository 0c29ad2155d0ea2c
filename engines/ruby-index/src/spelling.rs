//! Telling a slip of the finger from another word.

use rigor_ruby_syntax::Name;

/// The name to offer after "did you mean", for a name that is known to be wrong.
pub fn suggestion<'a>(
    wrong: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let reach = match wrong.trim_end_matches(['?', '!', '=']).chars().count() {
        0..=2 => 0,
        3..=6 => 1,
        7..=11 => 2,
        _ => 3,
    };
    let close = candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(wrong.len()) <= reach && *candidate != wrong);
    let measured = close.map(|candidate| (strsim::osa_distance(wrong, candidate), candidate));
    measured.filter(|(distance, _)| *distance <= reach).min().map(|(_, candidate)| candidate)
}

/// The name that `written` is so close to that it is probably a slip. Ties go to the first in the
/// alphabet, so that the order of the candidates does not matter.
pub fn slip_of<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    slips(written, candidates).min()
}

/// Whether a method was meant to be `initialize`, so that nothing runs it unless it is called by name.
pub fn is_misspelt_initialize(method: Name) -> bool {
    let name = method.as_str();
    !name.contains("initialize")
        && name.starts_with("in")
        && strsim::osa_distance(name, "initialize") == 1
}

/// Every name that `written` may be a slip of.
pub fn slips<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> impl Iterator<Item = &'a str> {
    let long_enough = written.trim_end_matches(['?', '!', '=']).len() >= 4;
    let ends = |name: &str| (name.bytes().next(), name.bytes().next_back());
    let (first, last) = ends(written);
    candidates.into_iter().filter(move |candidate| {
        // One edit cannot reach both ends of a name this long, and that rules out most at once.
        let keeps_an_end = ends(candidate).0 == first || ends(candidate).1 == last;
        long_enough
            && keeps_an_end
            && edit(written, candidate).is_some()
            && !is_variant(written, candidate)
    })
}

/// The known names that one edit of a letter makes of `written`. Trying each edit takes no longer
/// for there being many names.
pub fn one_edit_from(written: &str, is_known: impl Fn(&str) -> bool) -> Vec<Name> {
    const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz_";
    let (mut found, mut candidate) = (Vec::new(), String::new());
    let mut attempt = |parts: &[&str]| {
        candidate.clear();
        candidate.extend(parts.iter().copied());
        if candidate != written && is_known(&candidate) {
            found.push(Name::new(&candidate));
        }
    };
    for (before, rest) in (0..=written.len()).filter_map(|at| written.split_at_checked(at)) {
        let (first, after) = rest.split_at_checked(1).unwrap_or(("", rest));
        attempt(&[before, after]);
        if let Some((second, after)) = after.split_at_checked(1) {
            attempt(&[before, second, first, after]);
        }
        for letter in (0..LETTERS.len()).map(|at| &LETTERS[at..=at]) {
            attempt(&[before, letter, rest]);
            attempt(&[before, letter, after]);
        }
    }
    found
}

/// One keystroke's worth of difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slip {
    pub kind: SlipKind,
    /// Whether it is neither at the start of a word nor at the end of the name, where prefixes and
    /// endings make other words.
    pub is_inner: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlipKind {
    Extra,
    Omitted,
    Swapped,
    Replaced,
}

impl Slip {
    /// Whether it is not the kind of difference by which one name is made from another.
    pub fn is_unnatural(self) -> bool {
        self.is_inner || self.kind == SlipKind::Swapped
    }
}

/// How `written` differs from `meant`, if by one edit.
pub fn edit(written: &str, meant: &str) -> Option<Slip> {
    let (written, meant) = (written.as_bytes(), meant.as_bytes());
    if written.len().abs_diff(meant.len()) > 1 {
        return None;
    }
    let start = written.iter().zip(meant).take_while(|(a, b)| a == b).count();
    let opens_word = start == 0 || written[start - 1] == b'_';
    let (written, meant) = (&written[start..], &meant[start..]);
    let end = written.iter().rev().zip(meant.iter().rev()).take_while(|(a, b)| a == b).count();
    let kind = match (&written[..written.len() - end], &meant[..meant.len() - end]) {
        ([_], []) => SlipKind::Extra,
        ([], [_]) => SlipKind::Omitted,
        ([_], [_]) => SlipKind::Replaced,
        ([a, b], [c, d]) if (a, b) == (d, c) => SlipKind::Swapped,
        _ => return None,
    };
    let ending = &written[written.len() - end..];
    Some(Slip { kind, is_inner: !opens_word && ending.iter().any(u8::is_ascii_alphanumeric) })
}

/// Whether two names differ in the way that related methods do: `save` and `save!`, `tag` and
/// `tags`, `md5` and `md4`, `_run` and `run`.
fn is_variant(a: &str, b: &str) -> bool {
    fn stem(name: &str) -> impl Iterator<Item = char> {
        let name = name.trim_end_matches(['?', '!', '=']);
        let words = name
            .split('_')
            .map(|word| word.strip_suffix('s').filter(|rest| !rest.ends_with('s')).unwrap_or(word));
        words.flat_map(str::chars).filter(|c| !c.is_ascii_digit()).flat_map(char::to_lowercase)
    }
    stem(a).eq(stem(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_edit_of_any_kind_is_a_slip() {
        for written in ["lenght", "lengh", "lengtth", "lenyth"] {
            assert_eq!(slip_of(written, ["size", "length"]), Some("length"), "{written}");
        }
        assert_eq!(slip_of("lneght", ["length"]), None);
    }

    #[test]
    fn related_names_are_no_slips() {
        for (written, known) in [
            ("save!", "save"),
            ("tags", "tag"),
            ("tag_ids", "tags_ids"),
            ("sha2", "sha1"),
            ("_call", "call"),
        ] {
            assert_eq!(slip_of(written, [known]), None, "{written}");
            assert_eq!(suggestion(written, [known]), Some(known));
        }
    }
}
