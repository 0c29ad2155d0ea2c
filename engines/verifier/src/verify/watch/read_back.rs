//! What the operator's read-back tools show.

use serde_json::Value;

use super::change::{Change, Kind, Place};
use super::edit::{classify, lost_words};
use crate::text::excerpt;
use crate::{Call, CallToolResult, Session};

/// Each read-back's name, with its result or the reason why it has none.
#[derive(Clone, PartialEq)]
pub(in crate::verify) struct ReadBack(Vec<(String, Result<String, String>)>);

impl ReadBack {
    pub(in crate::verify) fn take(session: &Session, calls: &[&Call]) -> Self {
        let show = |call: &Call| match session.unmasked_call(&call.tool, call.arguments.clone()) {
            Ok(result) if result.is_error == Some(true) => {
                Err(session.mask().text(&text_of(&result)))
            }
            Ok(CallToolResult { structured_content: Some(mut value), .. }) => {
                value.sort_all_objects();
                Ok(value.to_string())
            }
            Ok(result) => Ok(text_of(&result)),
            Err(fault) => Err(format!("the server {fault}")),
        };
        Self(calls.iter().map(|call| (call.tool.clone(), show(call))).collect())
    }

    pub(in crate::verify) fn len(&self) -> usize {
        self.0.len()
    }

    pub(in crate::verify) fn failures(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter_map(|(tool, shown)| {
            Some(excerpt(&format!("the read-back `{tool}` failed: {}", shown.as_ref().err()?)))
        })
    }

    pub(in crate::verify) fn changes(&self, after: &Self) -> Vec<Change> {
        let changes = self.0.iter().zip(&after.0).filter_map(|((tool, old), (_, new))| {
            let (old, new) = (old.as_ref().ok()?, new.as_ref().ok()?);
            let is_json = |text| serde_json::from_str::<Value>(text).is_ok();
            let kind = match (old != new).then(|| classify(old.as_bytes(), new.as_bytes()))? {
                // Prose such as "No notes yet" gives way to the first note.
                Kind::Overwritten { .. } if !is_json(old) && !lost_words(new, old).is_empty() => {
                    Kind::Reworked
                }
                kind => kind,
            };
            let label = format!("what `{tool}` shows");
            Some(Change::new(label, Place::ReadBack, kind, old.as_bytes(), new.as_bytes()))
        });
        changes.collect()
    }
}

/// All that a result says.
pub(in crate::verify) fn text_of(result: &CallToolResult) -> String {
    let blocks = result.content.iter().map(|block| match block.as_text() {
        Some(block) => block.text.clone(),
        None => serde_json::to_string(block).unwrap_or_default(),
    });
    let structured = result.structured_content.iter().filter(|_| result.content.is_empty());
    blocks.chain(structured.map(Value::to_string)).collect::<Vec<_>>().join("\n")
}
