//! The ways in which a server fails to answer.

use std::error::Error;
use std::time::Duration;

use rmcp::service::{ClientInitializeError, ServiceError};
use rmcp::transport::streamable_http_client::StreamableHttpError;

use super::MAX_ANSWER_BYTES;
use crate::secrets::Mask;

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
    /// It wants credentials, and none that it accepts could be had.
    #[error("did not let us in: {0}")]
    Unauthorized(String),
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
    /// The operator did not wait for it. See [`catch_interrupts`](crate::catch_interrupts).
    #[error("was interrupted")]
    Interrupted,
}

/// Why a request failed, this time.
pub(super) enum Setback {
    /// The server asks for authorization. This is its `WWW-Authenticate`, which may be empty.
    Challenge(String),
    Fault(Fault),
}

impl Fault {
    pub(super) fn too_large() -> Self {
        Self::Flooded(format!("more than {} MiB", MAX_ANSWER_BYTES >> 20))
    }

    /// A failure to connect, by its root cause: the outer ones only say that a request failed.
    pub(super) fn from_error(error: &dyn Error, mask: &Mask) -> Self {
        let root = std::iter::successors(Some(error), |&error| error.source()).last();
        Self::Unreachable(mask.excerpt(&root.unwrap_or(error).to_string()))
    }
}

impl Setback {
    pub(super) fn of_request(error: ServiceError, mask: &Mask) -> Self {
        Self::Fault(match error {
            ServiceError::McpError(error) => {
                Fault::Protocol { code: error.code.0, message: mask.excerpt(&error.message) }
            }
            ServiceError::TransportSend(error) => return Self::of_transport(&*error.error, mask),
            ServiceError::TransportClosed => Fault::Unreachable("the connection is closed".into()),
            ServiceError::ResponseTooLarge { .. } => Fault::too_large(),
            ServiceError::ListPaginationExceeded { max_pages } => {
                Fault::Flooded(format!("more than {max_pages} pages"))
            }
            error => Fault::Malformed(mask.excerpt(&error.to_string())),
        })
    }

    pub(super) fn of_greeting(error: ClientInitializeError, mask: &Mask) -> Self {
        use ClientInitializeError as Greeting;
        match error {
            Greeting::LegacyFallbackFailed { fallback, .. } => Self::of_greeting(*fallback, mask),
            Greeting::JsonRpcError(error) => Self::of_request(ServiceError::McpError(error), mask),
            Greeting::TransportError { error, .. } => Self::of_transport(&*error.error, mask),
            error => Self::Fault(Fault::Malformed(mask.excerpt(&error.to_string()))),
        }
    }

    fn of_transport(error: &(dyn Error + 'static), mask: &Mask) -> Self {
        use StreamableHttpError as Http;
        let Some(error) = error.downcast_ref::<Http<reqwest::Error>>() else {
            return Self::Fault(Fault::from_error(error, mask));
        };
        if let Some(challenge) = error.auth_challenge() {
            return Self::Challenge(challenge.to_owned());
        }
        Self::Fault(match error {
            // rmcp gives these statuses only as text, when they come with no challenge.
            Http::UnexpectedServerResponse(text) if text.starts_with("HTTP 401") => {
                return Self::Challenge(String::new());
            }
            Http::UnexpectedServerResponse(text) if text.starts_with("HTTP 403") => {
                Fault::Unauthorized(mask.excerpt(text))
            }
            Http::Auth(cause) => Fault::Unauthorized(mask.excerpt(&cause.to_string())),
            Http::Client(cause) => Fault::from_error(cause, mask),
            Http::ResponseBodyTooLarge { .. } => Fault::too_large(),
            error => Fault::Malformed(mask.excerpt(&error.to_string())),
        })
    }
}

impl From<Setback> for Fault {
    fn from(setback: Setback) -> Self {
        match setback {
            Setback::Challenge(_) => Self::Unauthorized("it asks for a sign-in".into()),
            Setback::Fault(fault) => fault,
        }
    }
}

fn last_words(stderr: &str) -> String {
    if stderr.is_empty() { String::new() } else { format!("; its stderr ends:\n{stderr}") }
}
