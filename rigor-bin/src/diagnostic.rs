//! A diagnostic as reports hold it, and as people see it.

use std::path::PathBuf;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use rigor_core::{OneLine, Text};
use rigor_ruby_analysis as analysis;
use rigor_ruby_project::{Finding, Workspace};
use schemars::JsonSchema;
use serde::Serialize;

use crate::paging::Item;

/// A longer line is generated or data, and is not quoted.
const MAX_QUOTED_BYTES: usize = 1000;

/// One problem. Lines and columns count from 1, and columns count characters.
#[derive(PartialEq, Serialize, JsonSchema)]
pub(crate) struct Diagnostic {
    pub(crate) path: String,
    pub(crate) line: u32,
    pub(crate) column: u32,
    pub(crate) end_line: u32,
    /// The column after the last character.
    pub(crate) end_column: u32,
    /// The rule's id, or null if the file could not be read or parsed.
    pub(crate) rule: Option<&'static str>,
    pub(crate) severity: Severity,
    pub(crate) message: String,
    /// The name that was probably meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<String>,
    #[serde(skip)]
    source_line: Option<String>,
    /// The absolute path.
    #[serde(skip)]
    pub(crate) file: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Info,
    Warning,
    Error,
}

impl Diagnostic {
    pub(crate) fn new(finding: Finding<'_>, workspace: &Workspace) -> Self {
        let ((line, column), (end_line, end_column)) = (finding.start, finding.end);
        let view = workspace.view(finding.file).filter(|view| line <= view.line_count());
        let source_line = view.and_then(|view| {
            let text = view.line(line);
            (text.len() <= MAX_QUOTED_BYTES).then(|| text.into_owned())
        });
        Self {
            path: finding.file.path.clone(),
            line,
            column,
            end_line,
            end_column,
            rule: finding.rule_id(),
            severity: finding.severity.into(),
            message: finding.message,
            suggestion: finding.suggestion,
            source_line,
            file: workspace.path_of(&finding.file.key),
        }
    }

    /// The rule's id, or a stand-in for the formats that need one.
    pub(crate) fn rule_name(&self) -> &'static str {
        self.rule.unwrap_or("syntax")
    }

    /// The message with its suggestion.
    pub(crate) fn full_message(&self) -> String {
        match self.question() {
            Some(question) => format!("{}; {question}", self.message),
            None => self.message.clone(),
        }
    }

    pub(crate) fn render(&self, out: &mut Text) {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Info => Level::INFO,
        };
        let message = match self.source_line {
            Some(_) => self.message.clone(),
            None => self.full_message(),
        };
        let mut title = level.primary_title(OneLine(message).to_string());
        if let Some(rule) = self.rule {
            title = title.id(rule);
        }
        let renderer = match out.is_colored() {
            true => Renderer::styled(),
            false => Renderer::plain(),
        };
        out.raw(&renderer.render(&[self.locate(Group::with_title(title))]));
        out.raw("\n\n");
    }

    /// Adds the position to `group`, with the source line if there is one.
    fn locate<'a>(&self, group: Group<'a>) -> Group<'a> {
        let path = OneLine(&self.path).to_string();
        let Some(line) = &self.source_line else {
            let origin = Origin::path(path).line(self.line as usize);
            return group.element(origin.char_column(self.column as usize));
        };
        // The renderer replaces ASCII's control characters, but not the others.
        let line = line.replace(|c: char| c.is_control() && !c.is_ascii(), "\u{fffd}");
        let offset = |column: u32| {
            let mut characters = line.char_indices();
            let character = characters.nth(column.saturating_sub(1) as usize);
            character.map_or(line.len(), |(offset, _)| offset)
        };
        let start = offset(self.column);
        let end = match self.end_line > self.line {
            true => line.len(),
            false => offset(self.end_column).max(start),
        };
        let label = self.question().map(|text| OneLine(text).to_string());
        let snippet = Snippet::source(line).line_start(self.line as usize).path(path);
        group.element(snippet.annotation(AnnotationKind::Primary.span(start..end).label(label)))
    }

    fn question(&self) -> Option<String> {
        Some(format!("did you mean `{}`?", self.suggestion.as_ref()?))
    }
}

impl Item for Diagnostic {
    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        [&mut self.message].into_iter().chain(&mut self.suggestion)
    }
}

impl Severity {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl From<analysis::Severity> for Severity {
    fn from(severity: analysis::Severity) -> Self {
        match severity {
            analysis::Severity::Info => Self::Info,
            analysis::Severity::Warning => Self::Warning,
            analysis::Severity::Error => Self::Error,
        }
    }
}
