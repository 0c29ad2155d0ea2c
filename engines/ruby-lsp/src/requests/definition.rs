//! `textDocument/definition`.

use rigor_ruby_analysis::editor::{DefinitionSite, as_saved};
use rigor_ruby_project::Workspace;
use serde_json::{Value, json};

use super::Query;
use crate::protocol::Answer;
use crate::text::Text;

pub(super) fn answer(query: &Query<'_>, params: &Value) -> Answer<Option<Value>> {
    let cursor = query.cursor(params)?;
    Ok(query.snapshot.find(query.document).map(|(workspace, file)| {
        let found = file.document(query.document.text.as_str()).definitions(cursor);
        found.into_iter().filter_map(|definition| location(query, workspace, definition)).collect()
    }))
}

/// `None` if the file has been edited so that its place is no longer known.
fn location(query: &Query<'_>, workspace: &Workspace, definition: DefinitionSite) -> Option<Value> {
    let (encoding, mut range) = (query.client.encoding, definition.range);
    let mut document = query.document;
    if let Some(key) = definition.path {
        let path = workspace.path_of(&key);
        let Some(analysed) = workspace.analysis().file(&key) else {
            let source = String::from_utf8_lossy(workspace.installed_gems().source(&key)?);
            let range = Text::new(source.into(), encoding).range(&range);
            return Some(json!({ "uri": query.open.uri_of(&path), "range": range }));
        };
        let Some(open) = query.open.document_at(&path) else {
            let range = encoding.range_in(Some(analysed), &range);
            return Some(json!({ "uri": query.open.uri_of(&path), "range": range }));
        };
        document = open;
        if as_saved(open.text.as_str()) != analysed.bytes() {
            range = open.text.carry(&Text::new(analysed.text().into(), encoding), &range)?;
        }
    }
    Some(json!({ "uri": document.uri, "range": document.text.range(&range) }))
}
