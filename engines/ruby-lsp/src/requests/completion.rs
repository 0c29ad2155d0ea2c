//! `textDocument/completion`.

use rigor_ruby_analysis::editor::Kind;
use serde_json::{Value, json};

use crate::document_query::DocumentQuery;
use crate::protocol::{Answer, PositionParams, parse};

pub(super) fn answer(query: &DocumentQuery<'_>, params: &Value) -> Answer<Option<Value>> {
    let (text, PositionParams { position }) = (&query.document.text, parse(params)?);
    // Clients trigger on single characters, and one colon starts a symbol or ends a key.
    if params["context"]["triggerCharacter"] == ":" && !text.before(position).ends_with("::") {
        return Ok(None);
    }
    let found = query.ruby().and_then(|ruby| ruby.completions(text.ruby_position(position)));
    let Some(found) = found else { return Ok(None) };
    let range = text.range(&found.range);
    let items = found.items.iter().enumerate().map(|(rank, found)| {
        let mut item = json!({
            "label": found.name,
            "kind": kind(found.kind),
            "sortText": format!("{rank:05}"),
            "textEdit": { "range": range, "newText": found.name },
        });
        if let Some(detail) = &found.detail {
            item["detail"] = detail.as_str().into();
        }
        item
    });
    Ok(Some(json!({ "isIncomplete": false, "items": items.collect::<Value>() })))
}

/// The protocol's `CompletionItemKind`.
fn kind(kind: Kind) -> u8 {
    match kind {
        Kind::Method => 2,
        Kind::InstanceVariable => 5,
        Kind::LocalVariable => 6,
        Kind::Class => 7,
        Kind::Module => 9,
        Kind::Attribute => 10,
        Kind::Constant => 21,
    }
}
