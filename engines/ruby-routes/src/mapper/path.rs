//! The patterns of paths, such as `/posts/:id(.:format)`.

use crate::pattern::HOLE;
use crate::value::Value;

/// One slash at the start and none at the end; the slash before an optional part is optional too.
pub(crate) fn normalize(path: &str) -> String {
    let mut normal = String::with_capacity(path.len() + 1);
    let mut has_slash = false;
    for segment in path.split('/').filter(|segment| !segment.is_empty()) {
        let name = segment.trim_start_matches('(');
        normal.push_str(&segment[..segment.len() - name.len()]);
        normal.extend((!has_slash).then_some('/'));
        normal.push_str(name);
        has_slash = name.is_empty();
    }
    // If every part is optional, the path keeps its first slash.
    if is_all_optional(&normal) {
        let slash = normal.find('/').unwrap_or_default();
        normal = format!("/{}{}", &normal[..slash], normal.get(slash + 1..).unwrap_or_default());
    }
    normal
}

/// Whether it is nothing but groups, each after the first a `(/:name)`.
fn is_all_optional(path: &str) -> bool {
    path.split_inclusive(')').enumerate().all(|(index, group)| {
        let inner = group.trim_start_matches('(');
        inner.len() < group.len() && inner.ends_with(')') && (index == 0 || inner.starts_with("/:"))
    })
}

/// Adds the ending that the option `format:` asks for.
pub(super) fn with_format(path: &str, format: &Value) -> String {
    let path = normalize(path);
    let is_settled = path.ends_with('/')
        || path.ends_with(".:format")
        || path.trim_end_matches(')').ends_with("(.:format");
    match format {
        Value::Bool(true) => path + ".:format",
        Value::Bool(false) => path,
        _ if is_settled => path,
        _ => path + "(.:format)",
    }
}

/// The names after `:` or `*`, and whether each lies outside all parentheses.
pub(super) fn parts(path: &str) -> impl Iterator<Item = (&str, bool)> {
    path.match_indices([':', '*']).filter_map(|(at, _)| {
        let (before, after) = (&path[..at], &path[at + 1..]);
        let (name, rest) = after.split_at(after.find(|it| !is_word(it)).unwrap_or(after.len()));
        let is_required = before.matches('(').count() == before.matches(')').count();
        (!name.is_empty() && !before.ends_with('\\') && !rest.starts_with(HOLE))
            .then_some((name, is_required))
    })
}

pub(crate) fn required_parts(path: &str) -> impl Iterator<Item = &str> {
    parts(path).filter_map(|(name, is_required)| is_required.then_some(name))
}

/// Whether a path is so plain that Rails derives a name and an action from it.
pub(super) fn is_plain(path: &str) -> bool {
    !path.is_empty() && path.chars().all(|it| is_word(it) || "-/".contains(it) || HOLE.contains(it))
}

fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}
