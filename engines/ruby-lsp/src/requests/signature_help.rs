//! `textDocument/signatureHelp`.

use rigor_ruby_analysis::editor::SignatureLabel;
use serde_json::{Value, json};

use crate::document_query::DocumentQuery;
use crate::protocol::Answer;

pub(super) fn answer(query: &DocumentQuery<'_>, params: &Value) -> Answer<Option<Value>> {
    let cursor = query.cursor(params)?;
    let Some(help) = query.ruby().and_then(|it| it.signature_help(cursor)) else { return Ok(None) };
    // The protocol takes a missing index for 0, and one past the end for no parameter.
    let active = |it: &SignatureLabel| it.active.unwrap_or(it.parameters.len());
    let signature = |signature: &SignatureLabel| {
        let text = &signature.text;
        let offset = |byte: usize| query.client.encoding.units(text[..byte].chars());
        let parameters =
            signature.parameters.iter().map(|it| match query.client.takes_label_offsets {
                true => json!({ "label": [offset(it.start), offset(it.end)] }),
                false => json!({ "label": text[it.clone()] }),
            });
        let parameters: Value = parameters.collect();
        json!({ "label": text, "parameters": parameters, "activeParameter": active(signature) })
    };
    Ok(Some(json!({
        "signatures": help.signatures.iter().map(signature).collect::<Value>(),
        "activeSignature": help.active,
        "activeParameter": active(&help.signatures[help.active]),
    })))
}
