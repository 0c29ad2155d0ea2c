//! One file for each request. Those about a document are pure functions of a [`Query`].

mod code_action;
mod completion;
mod definition;
mod document_symbol;
pub(crate) mod execute_command;
mod hover;
pub(crate) mod initialize;
mod inlay_hint;

use lsp_server::ErrorCode;
use rigor_ruby_analysis::editor;
use serde_json::Value;

use crate::client::Client;
use crate::contain;
use crate::documents::{Document, Open};
use crate::protocol::{Answer, PositionParams, failure, parse};
use crate::snapshot::Snapshot;

/// A document as it is now, and a snapshot that may be older.
pub(crate) struct Query<'a> {
    pub(crate) client: Client,
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) open: &'a Open,
    pub(crate) document: &'a Document,
}

pub(crate) struct Handler {
    run: fn(&Query<'_>, &Value) -> Answer<Option<Value>>,
    pub(crate) needs_analysis: bool,
}

pub(crate) fn handler(method: &str) -> Answer<Handler> {
    let run = match method {
        "textDocument/codeAction" => code_action::answer,
        "textDocument/completion" => completion::answer,
        "textDocument/definition" => definition::answer,
        "textDocument/hover" => hover::answer,
        "textDocument/inlayHint" => inlay_hint::answer,
        "textDocument/documentSymbol" => {
            return Ok(Handler { run: document_symbol::answer, needs_analysis: false });
        }
        _ => {
            return Err(failure(ErrorCode::MethodNotFound, format!("there is no method {method}")));
        }
    };
    Ok(Handler { run, needs_analysis: true })
}

impl Handler {
    pub(crate) fn answer(&self, query: &Query<'_>, params: &Value) -> Answer {
        let answer = contain(|| (self.run)(query, params));
        let answer = answer.map_err(|panic| failure(ErrorCode::InternalError, panic.message()))?;
        Ok(answer?.unwrap_or_default())
    }
}

impl Query<'_> {
    /// `None` if the document's project has never loaded.
    fn ruby(&self) -> Option<editor::Document<'_>> {
        let (_, file) = self.snapshot.find(self.document)?;
        Some(file.document(self.document.text.as_str()))
    }

    fn cursor(&self, params: &Value) -> Answer<editor::Position> {
        Ok(self.document.text.ruby_position(parse::<PositionParams>(params)?.position))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_an_error_for_that_request_alone() {
        let document = &Document::untitled("A = 1");
        let (snapshot, open) = (&Snapshot::default(), &Open::default());
        let query = Query { client: Client::default(), snapshot, open, document };
        let faulty = Handler { run: |_, _| panic!("a bug"), needs_analysis: false };
        let error = faulty.answer(&query, &Value::Null).unwrap_err();
        assert_eq!((error.code, error.message.as_str()), (-32603, "internal error: a bug"));
        let sound = handler("textDocument/documentSymbol").unwrap();
        assert_eq!(sound.answer(&query, &Value::Null).unwrap()[0]["name"], "A");
    }
}
