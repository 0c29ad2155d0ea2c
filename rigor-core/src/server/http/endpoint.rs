//! One HTTP request: checks it, reads its body, and hands it to rmcp.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{ALLOW, CONTENT_TYPE, HeaderValue, WWW_AUTHENTICATE};
use hyper::{HeaderMap, Method, Request, StatusCode};
use rmcp::model::ErrorCode;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{
    SessionId, SessionManager, StreamableHttpServerConfig, StreamableHttpService,
};
use serde_json::json;

use super::access::Access;
use crate::server::handler::Server;
use crate::server::incoming;

pub(super) const PATH: &str = "/mcp";

const BODY_TIMEOUT: Duration = Duration::from_secs(60);

/// With more sessions than this, the one that has been idle for longest ends.
const MAX_SESSIONS: usize = 1024;

type Response = hyper::Response<BoxBody<Bytes, Infallible>>;

pub(super) struct Endpoint {
    access: Access,
    max_body: usize,
    protocol: StreamableHttpService<Server, LocalSessionManager>,
    /// The same for `GET`. A session's log comes on such a stream, which nothing else would end
    /// when the server closes.
    logs: StreamableHttpService<Server, LocalSessionManager>,
    sessions: Arc<LocalSessionManager>,
    last_used: Mutex<HashMap<SessionId, Instant>>,
}

/// A request that goes no further.
pub(super) struct Rejection {
    status: StatusCode,
    message: String,
}

impl Endpoint {
    pub(super) fn new(server: Server, access: Access, max_body: usize) -> Self {
        // Streams cannot be resumed, so nothing is kept for that.
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.sse_retry = None;
        sessions.session_config.completed_cache_ttl = Duration::ZERO;
        // Many clients do not start anew when a session has timed out.
        sessions.session_config.keep_alive = None;
        let sessions = Arc::new(sessions);
        // `Host` and the body's size have been checked by the time that rmcp sees them.
        let config = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_max_request_body_bytes(usize::MAX)
            .with_sse_retry(None)
            .with_json_response(true);
        let service = |config| {
            let server = server.clone();
            StreamableHttpService::new(move || Ok(server.new_session()), sessions.clone(), config)
        };
        let logs = service(config.clone().with_cancellation_token(server.closing.child_token()));
        let protocol = service(config);
        Self { access, max_body, protocol, logs, sessions, last_used: Mutex::default() }
    }

    pub(super) async fn answer(&self, request: Request<Incoming>) -> Response {
        if request.uri().path() == "/healthz" {
            return hyper::Response::new(Full::from("ok\n").boxed());
        }
        self.serve(request).await.unwrap_or_else(Rejection::into_response)
    }

    async fn serve(&self, request: Request<Incoming>) -> Result<Response, Rejection> {
        let (head, body) = request.into_parts();
        self.access.check(&head.headers)?;
        if head.uri.path().trim_end_matches('/') != PATH {
            return Err(Rejection::new(StatusCode::NOT_FOUND, format!("the server is at {PATH}")));
        }
        let resumes = head.headers.contains_key("last-event-id");
        if head.method == Method::GET && session(&head.headers).is_some() && !resumes {
            return Ok(self.logs.handle(Request::from_parts(head, body)).await);
        }
        if !matches!(head.method, Method::POST | Method::DELETE) {
            let message = "send requests with POST; GET gives a session's log, and resumes nothing";
            return Err(Rejection::new(StatusCode::METHOD_NOT_ALLOWED, message));
        }
        let body = Full::new(forgiven(self.read(body).await?));
        let (sent, is_end) = (session(&head.headers), head.method == Method::DELETE);
        let response = self.protocol.handle(Request::from_parts(head, body)).await;
        if response.status().is_success()
            && let Some(id) = sent.or_else(|| session(response.headers()))
            && let Some(stale) = self.note_use(id, is_end)
        {
            // It may have ended by itself.
            let _ = self.sessions.close_session(&stale).await;
        }
        Ok(response)
    }

    async fn read(&self, body: Incoming) -> Result<Bytes, Rejection> {
        let too_large = || {
            let message = format!("a request may be at most {} bytes (--max-body)", self.max_body);
            Rejection::new(StatusCode::PAYLOAD_TOO_LARGE, message)
        };
        if body.size_hint().lower() > self.max_body as u64 {
            return Err(too_large());
        }
        let whole = Limited::new(body, self.max_body).collect();
        match tokio::time::timeout(BODY_TIMEOUT, whole).await {
            Ok(Ok(whole)) => Ok(whole.to_bytes()),
            Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
            Ok(Err(error)) => Err(Rejection::new(StatusCode::BAD_REQUEST, error.to_string())),
            Err(_) => Err(Rejection::new(StatusCode::REQUEST_TIMEOUT, "the body came too slowly")),
        }
    }

    /// Returns the session that must make room, if any.
    fn note_use(&self, id: SessionId, is_end: bool) -> Option<SessionId> {
        let mut last_used = self.last_used.lock().unwrap_or_else(PoisonError::into_inner);
        if is_end {
            last_used.remove(&id);
        } else {
            last_used.insert(id, Instant::now());
        }
        if last_used.len() <= MAX_SESSIONS {
            return None;
        }
        let stale = last_used.iter().min_by_key(|(_, used)| **used)?.0.clone();
        last_used.remove(&stale);
        Some(stale)
    }
}

impl Rejection {
    pub(super) fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    fn into_response(self) -> Response {
        let error = json!({ "code": ErrorCode::INVALID_REQUEST, "message": self.message });
        let body = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
        let mut response = hyper::Response::new(Full::from(body).boxed());
        *response.status_mut() = self.status;
        let mut set =
            |name, value| _ = response.headers_mut().insert(name, HeaderValue::from_static(value));
        set(CONTENT_TYPE, "application/json");
        match self.status {
            StatusCode::UNAUTHORIZED => set(WWW_AUTHENTICATE, "Bearer"),
            StatusCode::METHOD_NOT_ALLOWED => set(ALLOW, "POST, DELETE"),
            _ => {}
        }
        response
    }
}

fn session(headers: &HeaderMap) -> Option<SessionId> {
    Some(headers.get("mcp-session-id")?.to_str().ok()?.into())
}

/// Takes the same near misses as stdio does. rmcp words the error for what is not JSON.
fn forgiven(body: Bytes) -> Bytes {
    let Ok(mut message) = serde_json::from_slice(incoming::without_bom(&body)) else {
        return body;
    };
    incoming::forgive(&mut message);
    message.to_string().into()
}
