//! Answers `tools/list` and `tools/call`, on any transport.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, CustomRequest,
    CustomResult, ErrorCode, Implementation, ListToolsResult, PaginatedRequestParams,
    ProgressNotificationParam, ProgressToken, ProtocolVersion, ServerCapabilities, ServerConfig,
    Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, Peer, RoleServer, ServerHandler};
use tokio::sync::watch;

use super::Options;
use crate::catalog::{Catalog, Entry, Unavailable};
use crate::context::{Interruption, Surface};
use crate::progress::{Progress, Update};
use crate::{App, Error, Reply, Result, Text};

/// The least time between two progress notifications of a call.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub(super) struct Server(Arc<Shared>);

struct Shared {
    app: App,
    options: Options,
    /// Made after the handshake, which needs none of it.
    catalog: OnceLock<Result<Catalog>>,
}

/// Why a call gave no result. The protocol reports each stage in its own way.
enum Failure {
    UnknownTool(Error),
    BadArguments(Error),
    Other(Error),
}

impl Server {
    pub(super) fn new(app: App, options: Options) -> Self {
        Self(Arc::new(Shared { app, options, catalog: OnceLock::new() }))
    }

    fn catalog(&self) -> Result<&Catalog> {
        let Shared { app, options, catalog } = &*self.0;
        let catalog = catalog.get_or_init(|| Catalog::new(app, options.presets.clone()));
        catalog.as_ref().map_err(Error::clone)
    }

    /// Runs on a verb's thread, since a custom parser may block as well.
    fn call(&self, request: CallToolRequestParams, surface: Surface) -> Result<Reply, Failure> {
        let catalog = self.catalog().map_err(Failure::Other)?;
        let entry = (catalog.tool(&request.name, |entry| self.0.options.offers(entry))).map_err(
            |error| match error {
                Unavailable::Unknown { .. } => Failure::UnknownTool(error.into()),
                Unavailable::TerminalOnly { .. } => Failure::Other(error.into()),
            },
        )?;
        let call =
            (entry.bind(request.arguments.unwrap_or_default())).map_err(Failure::BadArguments)?;
        entry.run(&self.0.app, call, surface).map_err(Failure::Other)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let command = &self.0.app.tree.command;
        let version = command.get_version().unwrap_or("0.0.0");
        let mut info = ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(command.get_name(), version));
        info.instructions =
            (command.get_long_about().or(command.get_about())).map(ToString::to_string);
        info
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let is_structured = speaks(&context, &ProtocolVersion::V_2025_06_18);
        let tools = crate::handler::contain(|| {
            let entries = (self.catalog()?.entries())
                .filter(|&entry| entry.exclusion().is_none() && self.0.options.offers(entry));
            Ok(entries.map(|entry| tool(entry, is_structured)).collect())
        });
        (tools.map(ListToolsResult::with_all_items))
            .map_err(|error| protocol_error(ErrorCode::INTERNAL_ERROR, &error))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut surface = Surface { cancellation: context.ct.clone(), ..Surface::default() };
        let mut listener = context.meta.get_progress_token().map(|token| {
            let (sender, updates) = watch::channel(None);
            surface.progress = Progress::Watched(sender);
            Listener { token, updates, told: None }
        });
        // The runtime's limit on blocking threads is the cap on calls; the rest queue for one.
        let server = self.clone();
        let running = tokio::task::spawn_blocking(move || server.call(request, surface));
        let result = tokio::select! {
            joined = running => joined.unwrap_or_else(|error| Err(Failure::Other(Error::internal(error)))),
            () = context.ct.cancelled() => Err(Failure::Other(Interruption::Cancelled.into())),
            never = Listener::follow(listener.as_mut(), &context.peer) => match never {},
        };
        if let Some(listener) = &mut listener {
            listener.tell(&context.peer).await;
        }

        let result = match result {
            Ok(reply) => {
                let mut result = CallToolResult::success(vec![ContentBlock::text(reply.text)]);
                if speaks(&context, &ProtocolVersion::V_2025_06_18) {
                    result.structured_content = reply.structured;
                }
                result
            }
            Err(Failure::BadArguments(error))
                if speaks(&context, &ProtocolVersion::V_2025_11_25) =>
            {
                failed(&error)
            }
            Err(Failure::UnknownTool(error) | Failure::BadArguments(error)) => {
                return Err(protocol_error(ErrorCode::INVALID_PARAMS, &error));
            }
            Err(Failure::Other(error)) => failed(&error),
        };
        Ok(result.into())
    }

    /// rmcp also sends a known method here if its `params` are malformed.
    async fn on_custom_request(
        &self,
        request: CustomRequest,
        _: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        let method = request.method;
        Err(match method.as_str() {
            "tools/call" => {
                let message = "tools/call needs a string `name`, and an object for any `arguments`";
                ErrorData::invalid_params(message, None)
            }
            "tools/list" => {
                ErrorData::invalid_params(format!("the `params` of {method} are malformed"), None)
            }
            _ => ErrorData::new(ErrorCode::METHOD_NOT_FOUND, format!("no method {method}"), None),
        })
    }
}

/// A client that asked to hear of a call's progress.
struct Listener {
    token: ProgressToken,
    updates: watch::Receiver<Option<Update<String>>>,
    told: Option<u64>,
}

impl Listener {
    async fn follow(
        listener: Option<&mut Self>,
        peer: &Peer<RoleServer>,
    ) -> std::convert::Infallible {
        if let Some(listener) = listener {
            while listener.updates.changed().await.is_ok() {
                listener.tell(peer).await;
                tokio::time::sleep(PROGRESS_INTERVAL).await;
            }
        }
        std::future::pending().await
    }

    /// Sends the latest update, unless it was sent before.
    async fn tell(&mut self, peer: &Peer<RoleServer>) {
        let latest = self.updates.borrow_and_update().clone();
        let Some(update) = latest.filter(|update| self.told < Some(update.done)) else {
            return;
        };
        self.told = Some(update.done);
        let mut params = ProgressNotificationParam::new(self.token.clone(), update.done as f64);
        params.total = update.total.map(|total| total as f64);
        params.message = Some(update.message).filter(|message| !message.is_empty());
        // The client may have cancelled or left, which is no fault of the call.
        let _ = peer.notify_progress(params).await;
    }
}

fn tool(entry: Entry<'_>, is_structured: bool) -> Tool {
    let hints = entry.annotations();
    let annotations = ToolAnnotations::new()
        .read_only(hints.read_only)
        .destructive(hints.destructive)
        .idempotent(hints.idempotent)
        .open_world(hints.open_world);
    let mut tool = Tool::new(entry.name().to_owned(), entry.description(), entry.input_schema())
        .with_annotations(annotations);
    if is_structured {
        tool.output_schema = entry.output_schema().map(Arc::new);
    }
    tool
}

fn failed(error: &Error) -> CallToolResult {
    let mut text = Text::default();
    text.json(&error.envelope());
    CallToolResult::error(vec![ContentBlock::text(text)])
}

fn protocol_error(code: ErrorCode, error: &Error) -> ErrorData {
    let message = format!("{}. {}", error.message(), error.hint());
    ErrorData::new(code, message, Some(error.envelope()))
}

/// Whether the request's protocol is `version` or later. Versions are dates, and sort as text.
fn speaks(context: &RequestContext<RoleServer>, version: &ProtocolVersion) -> bool {
    (context.protocol_version()).is_none_or(|spoken| spoken.as_str() >= version.as_str())
}
