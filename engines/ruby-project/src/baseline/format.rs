//! The text of a baseline file.

use std::collections::HashMap;
use std::fmt;

use regex_lite::Regex;
use rigor_ruby_analysis::Rule;

use super::notes::{FIRST_KEY, Notes};
use super::{Baseline, Bucket};
use crate::error::did_you_mean;
use crate::yaml::{self, Comment, Node, Problem};

const TOP_KEYS: [&str; 2] = ["version", "ignored"];
const BUCKET_KEYS: [&str; 4] = ["file", "rule", "count", "message"];

/// Whether this is a baseline, be it damaged as by a merge conflict.
pub(crate) fn recognises(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let has_line = |key: &&str| {
        let mut lines = text.trim_start_matches('\u{feff}').lines();
        lines.any(|line| line.split_once(':').is_some_and(|(start, _)| start == *key))
    };
    let is_whole = |it: Baseline| it.notes.entries.is_empty() || !it.buckets.is_empty();
    parse(bytes, &mut Vec::new()).map_or_else(|_| TOP_KEYS.iter().all(has_line), is_whole)
}

impl fmt::Display for Baseline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (notes, mut lines) = (&self.notes, Vec::new());
        notes.write("", "version", "1", &mut lines);
        notes.entries.iter().for_each(|(key, value)| notes.write("", key, value, &mut lines));
        notes.write("", "ignored", if self.buckets.is_empty() { "[]" } else { "" }, &mut lines);
        self.buckets.iter().for_each(|bucket| bucket.write(&mut lines));
        lines.extend(self.last_comments.iter().map(|comment| comment.text.clone()));
        lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
        lines.pop_if(|line| line.is_empty());
        let ending = if self.has_crlf { "\r\n" } else { "\n" };
        lines.iter().try_for_each(|line| write!(out, "{line}{ending}"))
    }
}

impl Bucket {
    fn write(&self, lines: &mut Vec<String>) {
        self.notes.write("  - ", FIRST_KEY, &yaml::scalar(&self.file), lines);
        let mut write = |key: &str, value: &str| self.notes.write("    ", key, value, lines);
        write("rule", &yaml::scalar(&self.rule));
        if let Some(message) = self.message() {
            write("message", &yaml::scalar(message));
        }
        write("count", &self.count.to_string());
        self.notes.entries.iter().for_each(|(key, value)| write(key, value));
    }
}

type Parsed<T> = Result<T, Problem>;

/// A key that a comment may belong to.
struct Anchor {
    line: u64,
    /// `None` at the top level.
    bucket: Option<usize>,
    key: String,
}

pub(super) fn parse(bytes: &[u8], warnings: &mut Vec<Problem>) -> Parsed<Baseline> {
    let (root, text) = (yaml::parse(bytes)?, String::from_utf8_lossy(bytes));
    let mut baseline = Baseline { has_crlf: text.contains("\r\n"), ..Baseline::default() };
    let mut anchors = Vec::new();
    for (key, value) in root.entries("a baseline")? {
        note_if_unknown(key, value, &TOP_KEYS, &mut baseline.notes, warnings)?;
        anchors.push(Anchor { line: key.line(), bucket: None, key: key.inline() });
    }
    let version = required(&root, "version")?;
    if version.text("`version`")? != "1" {
        return Err(version.problem("only `version: 1` is known"));
    }
    let items = root.get("ignored").map(|list| list.items("`ignored`"));

    // A merge of two branches can repeat a bucket. The counts add up.
    let (buckets, mut places) = (&mut baseline.buckets, HashMap::new());
    for item in items.transpose()?.unwrap_or_default() {
        let entries = item.entries("an item of `ignored`")?;
        let new = bucket(item, warnings)?;
        let place = *places.entry(new.id()).or_insert(buckets.len());
        match buckets.get_mut(place) {
            Some(old) => old.count = old.count.saturating_add(new.count),
            None => buckets.push(new),
        }
        anchors.push(Anchor { line: item.line(), bucket: Some(place), key: FIRST_KEY.into() });
        for (key, value) in entries {
            note_if_unknown(key, value, &BUCKET_KEYS, &mut buckets[place].notes, warnings)?;
            // An empty `message` is not written again.
            if !value.is_null() {
                anchors.push(Anchor { line: key.line(), bucket: Some(place), key: key.inline() });
            }
        }
    }
    attach(yaml::comments(&text), anchors, &mut baseline);
    Ok(baseline)
}

/// A comment that ends a line belongs to the key before it, and any other to the key after it.
fn attach(comments: Vec<Comment>, mut anchors: Vec<Anchor>, baseline: &mut Baseline) {
    anchors.sort_by_key(|anchor| anchor.line);
    for comment in comments {
        let next = anchors.partition_point(|anchor| anchor.line <= comment.line);
        match anchors.get(next.saturating_sub(comment.ends_line.into())) {
            Some(Anchor { bucket: Some(index), key, .. }) => {
                baseline.buckets[*index].notes.attach(key, comment);
            }
            Some(Anchor { key, .. }) => baseline.notes.attach(key, comment),
            None => baseline.last_comments.push(comment),
        }
    }
}

fn bucket(item: &Node, warnings: &mut Vec<Problem>) -> Parsed<Bucket> {
    let file = required(item, "file")?.text("`file`")?;
    let (rule, count) = (required(item, "rule")?, required(item, "count")?);
    let name = rule.text("`rule`")?;
    let id = match Rule::matching(name)[..] {
        [only] => only.id(),
        _ => {
            let guess = did_you_mean(name, Rule::all().map(|rule| rule.id()));
            warnings.push(rule.problem(format!("unknown rule `{name}` hides nothing{guess}")));
            name
        }
    };
    let pattern = item.get("message").map(|node| {
        Regex::new(node.text("`message`")?)
            .map_err(|error| node.problem(format!("`message` is not a valid pattern: {error}")))
    });
    let not_a_count = |_| count.problem("`count` must be a whole number, 0 or more");
    Ok(Bucket {
        file: file.trim_start_matches("./").to_owned(),
        rule: id.to_owned(),
        count: count.text("`count`")?.parse().map_err(not_a_count)?,
        pattern: pattern.transpose()?,
        notes: Notes::default(),
    })
}

fn required<'a>(map: &'a Node, key: &str) -> Parsed<&'a Node> {
    map.get(key).ok_or_else(|| map.problem(format!("`{key}` is missing")))
}

fn note_if_unknown(
    key: &Node,
    value: &Node,
    known: &[&str],
    notes: &mut Notes,
    warnings: &mut Vec<Problem>,
) -> Parsed<()> {
    if !known.contains(&key.text("a key")?) {
        warnings.push(key.unknown_key(known));
        notes.add_entry(key.inline(), value.inline());
    }
    Ok(())
}
