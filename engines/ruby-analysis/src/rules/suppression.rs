//! `# rigor:disable` comments.

use rigor_ruby_index::spelling;
use rigor_ruby_syntax::{SourceFile, Span};

use super::report::Report;
use super::rule::Rule;
use super::unknown_rule::UNKNOWN_RULE;

pub(crate) const MARKER: &str = "rigor:disable";

/// Drops the reports that the file's comments silence, and adds one for each comment that cannot.
pub(crate) fn apply(file: &SourceFile, reports: &mut Vec<Report>) {
    if memchr::memmem::find(file.text.bytes(), MARKER.as_bytes()).is_none() {
        return;
    }
    // A rule, and the line that it is silenced on, if not all.
    let mut silenced: Vec<(Rule, Option<u32>)> = Vec::new();
    for &comment in &file.comments {
        let text = file.text.slice(comment);
        let Some((whole_file, words)) = directive(&text) else { continue };
        let line = (!whole_file).then(|| file.text.position(comment.start).line);
        let mut words =
            words.split([',', ' ', '\t']).map(str::trim).filter(|word| !word.is_empty()).peekable();
        if words.peek().is_none() {
            reports.push(Report::new(
                UNKNOWN_RULE,
                comment,
                format!("`{MARKER}` names no rule; add a rule id, a family or `all`"),
            ));
        }
        for word in words {
            let rules = Rule::matching(word);
            if rules.is_empty() {
                reports.push(unknown(comment, word));
            }
            silenced.extend(rules.into_iter().map(|rule| (rule, line)));
        }
    }
    if silenced.is_empty() {
        return;
    }
    silenced.sort_unstable();
    reports.retain(|report| {
        let line = file.text.position(report.span.start).line;
        report.rule.is_none_or(|rule| {
            [None, Some(line)].iter().all(|line| silenced.binary_search(&(rule, *line)).is_err())
        })
    });
}

/// Whether a comment's directive is for the whole file, and the words after it.
pub(crate) fn directive(comment: &str) -> Option<(bool, &str)> {
    // Other tools' directives may share the comment. One in the middle of prose is only mentioned.
    let rest = comment
        .split('#')
        .skip(1)
        .scan(true, |unquoted, part| {
            let usable = *unquoted;
            *unquoted &= !part.contains(['`', '"', '\'']);
            Some(part.trim_start().strip_prefix(MARKER).filter(|_| usable))
        })
        .flatten()
        .next()?;
    let (whole_file, rest) = rest.strip_prefix("-file").map_or((false, rest), |rest| (true, rest));
    let words = rest.split(" --").next().unwrap_or_default();
    (words.is_empty() || words.starts_with(char::is_whitespace)).then_some((whole_file, words))
}

fn unknown(comment: Span, word: &str) -> Report {
    let names = Rule::all().flat_map(|rule| [rule.id(), rule.entry().short_id(), rule.family()]);
    Report::new(
        UNKNOWN_RULE,
        comment,
        format!("`{word}` is not a rule, so this comment does not silence it"),
    )
    .suggesting(spelling::suggestion(word, names))
}
