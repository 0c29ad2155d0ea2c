//! `textDocument/documentSymbol`.

use rigor_ruby_analysis::editor::{Symbol, symbols};
use serde_json::{Value, json};

use crate::document_query::DocumentQuery;
use crate::documents::Document;
use crate::protocol::{Answer, symbol_kind};

pub(super) fn answer(query: &DocumentQuery<'_>, _: &Value) -> Answer<Option<Value>> {
    let document = query.document;
    if document.is_rbs() {
        return Ok(None);
    }
    // A template defines nothing, and its text would be misread as Ruby.
    let symbols = if document.is_template() { Vec::new() } else { symbols(document.text.as_str()) };
    Ok(Some(match query.client.nests_symbols {
        true => nested(&symbols, document),
        false => flat(&symbols, "", document).into(),
    }))
}

fn nested(symbols: &[Symbol], document: &Document) -> Value {
    let convert = |symbol: &Symbol| {
        json!({
            "name": symbol.name,
            "kind": symbol_kind(symbol.kind),
            "range": document.text.range(&symbol.range),
            "selectionRange": document.text.range(&symbol.name_range),
            "children": nested(&symbol.children, document),
        })
    };
    symbols.iter().map(convert).collect()
}

fn flat(symbols: &[Symbol], container: &str, document: &Document) -> Vec<Value> {
    let mut all = Vec::new();
    for symbol in symbols {
        all.push(json!({
            "name": symbol.name,
            "kind": symbol_kind(symbol.kind),
            "location": { "uri": document.uri, "range": document.text.range(&symbol.range) },
            "containerName": container,
        }));
        all.extend(flat(&symbol.children, &symbol.name, document));
    }
    all
}
