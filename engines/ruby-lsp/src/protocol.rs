//! The few of the protocol's types that several messages share.

use lsp_server::{ErrorCode, Message, Notification, ResponseError};
use rigor_core::Error;
use rigor_ruby_analysis::editor::Kind;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::uri::Uri;

/// Both count from 0, and `character` counts units of the negotiated encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Position {
    pub(crate) line: u32,
    pub(crate) character: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Range {
    pub(crate) start: Position,
    pub(crate) end: Position,
}

/// A document or a workspace folder.
#[derive(Deserialize)]
pub(crate) struct Identifier {
    pub(crate) uri: Uri,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct DocumentParams {
    pub(crate) text_document: Identifier,
}

#[derive(Deserialize)]
pub(crate) struct PositionParams {
    pub(crate) position: Position,
}

pub(crate) type Answer<T = Value> = Result<T, ResponseError>;

pub(crate) fn failure(code: ErrorCode, message: impl Into<String>) -> ResponseError {
    ResponseError { code: code as i32, message: message.into(), data: None }
}

/// An error and what to do about it, as one text.
pub(crate) fn with_hint(error: &Error) -> String {
    format!("{}. {}", error.message(), error.hint())
}

pub(crate) fn parse<T: DeserializeOwned>(params: &Value) -> Answer<T> {
    T::deserialize(params).map_err(|error| failure(ErrorCode::InvalidParams, error.to_string()))
}

/// An error for the user to see.
pub(crate) fn show_error(message: &str) -> Message {
    show(1, message)
}

pub(crate) fn show_warning(message: &str) -> Message {
    show(2, message)
}

fn show(kind: u8, message: &str) -> Message {
    let params = json!({ "type": kind, "message": format!("Rigor: {message}") });
    Notification::new("window/showMessage".into(), params).into()
}

/// A warning for the editor's log.
pub(crate) fn log_warning(message: &str) -> Message {
    Notification::new("window/logMessage".into(), json!({ "type": 2, "message": message })).into()
}

/// The protocol's `SymbolKind`.
pub(crate) fn symbol_kind(kind: Kind) -> u8 {
    match kind {
        Kind::Module => 2,
        Kind::Class => 5,
        Kind::Method => 6,
        Kind::Attribute => 7,
        Kind::InstanceVariable => 8,
        Kind::LocalVariable => 13,
        Kind::Constant => 14,
    }
}
