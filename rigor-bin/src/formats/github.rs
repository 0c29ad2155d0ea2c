//! GitHub Actions' workflow commands.

use std::path::Path;

use super::located::{Located, locate};
use crate::diagnostic::{Diagnostic, Severity};

pub(crate) fn github(diagnostics: &[Diagnostic], root: &Path) -> String {
    locate(diagnostics, root).iter().map(command).collect()
}

fn command(Located { diagnostic: it, path, .. }: &Located<'_>) -> String {
    let level = match it.severity {
        Severity::Info => "notice",
        other => other.name(),
    };
    // GitHub takes columns only within one line, and counts the last one in.
    let end = match it.end_line > it.line {
        true => format!("endLine={}", it.end_line),
        false => {
            let last = it.end_column.saturating_sub(1).max(it.column);
            format!("col={},endColumn={last}", it.column)
        }
    };
    let (file, message) = (property(path), data(&it.full_message()));
    let (line, title) = (it.line, it.rule_name());
    format!("::{level} file={file},line={line},{end},title={title}::{message}\n")
}

fn data(text: &str) -> String {
    let text = text.replace('%', "%25");
    text.replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
