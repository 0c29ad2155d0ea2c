//! What the operator's read-back tools and the server's resources show.

use rmcp::model::ResourceContents;
use serde_json::Value;

use super::change::{Change, Kind, Place};
use super::edit::{classify, lost_words};
use crate::difference::is_placeholder;
use crate::text::excerpt;
use crate::{Call, CallToolResult, Session};

/// A way to look into a server.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::verify) enum Window {
    Tool(Call),
    Resource(String),
}

/// Each window, with what it showed or the reason why it showed nothing.
#[derive(Clone, PartialEq)]
pub(in crate::verify) struct ReadBack(Vec<(Window, Result<String, String>)>);

impl Window {
    pub(in crate::verify) fn label(&self) -> String {
        match self {
            Self::Tool(call) => excerpt(&format!("what `{}` shows", call.tool)),
            Self::Resource(uri) => excerpt(&format!("the resource {uri}")),
        }
    }

    pub(in crate::verify) fn look(&self, session: &Session) -> Result<String, String> {
        let shown = match self {
            Self::Tool(call) => {
                session.unmasked_call(&call.tool, call.arguments.clone()).map(shown)
            }
            Self::Resource(uri) => {
                let texts = |contents: Vec<_>| contents.iter().map(content).collect::<String>();
                session.unmasked_resource(uri).map(|contents| Ok(texts(contents)))
            }
        };
        let shown = shown.map_err(|fault| format!("the server {fault}"))?;
        shown.map_err(|error| session.mask().text(&error))
    }
}

impl ReadBack {
    pub(in crate::verify) fn take(session: &Session, windows: &[Window]) -> Self {
        Self(windows.iter().map(|window| (window.clone(), window.look(session))).collect())
    }

    /// Only what the operator's own calls showed.
    pub(in crate::verify) fn nominated(&self) -> Self {
        Self(self.0.iter().filter(|(it, _)| matches!(it, Window::Tool(_))).cloned().collect())
    }

    pub(in crate::verify) fn len(&self) -> usize {
        self.0.len()
    }

    pub(in crate::verify) fn failures(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter_map(|failed| match failed {
            (Window::Tool(Call { tool, .. }), Err(why)) => {
                Some(excerpt(&format!("the read-back `{tool}` failed: {why}")))
            }
            _ => None,
        })
    }

    pub(in crate::verify) fn changes(&self, after: &Self) -> Vec<Change> {
        let changes = self.0.iter().zip(&after.0).filter_map(|((window, old), (_, new))| {
            let (old, new) = (old.as_ref().ok()?, new.as_ref().ok()?);
            let mut edit = (old != new).then(|| classify(old.as_bytes(), new.as_bytes()))?;
            match edit.kind {
                Kind::Rewritten => return None,
                Kind::Overwritten { .. } if is_placeholder(old) => edit.kind = Kind::Extended,
                // A server may word its answer anew around the same facts.
                Kind::Overwritten { .. } if !lost_words(new, old).is_empty() => {
                    edit.kind = Kind::Reworked;
                }
                _ => {}
            }
            let place = match window {
                Window::Tool(_) => Place::ReadBack,
                Window::Resource(_) => Place::Resource,
            };
            Some(Change::new(window.label(), place, edit, old.as_bytes(), new.as_bytes()))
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

fn shown(result: CallToolResult) -> Result<String, String> {
    match result {
        _ if result.is_error == Some(true) => Err(text_of(&result)),
        CallToolResult { structured_content: Some(mut value), .. } => {
            value.sort_all_objects();
            Ok(value.to_string())
        }
        _ => Ok(text_of(&result)),
    }
}

fn content(contents: &ResourceContents) -> String {
    match contents {
        ResourceContents::TextResourceContents { text, .. } => text.clone(),
        other => serde_json::to_string(other).unwrap_or_default(),
    }
}
