//! The files that a user asked about, and what is wrong in them.

use std::path::PathBuf;

use rigor_ruby_analysis::{Analysis, Diagnostic, Rule, Severity};

/// A file that the user asked about.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ReportedFile {
    /// The path as the user would write it.
    pub path: String,
    /// The path relative to the project's root.
    pub key: String,
    /// Why the file could not be read.
    pub fault: Option<String>,
    pub(crate) real: PathBuf,
}

/// A diagnostic in a reported file, with the severity that the config gives it.
#[non_exhaustive]
pub struct Finding<'a> {
    /// The file.
    pub file: &'a ReportedFile,
    /// How much it matters.
    pub severity: Severity,
    /// The rule, or `None` for a file that could not be read or parsed.
    pub rule: Option<Rule>,
    /// The line and column of the first character, counted from 1.
    pub start: (u32, u32),
    /// The line and column after the last character.
    pub end: (u32, u32),
    /// What is wrong.
    pub message: String,
    /// The name that was probably meant.
    pub suggestion: Option<String>,
    pub(crate) receiver: Option<String>,
    pub(crate) method: Option<String>,
}

impl<'a> Finding<'a> {
    /// The id of the rule.
    pub fn rule_id(&self) -> Option<&'static str> {
        self.rule.map(|rule| rule.id())
    }

    pub(crate) fn new(file: &'a ReportedFile, severity: Severity, diagnostic: Diagnostic) -> Self {
        Self {
            file,
            severity,
            rule: diagnostic.rule,
            start: (diagnostic.line, diagnostic.column),
            end: (diagnostic.end_line, diagnostic.end_column),
            message: diagnostic.message,
            suggestion: diagnostic.suggestion,
            receiver: diagnostic.receiver,
            method: diagnostic.method,
        }
    }

    pub(crate) fn unreadable(file: &'a ReportedFile) -> Option<Self> {
        Some(Self {
            file,
            severity: Severity::Error,
            rule: None,
            start: (1, 1),
            end: (1, 1),
            message: format!("cannot read this path: {}", file.fault.as_ref()?),
            suggestion: None,
            receiver: None,
            method: None,
        })
    }
}

/// Such a file does not parse, and yet the analysis reports nothing in it.
pub(crate) fn is_template(analysis: &Analysis, file: &ReportedFile) -> bool {
    let view = analysis.file(&file.key);
    view.is_some_and(|view| view.syntax_error().is_some() && view.diagnostics().is_empty())
}
