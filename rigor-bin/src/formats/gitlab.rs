//! GitLab's Code Quality report.

use std::collections::HashMap;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::diagnostic::{Diagnostic, Severity};

pub(crate) fn gitlab(diagnostics: &[Diagnostic]) -> String {
    let mut seen = HashMap::new();
    let issues = diagnostics.iter().map(|it| {
        // A fingerprint leaves the line out, so that an issue stays the same one when it moves.
        let identity = (&it.path, it.rule, &it.message);
        let occurrence = seen.entry(identity).and_modify(|n| *n += 1).or_insert(0);
        let digest = Sha256::digest(json!([identity, occurrence]).to_string());
        json!({
            "description": it.full_message(),
            "check_name": it.rule_name(),
            "fingerprint": digest.iter().map(|byte| format!("{byte:02x}")).collect::<String>(),
            "severity": match it.severity {
                Severity::Error => "major",
                Severity::Warning => "minor",
                Severity::Info => "info",
            },
            "location": { "path": it.path, "lines": { "begin": it.line, "end": it.end_line } },
        })
    });
    format!("{:#}\n", issues.collect::<Value>())
}
