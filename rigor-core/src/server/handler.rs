//! Answers the requests for tools and resources, on any transport.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CustomRequest, CustomResult, ErrorCode,
    Implementation, ListResourceTemplatesResult, ListResourcesResult, ListToolsResult,
    PaginatedRequestParams, ProtocolVersion, ReadResourceRequestParams, ReadResourceResponse,
    ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::asking::Questions;
use super::{Confirm, Options, call, resources};
use crate::catalog::{Catalog, Entry, describe};
use crate::handler::contain;
use crate::verbs::Page;
use crate::{App, Error, Result};

const HUMAN_GATE: &str = "This shows the user its plan, and changes nothing unless they agree. \
                          `confirm` is ignored.";

#[derive(Clone)]
pub(super) struct Server(Arc<Shared>);

pub(super) struct Shared {
    pub(super) app: App,
    pub(super) options: Options,
    pub(super) questions: Questions,
    /// A permit for each call that runs, or waits for a thread.
    pub(super) places: Arc<Semaphore>,
    /// Fires when the server takes no more requests, and so no more answers.
    pub(super) closing: CancellationToken,
    /// Fires when it stops waiting for the calls under way.
    pub(super) abandoning: CancellationToken,
    /// Made after the handshake, which needs none of it.
    catalog: OnceLock<Result<Catalog>>,
    pages: OnceLock<Result<Vec<Page>>>,
}

impl Server {
    pub(super) fn new(app: App, options: Options, max_pending_calls: usize) -> Self {
        Self(Arc::new(Shared {
            app,
            questions: Questions::new(options.confirm_timeout),
            options,
            places: Arc::new(Semaphore::new(max_pending_calls)),
            closing: CancellationToken::new(),
            abandoning: CancellationToken::new(),
            catalog: OnceLock::new(),
            pages: OnceLock::new(),
        }))
    }

    pub(super) fn catalog(&self) -> Result<&Catalog> {
        let make = || Catalog::new(&self.app, self.options.overrides.clone());
        self.catalog.get_or_init(make).as_ref().map_err(Error::clone)
    }

    pub(super) fn pages(&self) -> Result<&[Page], ErrorData> {
        let pages = self.pages.get_or_init(|| contain(|| Page::all(&self.app)));
        pages.as_deref().map_err(|error| protocol_error(ErrorCode::INTERNAL_ERROR, error))
    }
}

impl Deref for Server {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let command = &self.app.tree.command;
        let version = command.get_version().unwrap_or("0.0.0");
        let capabilities = ServerCapabilities::builder().enable_resources().enable_tools();
        let mut info = ServerConfig::new(capabilities.build())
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
        let tools = contain(|| {
            let entries = (self.catalog()?.entries())
                .filter(|&entry| entry.exclusion().is_none() && self.options.offers(entry));
            Ok(entries.map(|entry| tool(entry, is_structured, self)).collect())
        });
        (tools.map(ListToolsResult::with_all_items))
            .map_err(|error| protocol_error(ErrorCode::INTERNAL_ERROR, &error))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        call::answer(self, request, &context).await
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        resources::list(self).map(ListResourcesResult::with_all_items)
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        resources::templates(self).map(ListResourceTemplatesResult::with_all_items)
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        resources::read(self, &request, &context).await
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
            "tools/list" | "resources/list" | "resources/templates/list" | "resources/read" => {
                ErrorData::invalid_params(format!("the `params` of {method} are malformed"), None)
            }
            _ => ErrorData::new(ErrorCode::METHOD_NOT_FOUND, format!("no method {method}"), None),
        })
    }
}

fn tool(entry: Entry<'_>, is_structured: bool, server: &Server) -> Tool {
    let hints = entry.annotations();
    let annotations = ToolAnnotations::new()
        .read_only(hints.read_only)
        .destructive(hints.destructive)
        .idempotent(hints.idempotent)
        .open_world(hints.open_world);
    let description = match server.options.confirm {
        Confirm::Agent => entry.description(),
        Confirm::Human => entry.description().replace(describe::GATE, HUMAN_GATE),
    };
    let mut tool = Tool::new(entry.name().to_owned(), description, entry.input_schema())
        .with_annotations(annotations);
    if is_structured {
        let schema = match server.app.outlines_results {
            true => entry.output_outline(),
            false => entry.output_schema(),
        };
        tool.output_schema = schema.map(Arc::new);
    }
    tool
}

pub(super) fn protocol_error(code: ErrorCode, error: &Error) -> ErrorData {
    let message = format!("{}. {}", error.message(), error.hint());
    ErrorData::new(code, message, Some(error.envelope()))
}

/// Whether the request's protocol is `version` or later. Versions are dates, and sort as text.
pub(super) fn speaks(context: &RequestContext<RoleServer>, version: &ProtocolVersion) -> bool {
    (context.protocol_version()).is_none_or(|spoken| spoken.as_str() >= version.as_str())
}
