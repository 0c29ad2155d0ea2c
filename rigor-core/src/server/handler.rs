//! Answers the requests for tools, resources, prompts and tasks, on any transport.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CancelTaskParams, CompleteRequestParams,
    CompleteResult, CustomRequest, CustomResult, ErrorCode, GetPromptRequestParams,
    GetPromptResponse, GetTaskParams, GetTaskResult, Implementation, JsonObject, ListPromptsResult,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    PromptsCapability, ProtocolVersion, ReadResourceRequestParams, ReadResourceResponse,
    ServerCapabilities, ServerConfig, Tool, ToolAnnotations, UpdateTaskParams,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::asking::Questions;
use super::logging::SessionLevel;
use super::search::Search;
use super::tasks::Tasks;
use super::{Confirm, Options, call, completion, prompts, resources};
use crate::catalog::{Catalog, Entry, describe};
use crate::declaration::{Action, Task};
use crate::handler::contain;
use crate::verbs::Page;
use crate::{App, Error, Result};

const HUMAN_GATE: &str = "This shows the user its plan, and changes nothing unless they agree. \
                          `confirm` is ignored.";

#[derive(Clone)]
pub(super) struct Server {
    shared: Arc<Shared>,
    pub(super) log_level: Arc<SessionLevel>,
}

pub(super) struct Shared {
    pub(super) app: App,
    pub(super) options: Options,
    pub(super) questions: Questions,
    pub(super) tasks: Tasks,
    pub(super) has_tasks: bool,
    /// A permit for each call that runs, or waits for a thread.
    pub(super) places: Arc<Semaphore>,
    /// Fires when the server takes no more requests, and so no more answers.
    pub(super) closing: CancellationToken,
    /// Fires when it stops waiting for the calls under way.
    pub(super) abandoning: CancellationToken,
    /// Made after the handshake, which needs none of it.
    catalog: OnceLock<Result<Catalog>>,
    pages: OnceLock<Result<Vec<Page>>>,
    search: OnceLock<Result<Option<Search>, ErrorData>>,
}

impl Server {
    pub(super) fn new(app: App, options: Options, max_pending_calls: usize) -> Self {
        let shared = Shared {
            has_tasks: declares(&app, |action| action.task != Task::Never),
            tasks: Tasks::default(),
            app,
            questions: Questions::new(options.confirm_timeout),
            options,
            places: Arc::new(Semaphore::new(max_pending_calls)),
            closing: CancellationToken::new(),
            abandoning: CancellationToken::new(),
            catalog: OnceLock::new(),
            pages: OnceLock::new(),
            search: OnceLock::new(),
        };
        Self { shared: Arc::new(shared), log_level: Arc::default() }
    }

    /// The same server, for another client.
    #[cfg(feature = "http")]
    pub(super) fn new_session(&self) -> Self {
        Self { shared: self.shared.clone(), log_level: Arc::default() }
    }

    pub(super) fn catalog(&self) -> Result<&Catalog> {
        let make = || contain(|| Catalog::new(&self.app, self.options.overrides.clone()));
        self.catalog.get_or_init(make).as_ref().map_err(Error::clone)
    }

    pub(super) fn is_offered(&self, entry: Entry<'_>) -> bool {
        entry.exclusion().is_none() && self.options.offers(entry)
    }

    /// The tools that this server offers.
    pub(super) fn tools(&self) -> Result<impl Iterator<Item = Entry<'_>>, ErrorData> {
        Ok(self.catalog().map_err(internal)?.entries().filter(|&entry| self.is_offered(entry)))
    }

    pub(super) fn tool(&self, name: &str) -> Result<Option<Entry<'_>>, ErrorData> {
        Ok(self.catalog().map_err(internal)?.find(name).filter(|&entry| self.is_offered(entry)))
    }

    /// The tool as it is listed, but for its output schema.
    pub(super) fn describe(&self, entry: Entry<'_>) -> Tool {
        let hints = entry.annotations();
        let annotations = ToolAnnotations::new()
            .read_only(hints.read_only)
            .destructive(hints.destructive)
            .idempotent(hints.idempotent)
            .open_world(hints.open_world);
        let description = match self.options.confirm {
            Confirm::Agent => entry.description(),
            Confirm::Human => entry.description().replace(describe::GATE, HUMAN_GATE),
        };
        Tool::new(entry.name().to_owned(), description, entry.input_schema())
            .with_annotations(annotations)
    }

    /// None if every tool is listed.
    pub(super) fn search(&self) -> Result<Option<&Search>, ErrorData> {
        let search = self.search.get_or_init(|| Search::of(self));
        search.as_ref().map(Option::as_ref).map_err(ErrorData::clone)
    }

    pub(super) fn pages(&self) -> Result<&[Page], ErrorData> {
        let pages = self.pages.get_or_init(|| contain(|| Page::all(&self.app)));
        pages.as_deref().map_err(|error| protocol_error(ErrorCode::INTERNAL_ERROR, error))
    }
}

impl Deref for Server {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.shared
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let command = &self.app.tree.command;
        let version = command.get_version().unwrap_or("0.0.0");
        let capabilities = ServerCapabilities::builder().enable_resources().enable_tools();
        let mut capabilities =
            if self.has_tasks { capabilities.enable_tasks() } else { capabilities }.build();
        capabilities.logging = Some(JsonObject::new());
        capabilities.completions = Some(JsonObject::new());
        capabilities.prompts =
            declares(&self.app, |action| action.prompt).then(PromptsCapability::default);
        let mut info = ServerConfig::new(capabilities)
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
        if let Some(search) = self.search()? {
            return search.tools(self).map(ListToolsResult::with_all_items);
        }
        let is_structured = speaks(&context, &ProtocolVersion::V_2025_06_18);
        let tools = self.tools()?.map(|entry| {
            let mut tool = self.describe(entry);
            if is_structured {
                let schema = match self.app.outlines_results {
                    true => entry.output_outline(),
                    false => entry.output_schema(),
                };
                tool.output_schema = schema.map(Arc::new);
            }
            tool
        });
        contain(|| Ok(ListToolsResult::with_all_items(tools.collect()))).map_err(internal)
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

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        prompts::list(self).map(ListPromptsResult::with_all_items)
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        prompts::get(self, request, &context).await
    }

    async fn complete(
        &self,
        request: CompleteRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CompleteResult, ErrorData> {
        completion::complete(self, request).await
    }

    #[expect(deprecated, reason = "2026-07-28 deprecates logging, and clients still ask for it")]
    async fn set_level(
        &self,
        request: rmcp::model::SetLevelRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.log_level.set(request.level);
        Ok(())
    }

    async fn get_task(
        &self,
        GetTaskParams { task_id, .. }: GetTaskParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetTaskResult, ErrorData> {
        self.tasks.manager_of(&task_id)?.get_task(&task_id).map(GetTaskResult::new)
    }

    async fn update_task(
        &self,
        UpdateTaskParams { task_id, input_responses, .. }: UpdateTaskParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.tasks.manager_of(&task_id)?.update_task(&task_id, input_responses)
    }

    async fn cancel_task(
        &self,
        CancelTaskParams { task_id, .. }: CancelTaskParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.tasks.manager_of(&task_id)?.cancel_task(&task_id)
    }

    /// rmcp also sends a known method here if its `params` are malformed.
    async fn on_custom_request(
        &self,
        request: CustomRequest,
        context: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        let method = request.method;
        Err(match method.as_str() {
            "tools/call" => {
                let message = "tools/call needs a string `name`, and an object for any `arguments`";
                ErrorData::invalid_params(message, None)
            }
            "tools/list"
            | "resources/list"
            | "resources/templates/list"
            | "resources/read"
            | "prompts/list"
            | "prompts/get"
            | "completion/complete"
            | "tasks/get"
            | "tasks/update"
            | "tasks/cancel" => {
                ErrorData::invalid_params(format!("the `params` of {method} are malformed"), None)
            }
            "logging/setLevel" if !speaks(&context, &ProtocolVersion::V_2026_07_28) => {
                ErrorData::invalid_params(
                    "logging/setLevel needs a `level`, such as \"info\"",
                    None,
                )
            }
            _ => ErrorData::new(ErrorCode::METHOD_NOT_FOUND, format!("no method {method}"), None),
        })
    }
}

/// Needs no catalog, which is not made before the handshake.
fn declares(app: &App, test: fn(&Action) -> bool) -> bool {
    app.trees().iter().any(|tree| tree.root.has_action(test))
}

fn internal(error: Error) -> ErrorData {
    protocol_error(ErrorCode::INTERNAL_ERROR, &error)
}

pub(super) fn protocol_error(code: ErrorCode, error: &Error) -> ErrorData {
    let message = format!("{}. {}", error.message(), error.hint());
    ErrorData::new(code, message, Some(error.envelope()))
}

/// Whether the request's protocol is `version` or later. Versions are dates, and sort as text.
pub(super) fn speaks(context: &RequestContext<RoleServer>, version: &ProtocolVersion) -> bool {
    (context.protocol_version()).is_none_or(|spoken| spoken.as_str() >= version.as_str())
}
