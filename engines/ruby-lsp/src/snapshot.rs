//! What the analysis knew at one moment.

use std::collections::HashMap;
use std::sync::Arc;

use rigor_ruby_analysis::{FileView, Rule, Severity, editor};
use rigor_ruby_project::{Finding, Workspace};
use serde_json::{Value, json};

use crate::documents::{Document, Folder, Open};
use crate::protocol::Range;
use crate::uri::Uri;

#[derive(Default)]
pub(crate) struct Snapshot {
    /// A file belongs to the first that has it.
    pub(crate) workspaces: Vec<Arc<Workspace>>,
    /// One for each document that was open.
    pub(crate) checked: HashMap<Uri, Checked>,
    /// The workspace folders that were open; `None` before the first analysis.
    pub(crate) folders: Option<Vec<Folder>>,
}

/// A version of a document, and what is wrong in it.
pub(crate) struct Checked {
    pub(crate) document: Arc<Document>,
    pub(crate) problems: Vec<Problem>,
}

/// A finding that outlives its workspace.
pub(crate) struct Problem {
    pub(crate) range: editor::Range,
    pub(crate) rule: Option<Rule>,
    pub(crate) message: String,
    pub(crate) suggestion: Option<String>,
    severity: Severity,
}

impl Snapshot {
    /// The document's file, as it was analysed.
    pub(crate) fn find(&self, document: &Document) -> Option<(&Workspace, FileView<'_>)> {
        self.workspaces.iter().find_map(|workspace| {
            Some((&**workspace, workspace.view(workspace.file_at(&document.path)?)?))
        })
    }

    /// Whether it can answer for the document, or has found that it cannot.
    pub(crate) fn has_seen(&self, document: &Document) -> bool {
        self.checked.contains_key(&document.uri) || self.find(document).is_some()
    }

    /// Whether it was made from just these folders and texts.
    pub(crate) fn is_of(&self, open: &Open) -> bool {
        let is_checked = |(uri, document): (&Uri, &Arc<Document>)| {
            self.checked.get(uri).is_some_and(|it| Arc::ptr_eq(&it.document, document))
        };
        self.folders.as_ref() == Some(&open.folders)
            && self.checked.len() == open.documents.len()
            && open.documents.iter().all(is_checked)
    }

    pub(crate) fn has_same_types_as(&self, other: &Self) -> bool {
        let analyses = |it: &Self| -> Vec<_> {
            it.workspaces.iter().map(|it| std::ptr::from_ref(it.analysis())).collect()
        };
        analyses(self) == analyses(other)
    }
}

impl Problem {
    pub(crate) fn new(finding: Finding<'_>) -> Self {
        let Finding { start, end, rule, message, suggestion, severity, .. } = finding;
        let position = |(line, column)| editor::Position { line, column };
        Self { range: position(start)..position(end), rule, message, suggestion, severity }
    }

    pub(crate) fn diagnostic(&self, range: Range) -> Value {
        let severity = match self.severity {
            Severity::Error => 1,
            Severity::Warning => 2,
            Severity::Info => 3,
        };
        let message = match &self.suggestion {
            Some(name) => format!("{}; did you mean `{name}`?", self.message),
            None => self.message.clone(),
        };
        let mut diagnostic =
            json!({ "range": range, "severity": severity, "source": "rigor", "message": message });
        if let Some(rule) = self.rule {
            diagnostic["code"] = rule.id().into();
        }
        diagnostic
    }
}
