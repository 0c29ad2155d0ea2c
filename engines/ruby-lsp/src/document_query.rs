//! What a request about one document is answered from.

use rigor_ruby_analysis::editor;
use serde_json::Value;

use crate::client::Client;
use crate::documents::{Document, Open};
use crate::protocol::{Answer, PositionParams, parse};
use crate::snapshot::Snapshot;

/// A document as it is now, and a snapshot that may be older.
pub(crate) struct DocumentQuery<'a> {
    pub(crate) client: Client,
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) open: &'a Open,
    pub(crate) document: &'a Document,
}

impl DocumentQuery<'_> {
    /// `None` if the document's project has never loaded.
    pub(crate) fn ruby(&self) -> Option<editor::Document<'_>> {
        let (_, file) = self.snapshot.find(self.document)?;
        Some(file.document(self.document.text.as_str()))
    }

    /// The `position` of a request, as the analysis counts it.
    pub(crate) fn cursor(&self, params: &Value) -> Answer<editor::Position> {
        Ok(self.document.text.ruby_position(parse::<PositionParams>(params)?.position))
    }
}
