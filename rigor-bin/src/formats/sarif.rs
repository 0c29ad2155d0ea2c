//! SARIF 2.1.0.

use std::collections::BTreeSet;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rigor_core::explain;
use rigor_ruby_analysis::Rule;
use serde_json::{Value, json};

use super::located::{Located, locate};
use crate::diagnostic::{Diagnostic, Severity};

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub(crate) fn sarif(diagnostics: &[Diagnostic], root: &Path) -> String {
    let rules: BTreeSet<_> = diagnostics.iter().map(Diagnostic::rule_name).collect();
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "rigor",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.into_iter().map(descriptor).collect::<Value>(),
            } },
            "columnKind": "unicodeCodePoints",
            "results": locate(diagnostics, root).iter().map(result).collect::<Value>(),
        }],
    });
    format!("{log:#}\n")
}

fn descriptor(id: &str) -> Value {
    let Some(rule) = Rule::all().find(|rule| rule.id() == id).map(|rule| rule.entry()) else {
        return json!({
            "id": id,
            "shortDescription": { "text": "A file cannot be read or parsed." },
            "fullDescription": { "text": "A file cannot be read or parsed, so no rule runs on it." },
            "help": { "text": "Fix the file, or list it under `exclude:` in .rigor.yml." },
        });
    };
    let help = help(rule);
    json!({
        "id": id,
        "shortDescription": { "text": rule.summary },
        "fullDescription": { "text": format!("{} {}", rule.summary, rule.details).trim_end() },
        "help": { "text": help, "markdown": help },
    })
}

/// What `rigor explain` says, in Markdown that also reads well as plain text.
fn help(rule: &explain::Rule) -> String {
    let mut paragraphs = vec![rule.summary.to_owned(), rule.details.to_owned()];
    for (title, cases, fires) in [
        ("Fires when:", rule.fires_when, true),
        ("Does not fire when:", rule.does_not_fire_when, false),
    ] {
        let items: Vec<_> = cases.iter().map(|case| format!("- {case}")).collect();
        paragraphs.extend((!items.is_empty()).then(|| format!("{title}\n\n{}", items.join("\n"))));
        let examples = rule.examples.iter().filter(|example| example.fires == fires);
        paragraphs.extend(examples.map(|it| format!("```{}\n{}```", it.language, it.source)));
    }
    paragraphs.push(rule.suppression().to_string());
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n\n")
}

fn result(Located { diagnostic: it, path, fingerprint }: &Located<'_>) -> Value {
    json!({
        "ruleId": it.rule_name(),
        "level": match it.severity {
            Severity::Info => "note",
            other => other.name(),
        },
        "message": { "text": it.full_message() },
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": uri(path) },
            "region": {
                "startLine": it.line,
                "startColumn": it.column,
                "endLine": it.end_line,
                "endColumn": it.end_column,
            },
        } }],
        "partialFingerprints": { "rigor/v1": fingerprint },
    })
}

fn uri(path: &str) -> String {
    let encode = |path| utf8_percent_encode(path, ESCAPED_IN_PATHS);
    match Path::new(path).is_absolute() {
        true => format!("file:///{}", encode(path.trim_start_matches('/'))),
        false => encode(path).to_string(),
    }
}
