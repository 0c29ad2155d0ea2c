//! What a request about a whole project is answered from.

use lsp_server::Message;
use rigor_ruby_analysis::editor::{self, as_saved};
use rigor_ruby_analysis::queries::{Entity, Navigator};
use rigor_ruby_project::Workspace;
use serde_json::Value;

use crate::client::Client;
use crate::documents::Open;
use crate::locations::Locator;
use crate::protocol::{Answer, DocumentParams, Position, PositionParams, parse};
use crate::snapshot::Snapshot;
use crate::text::Text;
use crate::uri::Uri;

/// A snapshot that was made from the documents as they are now.
pub(crate) struct ProjectQuery<'a> {
    pub(crate) client: Client,
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) open: &'a Open,
    /// Sends the client a message beside the answer.
    pub(crate) tell: &'a dyn Fn(Message),
}

/// A place in a file of one workspace. The file need not be open.
pub(crate) struct Cursor<'a> {
    pub(crate) locator: Locator<'a>,
    pub(crate) key: &'a str,
    position: editor::Position,
}

impl<'a> ProjectQuery<'a> {
    pub(crate) fn locator(&self, workspace: &'a Workspace) -> Locator<'a> {
        Locator { workspace, open: self.open, encoding: self.client.encoding }
    }

    /// The place that a request's `textDocument` and `position` give.
    pub(crate) fn cursor(&self, params: &Value) -> Answer<Option<Cursor<'a>>> {
        let uri = parse::<DocumentParams>(params)?.text_document.uri;
        Ok(self.cursor_in(&uri, parse::<PositionParams>(params)?.position))
    }

    /// `None` if no project has the file, or if its text could not be analysed.
    pub(crate) fn cursor_in(&self, uri: &Uri, position: Position) -> Option<Cursor<'a>> {
        let document = self.open.documents.get(uri);
        let path = document.map(|it| it.path.clone()).or_else(|| uri.path())?;
        let mut workspaces = self.snapshot.workspaces.iter();
        let (workspace, file) = workspaces.find_map(|it| Some((&**it, it.file_at(&path)?)))?;
        let analysed = workspace.view(file)?;
        let position = match document {
            Some(open) if as_saved(open.text.as_str()) != analysed.bytes() => return None,
            Some(open) => open.text.ruby_position(position),
            None => Text::new(analysed.text().into(), self.client.encoding).ruby_position(position),
        };
        Some(Cursor { locator: self.locator(workspace), key: &file.key, position })
    }
}

impl Cursor<'_> {
    /// Asks about the name that stands here, which is given with its range. `None` if there is none.
    pub(crate) fn ask<T: Send>(
        &self,
        question: impl FnOnce(&Navigator<'_>, Entity, editor::Range) -> T + Send,
    ) -> Option<T> {
        let Self { key, position, .. } = *self;
        self.locator.workspace.navigate(|navigator| {
            let (entity, range) = navigator.find_at(key, position).ok()?;
            Some(question(navigator, entity, range))
        })
    }
}
