//! Which names and patterns are worth listing.

use crate::built_in;
use crate::survey::Names;

/// All but `%`, which would be read as a pattern.
const OPERATORS: &str = "[] []= + - * / ** +@ -@ ~ ! != == === =~ !~ < <= > >= <=> << >> & | ^ `";

/// A pattern with fewer letters than this says nothing.
const FEWEST_LETTERS: usize = 2;

/// A pattern that fits more of the methods of Ruby and Rails than this is a common form of name.
const MOST_MATCHES: usize = 20;

/// Drops what is no name, and each pattern that another covers.
pub(super) fn tidy(mut names: Names) -> Names {
    names.retain(|it| is_listable(it));
    let patterns: Vec<_> = names.iter().filter(|it| it.contains('%')).cloned().collect();
    let is_covered = |name: &str| patterns.iter().any(|it| it != name && matches(it, name));
    names.retain(|it| !it.contains('%') || !is_covered(it));
    names
}

/// Whether it is a pattern such as `%_path`. As a patch it would hide mistakes on every class,
/// while a macro makes such names only where it is called.
pub(super) fn is_common_form(name: &str) -> bool {
    name.contains('%')
        && built_in::method_names().filter(|it| matches(name, it)).count() > MOST_MATCHES
}

fn is_listable(name: &str) -> bool {
    let stem = name.strip_prefix('@').or(name.strip_suffix(['?', '!', '='])).unwrap_or(name);
    let is_word = stem.starts_with(|it: char| !it.is_numeric())
        && stem.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '%'));
    if name.contains('%') {
        is_word && stem.chars().filter(|it| it.is_alphanumeric()).count() >= FEWEST_LETTERS
    } else {
        is_word || OPERATORS.split(' ').any(|it| it == name)
    }
}

/// Whether `name` is `pattern` with any text in the place of each `%`.
pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('%') else { return pattern == name };
    let (middle, end) = pattern.rsplit_once('%').unwrap_or(("", pattern));
    let inner = name.strip_prefix(start).and_then(|it| it.strip_suffix(end));
    let after = |rest: &'_ str, part| rest.find(part).map(|at| at + str::len(part));
    inner.is_some_and(|inner| {
        middle.split('%').try_fold(0, |at, part| Some(at + after(&inner[at..], part)?)).is_some()
    })
}
