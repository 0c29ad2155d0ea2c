//! The notifications by which the client says what it has open.

use std::sync::Arc;

use lsp_server::Notification;
use serde::Deserialize;

use crate::documents::{Document, Folder, Open};
use crate::protocol::{Answer, DocumentParams, Identifier, Range, parse};
use crate::text::{Encoding, Text};
use crate::uri::Uri;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Opened {
    uri: Uri,
    #[serde(default)]
    language_id: String,
    version: i32,
    text: String,
}

#[derive(Deserialize)]
struct Changed {
    uri: Uri,
    version: i32,
}

#[derive(Deserialize)]
struct Change {
    /// `None` for the whole text.
    range: Option<Range>,
    text: String,
}

#[derive(Deserialize)]
struct FolderChanges {
    added: Vec<Identifier>,
    removed: Vec<Identifier>,
}

/// Takes in a notification, and says whether it calls for a new analysis.
pub(crate) fn apply(
    open: &mut Open,
    notification: &Notification,
    encoding: Encoding,
) -> Answer<bool> {
    let params = &notification.params;
    match notification.method.as_str() {
        "textDocument/didOpen" => {
            let Opened { uri, language_id, version, text } = parse(&params["textDocument"])?;
            let document = Document::new(uri, &language_id, version, Text::new(text, encoding));
            open.documents.extend(document.map(|it| (it.uri.clone(), Arc::new(it))));
        }
        "textDocument/didChange" => {
            let Changed { uri, version } = parse(&params["textDocument"])?;
            let changes: Vec<Change> = parse(&params["contentChanges"])?;
            let Some(document) = open.documents.remove(&uri) else { return Ok(false) };
            let document = Arc::unwrap_or_clone(document);
            let text =
                changes.into_iter().fold(document.text, |text, it| text.edited(it.range, it.text));
            open.documents.insert(uri, Arc::new(Document { version, text, ..document }));
        }
        "textDocument/didClose" => {
            open.documents.remove(&parse::<DocumentParams>(params)?.text_document.uri);
        }
        "workspace/didChangeWorkspaceFolders" => {
            let FolderChanges { added, removed } = parse(&params["event"])?;
            let removed: Vec<_> = removed.iter().filter_map(|it| it.uri.path()).collect();
            open.folders.retain(|folder| !removed.contains(&folder.path));
            open.folders.extend(added.iter().filter_map(|it| Folder::at(&it.uri)));
        }
        // Each analysis looks at the disk for itself, so it need not be told what has changed.
        "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {}
        _ => return Ok(false),
    }
    Ok(true)
}
