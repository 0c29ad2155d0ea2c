//! GitLab's Code Quality report.

use std::path::Path;

use serde_json::{Value, json};

use super::located::{Located, locate};
use crate::diagnostic::{Diagnostic, Severity};

pub(crate) fn gitlab(diagnostics: &[Diagnostic], root: &Path) -> String {
    let issues = locate(diagnostics, root).into_iter().map(
        |Located { diagnostic: it, path, fingerprint }| {
            json!({
                "description": it.full_message(),
                "check_name": it.rule_name(),
                "fingerprint": fingerprint,
                "severity": match it.severity {
                    Severity::Error => "major",
                    Severity::Warning => "minor",
                    Severity::Info => "info",
                },
                "location": { "path": path, "lines": { "begin": it.line, "end": it.end_line } },
            })
        },
    );
    format!("{:#}\n", issues.collect::<Value>())
}
