//! `textDocument/hover`: the type, and then each method's signature.

use serde_json::{Value, json};

use crate::document_query::DocumentQuery;
use crate::protocol::Answer;

pub(super) fn answer(query: &DocumentQuery<'_>, params: &Value) -> Answer<Option<Value>> {
    let cursor = query.cursor(params)?;
    let Some(hover) = query.ruby().and_then(|ruby| ruby.hover(cursor)) else { return Ok(None) };
    let signatures = hover.methods.iter().map(|(name, overloads)| {
        let between = format!("\n{}| ", " ".repeat(name.chars().count()));
        match overloads.is_empty() {
            true => name.clone(),
            false => format!("{name}: {}", overloads.join(&between)),
        }
    });
    let paragraphs: Vec<_> = hover.type_text.iter().cloned().chain(signatures).collect();
    let text = paragraphs.join("\n\n");
    let contents = match query.client.renders_markdown {
        true => json!({ "kind": "markdown", "value": format!("```rbs\n{text}\n```") }),
        false => json!({ "kind": "plaintext", "value": text }),
    };
    Ok(Some(json!({ "contents": contents, "range": query.document.text.range(&hover.range) })))
}
