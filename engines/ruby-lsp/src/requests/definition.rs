//! `textDocument/definition`.

use rigor_ruby_analysis::editor::DefinitionSite;
use serde_json::{Value, json};

use crate::document_query::DocumentQuery;
use crate::locations::Locator;
use crate::protocol::Answer;

pub(super) fn answer(query: &DocumentQuery<'_>, params: &Value) -> Answer<Option<Value>> {
    let (cursor, document) = (query.cursor(params)?, query.document);
    Ok(query.snapshot.find(document).map(|(workspace, file)| {
        let locator = Locator { workspace, open: query.open, encoding: query.client.encoding };
        let location = |DefinitionSite { path, range, .. }| match path {
            Some(key) => locator.location(&key, &range),
            None => Some(json!({ "uri": document.uri, "range": document.text.range(&range) })),
        };
        let found = file.document(document.text.as_str()).definitions(cursor);
        found.into_iter().filter_map(location).collect()
    }))
}
