//! One file for each request. Each is a pure function of a [`DocumentQuery`], if it is
//! about the text of one document, or else of a [`ProjectQuery`].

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
use serde_json::Value;

use crate::document_query::DocumentQuery;
use crate::panics::catch_panic;
use crate::project_query::ProjectQuery;
use crate::protocol::{Answer, failure};

type OnDocument = fn(&DocumentQuery<'_>, &Value) -> Answer<Option<Value>>;

/// What answers a request, by what that needs.
pub(crate) enum Handler {
    /// The document's text alone.
    Text(OnDocument),
    /// Also an analysis that has the document, in any version.
    Analysis(OnDocument),
    /// An analysis of all the documents as they are now.
    Project(fn(&ProjectQuery<'_>, &Value) -> Answer<Option<Value>>),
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
pub(crate) fn run(handle: impl FnOnce() -> Answer<Option<Value>>) -> Answer {
    let answer =
        catch_panic(handle).map_err(|panic| failure(ErrorCode::InternalError, panic.message()))?;
    Ok(answer?.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::Client;
    use crate::documents::{Document, Open};
    use crate::snapshot::Snapshot;

    #[test]
    fn a_panic_is_an_error_for_that_request_alone() {
        let document = &Document::untitled("A = 1");
        let (snapshot, open) = (&Snapshot::default(), &Open::default());
        let query = DocumentQuery { client: Client::default(), snapshot, open, document };
        let error = run(|| panic!("a bug")).unwrap_err();
        assert_eq!((error.code, error.message.as_str()), (-32603, "internal error: a bug"));
        let symbols = run(|| document_symbol::answer(&query, &Value::Null));
        assert_eq!(symbols.unwrap()[0]["name"], "A");
    }
}
