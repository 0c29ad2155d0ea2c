//! Checkstyle's and JUnit's XML.

use std::fmt::{self, Display, Write as _};

use crate::diagnostic::Diagnostic;

pub(super) const PROLOG: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;

pub(crate) fn checkstyle(diagnostics: &[Diagnostic]) -> String {
    let error = |it: &Diagnostic| {
        format!(
            "    <error line=\"{}\" column=\"{}\" severity=\"{}\" message=\"{}\" source=\"{}\"/>\n",
            it.line,
            it.column,
            it.severity.name(),
            Escaped(&it.full_message()),
            it.rule_name(),
        )
    };
    let file = |group: &[Diagnostic]| {
        let (name, errors) = (Escaped(&group[0].path), group.iter().map(error));
        let errors: String = errors.collect();
        format!("  <file name=\"{name}\">\n{errors}  </file>\n")
    };
    let files: String = diagnostics.chunk_by(|a, b| a.path == b.path).map(file).collect();
    format!("{PROLOG}\n<checkstyle version=\"4.3\">\n{files}</checkstyle>\n")
}

pub(crate) fn junit(diagnostics: &[Diagnostic]) -> String {
    let failures = diagnostics.len();
    // Some services take a suite with no tests for a broken one.
    let (tests, cases) = match failures {
        0 => (1, "    <testcase name=\"check\" classname=\"rigor\"/>\n".to_owned()),
        _ => (failures, diagnostics.iter().map(failed_case).collect()),
    };
    let totals = format!("name=\"rigor\" tests=\"{tests}\" failures=\"{failures}\" errors=\"0\"");
    let suite = format!("  <testsuite {totals}>\n{cases}  </testsuite>\n");
    format!("{PROLOG}\n<testsuites {totals}>\n{suite}</testsuites>\n")
}

fn failed_case(it: &Diagnostic) -> String {
    let message = it.full_message();
    let (file, message) = (Escaped(&it.path), Escaped(&message));
    let place = format!("{file}:{}:{}", it.line, it.column);
    let (rule, severity) = (it.rule_name(), it.severity.name());
    format!(
        "    <testcase name=\"{place}\" classname=\"{rule}\" file=\"{file}\">\n      \
         <failure type=\"{severity}\" message=\"{message}\">{place}: {message}</failure>\n    \
         </testcase>\n"
    )
}

/// Text for an attribute or an element.
pub(super) struct Escaped<'a>(pub(super) &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '"' => out.write_str("&quot;"),
            '\t' | '\n' | '\r' => write!(out, "&#{};", u32::from(c)),
            // XML 1.0 cannot hold these, even as references.
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => out.write_char('\u{fffd}'),
            _ => out.write_char(c),
        })
    }
}
