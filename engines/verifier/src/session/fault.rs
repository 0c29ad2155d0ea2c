//! The ways in which a server fails to answer.

use std::time::Duration;

use rmcp::model::ErrorData;
use rmcp::service::{ClientInitializeError, ServiceError};

use crate::text::excerpt;

/// Why a request got no result. The texts are fit for a terminal, and follow "the server".
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields are")]
pub enum Fault {
    /// It answered with a JSON-RPC error. The session is still usable.
    #[error("answered with error {code}: {message}")]
    Protocol { code: i32, message: String },
    /// Its answer is not what the protocol prescribes.
    #[error("broke the protocol: {0}")]
    Malformed(String),
    /// It did not start, or no connection could be made.
    #[error("cannot be reached: {0}")]
    Unreachable(String),
    /// Its process ended. `stderr` is the last of what it wrote there.
    #[error("died ({status}){}", last_words(.stderr))]
    Died { status: String, stderr: String },
    /// It did not answer within the limit.
    #[error("did not answer within {0:?}")]
    TimedOut(Duration),
    /// It sent more than any answer needs.
    #[error("flooded the connection with {0}")]
    Flooded(String),
    /// It wrote something other than a message to its standard output.
    #[error("printed junk on stdout, which is for MCP messages only: `{0}`")]
    Junk(String),
}

fn last_words(stderr: &str) -> String {
    if stderr.is_empty() { String::new() } else { format!("; its stderr ends:\n{stderr}") }
}

impl From<ErrorData> for Fault {
    fn from(error: ErrorData) -> Self {
        Self::Protocol { code: error.code.0, message: excerpt(&error.message) }
    }
}

impl From<ServiceError> for Fault {
    fn from(error: ServiceError) -> Self {
        match error {
            ServiceError::McpError(error) => error.into(),
            ServiceError::TransportClosed => Self::Unreachable("the connection is closed".into()),
            error => Self::Malformed(excerpt(&error.to_string())),
        }
    }
}

impl From<ClientInitializeError> for Fault {
    fn from(error: ClientInitializeError) -> Self {
        match error {
            ClientInitializeError::LegacyFallbackFailed { fallback, .. } => (*fallback).into(),
            ClientInitializeError::JsonRpcError(error) => error.into(),
            error => Self::Malformed(excerpt(&error.to_string())),
        }
    }
}
