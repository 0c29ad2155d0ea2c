//! `textDocument/codeAction`: the fixes for "did you mean", and the comments that silence a rule.

use std::cell::LazyCell;

use rigor_ruby_analysis::editor::{self, Replacement};
use serde_json::{Value, json};

use crate::document_query::DocumentQuery;
use crate::protocol::{Answer, Range, parse};
use crate::snapshot::Problem;

pub(super) const QUICK_FIX: &str = "quickfix";

/// Each fix reads the text again, so a selection of a whole file gets those of the first few.
const MAX_PROBLEMS: usize = 10;

pub(super) fn answer(query: &DocumentQuery<'_>, params: &Value) -> Answer<Option<Value>> {
    let (text, asked) = (&query.document.text, parse::<Range>(&params["range"])?);
    let only = params["context"]["only"].as_array();
    let is_wanted = only.is_none_or(|kinds| kinds.iter().any(|it| it == QUICK_FIX || it == ""));
    let checked = query.snapshot.checked.get(&query.document.uri);
    let Some(checked) = checked.filter(|_| is_wanted) else { return Ok(None) };

    // All of a line counts, since a cursor is seldom on the very word.
    let lines = text.ruby_position(asked.start).line..=text.ruby_position(asked.end).line;
    let near = (checked.problems.iter().filter(|problem| problem.rule.is_some()))
        .filter_map(|it| Some((it, text.carry(&checked.document.text, &it.range)?)))
        .filter(|(_, range)| range.start.line <= *lines.end() && *lines.start() <= range.end.line);
    let ruby = LazyCell::new(|| query.ruby());
    let mut actions: Vec<Value> = Vec::new();
    for (problem, range) in near.take(MAX_PROBLEMS) {
        let diagnostic = problem.diagnostic(text.range(&range));
        for (title, fix, is_preferred) in ruby.iter().flat_map(|it| fixes(it, problem, &range)) {
            let edits = [json!({ "range": text.range(&fix.range), "newText": fix.text })];
            let edit = json!({ "changes": { query.document.uri.as_str(): edits } });
            if !actions.iter().any(|action| action["edit"] == edit) {
                actions.push(json!({
                    "title": title,
                    "kind": QUICK_FIX,
                    "diagnostics": [diagnostic],
                    "isPreferred": is_preferred,
                    "edit": edit,
                }));
            }
        }
    }
    actions.sort_by_key(|action| action["isPreferred"] != true);
    Ok(Some(actions.into()))
}

/// Each with its title, and whether it mends the code.
fn fixes(
    ruby: &editor::Document<'_>,
    problem: &Problem,
    range: &editor::Range,
) -> Vec<(String, Replacement, bool)> {
    let suggestion = problem.suggestion.as_ref();
    let correction = suggestion.and_then(|it| ruby.correction(range.clone(), &problem.message, it));
    let mut fixes =
        Vec::from_iter(correction.map(|it| (format!("Change to `{}`", it.text), it, true)));
    if let Some(rule) = problem.rule {
        let title = |place| format!("Disable {} {place}", rule.id());
        let on_line = ruby.line_suppression(range.start.line, rule);
        fixes.extend(on_line.map(|fix| (title("on this line"), fix, false)));
        fixes.push((title("in this file"), ruby.file_suppression(rule), false));
    }
    fixes
}
