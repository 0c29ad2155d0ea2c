//! Changes YAML in place, touching only the keys whose values differ and keeping every comment.
//!
//! It follows block mappings by their indentation. The caller parses the outcome, which catches
//! any layout that this misreads.

use serde_json::Value;

const STEP: usize = 2;

/// `text`, which means `old`, changed to mean `new`. Both are maps.
pub(super) fn rewrite(text: &str, old: &Value, new: &Value) -> String {
    let body = text.trim_start_matches('\u{feff}');
    let bom = &text[..text.len() - body.len()];
    let newline = if body.contains("\r\n") { "\r\n" } else { "\n" };
    let mut out = Vec::new();
    mapping(&mut out, &body.lines().collect::<Vec<_>>(), 0, old, new);
    format!("{bom}{}{newline}", out.join(newline))
}

/// Rewrites a block mapping. `indent` is for one that has no keys yet.
fn mapping(out: &mut Vec<String>, mut lines: &[&str], indent: usize, old: &Value, new: &Value) {
    let indent = first_indent(lines).unwrap_or(indent);
    let mut seen = Vec::new();
    while let Some((&line, rest)) = lines.split_first() {
        let Some((key, _)) = key_of(line) else {
            out.push(line.into());
            lines = rest;
            continue;
        };
        let is_inside =
            |line: &&&str| !is_content(line) || indent_of(line) > indent || is_item(line);
        let inside = &rest[..rest.iter().take_while(is_inside).count()];
        let length = inside.iter().rposition(|line| is_content(line)).map_or(0, |last| last + 1);
        let (member, rest) = lines.split_at(length + 1);
        self::member(out, member, key, &old[key], &new[key]);
        seen.push(key);
        lines = rest;
    }
    for (key, value) in new.as_object().into_iter().flatten() {
        if !seen.contains(&key.as_str()) {
            render(out, indent, key, value);
        }
    }
}

/// Rewrites one key's lines.
fn member(out: &mut Vec<String>, lines: &[&str], key: &str, old: &Value, new: &Value) {
    let (head, body) = (lines[0], &lines[1..]);
    let indent = indent_of(head);
    let first = body.iter().find(|line| is_content(line));
    let is_block = key_of(head).is_some_and(|(_, value)| !is_content(value))
        && first.is_none_or(|line| !line.trim_start().starts_with(['[', '{']));
    let kept = lines.iter().map(|&line| line.to_owned());
    match (old, new) {
        _ if old == new => out.extend(kept),
        (_, Value::Object(_)) if is_block => {
            out.push(head.into());
            mapping(out, body, indent + STEP, old, new);
        }
        (Value::Array(old), Value::Array(new)) if is_block && new.starts_with(old) => {
            out.extend(kept);
            items(out, first_indent(body).unwrap_or(indent + STEP), &new[old.len()..]);
        }
        _ => {
            let comments = lines.iter().filter_map(|line| comment_of(line));
            out.extend(comments.map(|comment| format!("{:indent$}{comment}", "")));
            if !new.is_null() {
                render(out, indent, key, new);
            }
        }
    }
}

fn render(out: &mut Vec<String>, indent: usize, key: &str, value: &Value) {
    let head = format!("{:indent$}{}:", "", scalar(key));
    match value {
        Value::Object(map) if !map.is_empty() && key != "arguments" => {
            out.push(head);
            map.iter().for_each(|(key, value)| render(out, indent + STEP, key, value));
        }
        Value::Array(list) if list.iter().any(Value::is_object) => {
            out.push(head);
            items(out, indent + STEP, list);
        }
        _ => out.push(format!("{head} {}", flow(value))),
    }
}

fn items(out: &mut Vec<String>, indent: usize, items: &[Value]) {
    out.extend(items.iter().map(|item| format!("{:indent$}- {}", "", flow(item))));
}

fn flow(value: &Value) -> String {
    match value {
        Value::String(text) => scalar(text),
        Value::Array(list) => format!("[{}]", list.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Value::Object(map) => {
            let pairs = map.iter().map(|(key, value)| format!("{}: {}", scalar(key), flow(value)));
            format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

/// `text` bare if it is a word or path that YAML takes for a string, and otherwise quoted.
fn scalar(text: &str) -> String {
    let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c));
    let is_bare = is_word && serde_saphyr::from_str::<Value>(text).is_ok_and(|read| read == text);
    if is_bare { text.to_owned() } else { Value::from(text).to_string() }
}

/// The key on `line`, and what follows its colon.
fn key_of(line: &str) -> Option<(&str, &str)> {
    let is_colon =
        |&(at, _): &(usize, &str)| line[at + 1..].chars().next().is_none_or(char::is_whitespace);
    let (at, _) = line.match_indices(':').find(is_colon).filter(|_| is_content(line))?;
    Some((line[..at].trim().trim_matches(['"', '\'']), &line[at + 1..]))
}

fn comment_of(line: &str) -> Option<&str> {
    let (mut quote, mut previous, mut chars) = (None, ' ', line.char_indices());
    while let Some((at, c)) = chars.next() {
        match (quote, c) {
            (None, '#') if previous.is_whitespace() => return Some(&line[at..]),
            (None, '"' | '\'') if " [{,'".contains(previous) => quote = Some(c),
            (Some('"'), '\\') => _ = chars.next(),
            (Some(open), _) if open == c => quote = None,
            _ => {}
        }
        previous = c;
    }
    // A quote that is still open may have been an apostrophe, and a comment is better kept than lost.
    quote.and(line.find(" #")).map(|at| &line[at + 1..])
}

fn is_content(line: &str) -> bool {
    !matches!(line.trim_start().chars().next(), None | Some('#'))
}

/// Whether `line` goes on with a list, which may stand as far left as its key.
fn is_item(line: &str) -> bool {
    let line = line.trim();
    line == "-" || line.starts_with("- ") || line.starts_with([']', '}'])
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn first_indent(lines: &[&str]) -> Option<usize> {
    lines.iter().find(|line| is_content(line)).map(|line| indent_of(line))
}
