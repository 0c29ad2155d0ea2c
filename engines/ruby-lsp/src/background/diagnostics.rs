//! Keeping the client's diagnostics equal to the analysis's, by sending only what has changed.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use lsp_server::{Message, Notification};
use rigor_ruby_project::real;
use serde_json::{Value, json};

use super::projects::Loaded;
use crate::documents::{Document, Open};
use crate::snapshot::{Checked, Problem, Snapshot};
use crate::text::Encoding;
use crate::uri::Uri;

/// What the client was last sent, by the real path of each file.
pub(super) struct Published {
    encoding: Encoding,
    files: BTreeMap<PathBuf, Sent>,
}

struct Sent {
    uri: Uri,
    /// Each version of an open document is answered, even if its diagnostics are the same.
    document: Option<Arc<Document>>,
    diagnostics: Vec<Value>,
}

impl Published {
    pub(super) fn new(encoding: Encoding) -> Self {
        Self { encoding, files: BTreeMap::new() }
    }

    /// The messages that bring the open documents up to date.
    pub(super) fn documents(&mut self, snapshot: &Snapshot) -> Vec<Message> {
        let mut checked: Vec<_> = snapshot.checked.values().collect();
        checked.sort_by_key(|it| (&it.document.path, &it.document.uri));
        checked.dedup_by_key(|it| &it.document.path);
        let mut messages = Vec::new();
        for Checked { document, problems } in checked {
            let diagnostics =
                problems.iter().map(|it| it.diagnostic(document.text.range(&it.range)));
            let (uri, diagnostics) = (document.uri.clone(), diagnostics.collect());
            let sent = Sent { uri, document: Some(document.clone()), diagnostics };
            self.update(document.path.clone(), sent, &mut messages);
        }
        messages
    }

    /// The messages for all other files, also those that are gone or no longer reported on.
    pub(super) fn others(&mut self, loaded: &Loaded, open: &Open) -> Vec<Message> {
        let documents = loaded.snapshot.checked.values();
        let mut done: HashSet<_> = documents.map(|it| it.document.path.clone()).collect();
        let mut messages = Vec::new();
        for (position, project) in loaded.projects.iter().enumerate() {
            let workspace = &project.workspace;
            let mut findings = project.shown(workspace.findings()).into_iter().peekable();
            while let Some(file) = findings.peek().map(|finding| finding.file) {
                let own = std::iter::from_fn(|| findings.next_if(|it| it.file.key == file.key));
                let convert = |it: Problem| {
                    it.diagnostic(self.encoding.range_in(workspace.view(file), &it.range))
                };
                let diagnostics = own.map(Problem::new).map(convert).collect();
                let path = workspace.path_of(&file.key);
                let mut inner = loaded.projects[..position].iter();
                if !inner.any(|it| it.workspace.file_at(&path).is_some())
                    && done.insert(real(&path))
                {
                    let sent = Sent { uri: open.uri_of(&path), document: None, diagnostics };
                    self.update(real(&path), sent, &mut messages);
                }
            }
        }
        let gone = self.files.extract_if(.., |path, _| !done.contains(path));
        messages.extend(gone.filter_map(|(_, sent)| sent.clearing()));
        messages
    }

    fn update(&mut self, path: PathBuf, new: Sent, messages: &mut Vec<Message>) {
        let old = self.files.remove(&path);
        let version = |sent: &Sent| sent.document.as_ref().map(Arc::as_ptr);
        let is_same = |old: &Sent| {
            old.uri == new.uri
                && version(old) == version(&new)
                && old.diagnostics == new.diagnostics
        };
        if !old.as_ref().is_some_and(is_same) {
            // The client may take two spellings for one file, so the old one is cleared first.
            messages.extend(old.filter(|old| old.uri != new.uri).and_then(Sent::clearing));
            messages.push(new.message());
        }
        self.files.insert(path, new);
    }
}

impl Sent {
    fn message(&self) -> Message {
        let mut params = json!({ "uri": self.uri, "diagnostics": self.diagnostics });
        if let Some(document) = &self.document {
            params["version"] = document.version.into();
        }
        Notification { method: "textDocument/publishDiagnostics".into(), params }.into()
    }

    fn clearing(self) -> Option<Message> {
        let cleared = Self { uri: self.uri, document: None, diagnostics: Vec::new() };
        (!self.diagnostics.is_empty()).then(|| cleared.message())
    }
}
