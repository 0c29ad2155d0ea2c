//! The agent's way to the server: streamable HTTP on loopback, in either era of the protocol.

use std::convert::Infallible;
use std::io;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Empty, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ErrorCode, ErrorData, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{RoleServer, ServerHandler};
use serde_json::json;
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;
use uuid::Uuid;

use super::trace::Party;
use super::{RecordedCall, Trace, check};
use crate::runtime::Runtime;
use crate::{CallToolResult, Fault, JsonObject, Session, Tool};

const MAX_CALLS: usize = 10_000;
const MAX_RECORDED_BYTES: usize = 64 << 20;
const MAX_CALLS_AT_ONCE: usize = 16;
const MAX_REQUEST_BYTES: usize = 4 << 20;
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

/// Serves one case. Its address is good for no other.
pub(super) struct Proxy {
    // First, so that no task is left to drop the session.
    runtime: Runtime,
    relay: Arc<Relay>,
    url: String,
}

struct Relay {
    name: String,
    session: Arc<Session>,
    /// As they were when the case began.
    tools: Vec<Tool>,
    log: Mutex<Log>,
    trace: Option<Trace>,
}

#[derive(Default)]
struct Log {
    calls: Vec<RecordedCall>,
    bytes: usize,
    /// The first time that the server gave no answer at all.
    fault: Option<Fault>,
}

#[derive(Clone)]
struct Handler(Arc<Relay>);

impl Proxy {
    pub(super) fn start(
        name: &str,
        session: Arc<Session>,
        tools: Vec<Tool>,
        trace: Option<Trace>,
    ) -> io::Result<Self> {
        let runtime = Runtime::start(MAX_CALLS_AT_ONCE)?;
        let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, 0)))?;
        let path = format!("/{}/mcp", Uuid::new_v4().simple());
        let url = format!("http://{}{path}", listener.local_addr()?);
        let relay =
            Arc::new(Relay { name: name.to_owned(), session, tools, log: Mutex::default(), trace });
        runtime.spawn(serve(listener, path.into(), Handler(relay.clone())));
        Ok(Self { runtime, relay, url })
    }

    pub(super) fn url(&self) -> &str {
        &self.url
    }

    /// Waits for the calls under way, so that none lands after the server has been read.
    pub(super) fn stop(self) -> (Vec<RecordedCall>, Option<Fault>) {
        drop(self.runtime);
        let Log { calls, fault, .. } = std::mem::take(&mut *self.relay.log.lock().unwrap());
        (calls, fault)
    }
}

async fn serve(listener: TcpListener, path: Arc<str>, handler: Handler) {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_REQUEST_BYTES)
        .enforce_origin_validation();
    let sessions = Arc::new(NeverSessionManager::default());
    let relay = handler.0.clone();
    let protocol = StreamableHttpService::new(move || Ok(handler.clone()), sessions, config);
    let service = service_fn(move |request: Request<Incoming>| {
        let asked = request.uri().path().trim_end_matches('/');
        let is_invited = bool::from(asked.as_bytes().ct_eq(path.as_bytes()));
        let (protocol, relay) = (protocol.clone(), relay.clone());
        async move {
            if !is_invited {
                return Ok::<_, Infallible>(refusal(StatusCode::NOT_FOUND));
            }
            // Whole bodies, for the trace. No answer is a stream, since the proxy sends no events.
            let (head, body) = request.into_parts();
            let Ok(body) = Limited::new(body, MAX_REQUEST_BYTES).collect().await else {
                return Ok(refusal(StatusCode::PAYLOAD_TOO_LARGE));
            };
            let body = relay.traced(Party::Agent, Party::Server, body.to_bytes());
            let (head, body) = protocol.handle(Request::from_parts(head, body)).await.into_parts();
            let body = relay.traced(Party::Server, Party::Agent, body.collect().await?.to_bytes());
            Ok(Response::from_parts(head, body.boxed()))
        }
    });
    loop {
        match listener.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(
                http1::Builder::new().serve_connection(TokioIo::new(stream), service.clone()),
            )),
            // The process is out of descriptors, or the client has left. Both pass.
            Err(_) => tokio::time::sleep(ACCEPT_RETRY).await,
        }
    }
}

fn refusal(status: StatusCode) -> Response<BoxBody<Bytes, Infallible>> {
    let mut refusal = Response::new(Empty::new().boxed());
    *refusal.status_mut() = status;
    refusal
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let identity = Implementation::new(&self.0.name, env!("CARGO_PKG_VERSION"));
        let capabilities = ServerCapabilities::builder().enable_tools().build();
        let mut info = ServerConfig::new(capabilities).with_server_info(identity);
        info.instructions = self.0.session.unmasked_instructions();
        info
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.0.tools.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (relay, arguments) = (self.0.clone(), request.arguments.unwrap_or_default());
        let answer = tokio::task::spawn_blocking(move || relay.forward(&request.name, arguments));
        let answer = answer.await.map_err(|it| ErrorData::internal_error(it.to_string(), None))?;
        answer.map(Into::into)
    }
}

impl Relay {
    fn traced(&self, from: Party, to: Party, body: Bytes) -> Full<Bytes> {
        if let Some(trace) = self.trace.as_ref().filter(|_| !body.is_empty()) {
            let as_text = |_| String::from_utf8_lossy(&body).into();
            let message = serde_json::from_slice(&body).unwrap_or_else(as_text);
            trace.note(from, to, message, self.session.mask());
        }
        Full::new(body)
    }

    fn forward(&self, tool: &str, arguments: JsonObject) -> Result<CallToolResult, ErrorData> {
        let mask = self.session.mask();
        let position = self.record(tool, mask.object(arguments.clone()))?;
        let answer = self.session.unmasked_call(tool, arguments);
        let mut log = self.log.lock().unwrap();
        let call = &mut log.calls[position];
        (call.is_error, call.result) = match &answer {
            Ok(result) => (result.is_error == Some(true), mask.excerpt(&check::text_of(result))),
            Err(fault) => (true, format!("the server {fault}")),
        };
        answer.map_err(|fault| match fault {
            Fault::Protocol { code, message } => ErrorData::new(ErrorCode(code), message, None),
            // Its text may hold the server's stderr, which is not for the agent.
            fault => {
                log.fault.get_or_insert(fault);
                ErrorData::internal_error("the server gave no answer", None)
            }
        })
    }

    /// Returns the call's place in the log.
    fn record(&self, tool: &str, arguments: JsonObject) -> Result<usize, ErrorData> {
        let size = tool.len() + json!(arguments).to_string().len();
        let Log { calls, bytes, .. } = &mut *self.log.lock().unwrap();
        if calls.len() == MAX_CALLS || *bytes + size > MAX_RECORDED_BYTES {
            let mebibytes = MAX_RECORDED_BYTES >> 20;
            let message = format!("a case may make {MAX_CALLS} calls, of {mebibytes} MiB in all");
            return Err(ErrorData::invalid_request(message, None));
        }
        *bytes += size;
        let (tool, result) = (tool.to_owned(), String::new());
        calls.push(RecordedCall { tool, arguments, is_error: true, result });
        Ok(calls.len() - 1)
    }
}
