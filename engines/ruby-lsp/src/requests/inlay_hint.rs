//! `textDocument/inlayHint`: what each method returns.

use serde_json::{Value, json};

use crate::document_query::DocumentQuery;
use crate::protocol::{Answer, Range, parse};

/// A type with more characters than this is cut short, and whole only in its tooltip.
const MAX_LABEL: usize = 40;

/// The protocol's `InlayHintKind`.
const TYPE: u8 = 1;

pub(super) fn answer(query: &DocumentQuery<'_>, params: &Value) -> Answer<Option<Value>> {
    let (text, Range { start, end }) = (&query.document.text, parse(&params["range"])?);
    let Some(ruby) = query.ruby() else { return Ok(None) };
    let hints = ruby.return_hints(text.ruby_position(start).line..=text.ruby_position(end).line);
    let hints = hints.into_iter().map(|found| {
        let mut hint =
            json!({ "position": text.position(found.position), "kind": TYPE, "paddingLeft": true });
        match found.type_text.char_indices().nth(MAX_LABEL) {
            Some((cut, _)) => {
                hint["label"] = format!("-> {}…", &found.type_text[..cut]).into();
                hint["tooltip"] = found.type_text.into();
            }
            None => hint["label"] = format!("-> {}", found.type_text).into(),
        }
        hint
    });
    Ok(Some(hints.collect()))
}
