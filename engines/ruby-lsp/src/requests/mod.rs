//! One file for each request. Each is a pure function of a [`Query`], if it is about the text of
//! one document, or else of a [`Survey`].

mod call_hierarchy;
mod code_action;
mod completion;
mod definition;
mod document_symbol;
pub(crate) mod execute_command;
mod hover;
mod incoming_calls;
pub(crate) mod initialize;
mod inlay_hint;
mod outgoing_calls;
mod prepare_call_hierarchy;
mod prepare_rename;
mod references;
mod rename;
mod signature_help;
mod workspace_symbol;

use lsp_server::ErrorCode;
use rigor_ruby_analysis::editor;
use serde_json::Value;

use crate::client::Client;
use crate::contain;
use crate::documents::{Document, Open};
use crate::protocol::{Answer, PositionParams, failure, parse};
use crate::snapshot::Snapshot;
use crate::survey::Survey;

/// A document as it is now, and a snapshot that may be older.
pub(crate) struct Query<'a> {
    pub(crate) client: Client,
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) open: &'a Open,
    pub(crate) document: &'a Document,
}

type OnDocument = fn(&Query<'_>, &Value) -> Answer<Option<Value>>;

/// What answers a request, by what that needs.
pub(crate) enum Handler {
    /// The document's text alone.
    Text(OnDocument),
    /// Also an analysis that has the document, in any version.
    Analysis(OnDocument),
    /// An analysis of all the documents as they are now.
    Project(fn(&Survey<'_>, &Value) -> Answer<Option<Value>>),
}

pub(crate) fn handler(method: &str) -> Answer<Handler> {
    Ok(match method {
        "textDocument/documentSymbol" => Handler::Text(document_symbol::answer),
        "textDocument/codeAction" => Handler::Analysis(code_action::answer),
        "textDocument/completion" => Handler::Analysis(completion::answer),
        "textDocument/definition" => Handler::Analysis(definition::answer),
        "textDocument/hover" => Handler::Analysis(hover::answer),
        "textDocument/inlayHint" => Handler::Analysis(inlay_hint::answer),
        "textDocument/signatureHelp" => Handler::Analysis(signature_help::answer),
        "callHierarchy/incomingCalls" => Handler::Project(incoming_calls::answer),
        "callHierarchy/outgoingCalls" => Handler::Project(outgoing_calls::answer),
        "textDocument/prepareCallHierarchy" => Handler::Project(prepare_call_hierarchy::answer),
        "textDocument/prepareRename" => Handler::Project(prepare_rename::answer),
        "textDocument/references" => Handler::Project(references::answer),
        "textDocument/rename" => Handler::Project(rename::answer),
        "workspace/symbol" => Handler::Project(workspace_symbol::answer),
        _ => {
            return Err(failure(ErrorCode::MethodNotFound, format!("there is no method {method}")));
        }
    })
}

/// Runs a handler. A panic fails only its request, and no answer is `null`.
pub(crate) fn contained(handle: impl FnOnce() -> Answer<Option<Value>>) -> Answer {
    let answer =
        contain(handle).map_err(|panic| failure(ErrorCode::InternalError, panic.message()))?;
    Ok(answer?.unwrap_or_default())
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
        let error = contained(|| panic!("a bug")).unwrap_err();
        assert_eq!((error.code, error.message.as_str()), (-32603, "internal error: a bug"));
        let symbols = contained(|| document_symbol::answer(&query, &Value::Null));
        assert_eq!(symbols.unwrap()[0]["name"], "A");
    }
}
