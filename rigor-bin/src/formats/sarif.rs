//! SARIF 2.1.0.

use std::collections::BTreeSet;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rigor_ruby_analysis::Rule;
use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Severity};

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub(crate) fn sarif(diagnostics: &[Diagnostic]) -> String {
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
            "results": diagnostics.iter().map(result).collect::<Value>(),
        }],
    });
    format!("{log:#}\n")
}

fn descriptor(id: &str) -> Value {
    let rule = Rule::all().find(|rule| rule.id() == id);
    let summary = rule.map_or("A file cannot be read or parsed.", |it| it.entry().summary);
    json!({ "id": id, "shortDescription": { "text": summary } })
}

fn result(it: &Diagnostic) -> Value {
    json!({
        "ruleId": it.rule_name(),
        "level": match it.severity {
            Severity::Info => "note",
            other => other.name(),
        },
        "message": { "text": it.full_message() },
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": uri(&it.path) },
            "region": {
                "startLine": it.line,
                "startColumn": it.column,
                "endLine": it.end_line,
                "endColumn": it.end_column,
            },
        } }],
    })
}

fn uri(path: &str) -> String {
    let encode = |path| utf8_percent_encode(path, ESCAPED_IN_PATHS);
    match Path::new(path).is_absolute() {
        true => format!("file:///{}", encode(path.trim_start_matches('/'))),
        false => encode(path).to_string(),
    }
}
