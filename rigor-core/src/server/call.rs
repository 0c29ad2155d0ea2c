//! One `tools/call`: what the client is asked on the way to the verb, and what it gets back.

use std::path::PathBuf;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ErrorCode, JsonObject,
    ProtocolVersion,
};
use rmcp::service::RequestContext;
use rmcp::task_manager::TaskContext;
use rmcp::{ErrorData, RoleServer};

use super::asking::{self, Answer, State};
use super::handler::{Server, protocol_error, speaks};
use super::listener::Listener;
use super::worker::{self, Failure, Job};
use super::{Confirm, attachments, client_roots, forms, tasks};
use crate::catalog::keys::DIGEST_KEY;
use crate::context::{Interruption, Surface};
use crate::gate::Preview;
use crate::messages::Messages;
use crate::{Error, Exit, Reply, Text};

const OUTSIDE_ROOT: &str = "outside_root";

const HUMAN_HINT: &str = "This server takes consent only from the user, and ignores `confirm`. \
    Call again without a digest from a client that supports elicitation, or have the user run the \
    command in a terminal.";

/// The dealings with a client over one request, or over the task that it began.
pub(super) struct Exchange<'a> {
    server: &'a Server,
    context: &'a RequestContext<RoleServer>,
    task: Option<TaskContext>,
    listener: Option<Listener>,
    /// The client's roots, once it has been asked.
    roots: Option<Vec<PathBuf>>,
    messages: Messages,
    wants_text: bool,
}

pub(super) async fn answer(
    server: &Server,
    mut request: CallToolRequestParams,
    context: &RequestContext<RoleServer>,
) -> Result<CallToolResponse, ErrorData> {
    let (mut state, can_ask) = (State::of(&request)?, asking::is_possible(context));
    let mut exchange = Exchange::new(server, context, state.roots.clone());
    match server.search()?.map_or(Ok(None), |search| search.intercept(server, &mut request)) {
        Ok(None) => {}
        Ok(Some(found)) => return Ok(found.into()),
        Err(error) => return exchange.respond(Err(Failure::BadArguments(error))),
    }
    let is_task = tasks::is_wanted(server, &request.name, context)?;
    let asks_in_task = can_ask && is_task && forms::are_several(server, &request);
    if can_ask && !asks_in_task {
        match forms::fill(server, &mut request, &mut state, context).await {
            Ok(None) => {}
            Ok(Some(form)) => return Ok(form.into()),
            Err(error) => return exchange.respond(Err(Failure::Other(error))),
        }
    }
    if !is_task {
        return exchange.confirm_and_run(request, state, can_ask).await;
    }

    // The task outlives the request, and is cancelled in another way.
    let (own_server, mut own_context) = (server.clone(), context.clone());
    own_context.ct = server.abandoning.child_token();
    let started = server.tasks.start(own_context.ct.clone(), |task| async move {
        let mut exchange = Exchange::new(&own_server, &own_context, state.roots.clone());
        exchange.listener = Some(Listener::of_task(task.clone()));
        exchange.task = Some(task.clone());
        if asks_in_task
            && let Err(error) = forms::fill_in_task(&own_server, &mut request, &task).await
        {
            return exchange.respond(Err(Failure::Other(error)));
        }
        exchange.confirm_and_run(request, state, can_ask).await
    });
    match started {
        Ok(task) => Ok(CallToolResponse::Task(task)),
        Err(error) => exchange.respond(Err(Failure::Other(error))),
    }
}

/// The block that follows a result, so that no agent takes a part for the whole.
pub(super) fn warnings(warnings: &[String]) -> Option<ContentBlock> {
    let lines: String = warnings.iter().map(|warning| format!("warning: {warning}\n")).collect();
    (!lines.is_empty()).then(|| ContentBlock::text(lines))
}

/// False if the call names the digest of another plan.
fn expects(request: &CallToolRequestParams, plan: &Preview) -> bool {
    let digest = request.arguments.as_ref().and_then(|it| it.get(DIGEST_KEY)?.as_str());
    digest.is_none_or(|digest| digest.is_empty() || digest == plan.digest())
}

impl<'a> Exchange<'a> {
    pub(super) fn new(
        server: &'a Server,
        context: &'a RequestContext<RoleServer>,
        roots: Option<Vec<PathBuf>>,
    ) -> Self {
        let listener = Listener::of(context, server.log_level.of(context));
        let messages = Messages::new(listener.as_ref().and_then(Listener::log));
        Self { server, context, task: None, listener, roots, messages, wants_text: false }
    }

    /// Has the reply be the report's text for people.
    pub(super) fn for_text(self) -> Self {
        Self { wants_text: true, ..self }
    }

    /// Runs a reading verb for a resource or a prompt. `None` if the client must first give its roots.
    pub(super) async fn read(
        mut self,
        tool: &str,
        arguments: JsonObject,
    ) -> Result<Option<Reply>, Error> {
        match self.run(tool, Some(arguments), None).await {
            Ok(reply) => Ok(Some(reply)),
            Err(failure) => failure.error().map_or(Ok(None), |error| Err(error.clone())),
        }
    }

    /// No thread waits for the user. The verb is planned, refused, and after a yes run afresh with
    /// the digest of what the user saw.
    async fn confirm_and_run(
        &mut self,
        mut request: CallToolRequestParams,
        state: State,
        can_ask: bool,
    ) -> Result<CallToolResponse, ErrorData> {
        let (server, context) = (self.server, self.context);
        let mut answer = server.questions.redeem(&request, &state)?;
        if let Answer::Missing = answer {
            let arguments =
                if can_ask { request.arguments.clone() } else { request.arguments.take() };
            let (refusal, plan) = match self.run(&request.name, arguments, None).await {
                Err(Failure::Unconfirmed(refusal, plan)) if can_ask && expects(&request, &plan) => {
                    (refusal, plan)
                }
                Err(Failure::NeedsRoots) => return Ok(client_roots::ask_later(&state).into()),
                outcome => return self.respond(outcome),
            };
            answer = match &self.task {
                Some(task) => server.questions.ask_in_task(&request.name, &plan, task).await,
                None if speaks(context, &ProtocolVersion::V_2026_07_28) => {
                    return Ok(server.questions.ask_later(&request, state, &plan).into());
                }
                None => {
                    server.questions.ask_now(&request.name, &plan, context, &server.closing).await
                }
            };
            if let Answer::Missing = answer {
                return self.respond(Err(Failure::Unconfirmed(refusal, plan)));
            }
        }
        let outcome = match answer {
            Answer::Yes(digest) => self.run(&request.name, request.arguments, Some(digest)).await,
            _ => Err(Failure::Other(asking::declined("plan"))),
        };
        self.respond(outcome)
    }

    /// `agreed` is the digest of the plan that the user has agreed to.
    ///
    /// Most calls stay in the project, so the client is asked for its roots only when one does not.
    async fn run(
        &mut self,
        tool: &str,
        arguments: Option<JsonObject>,
        agreed: Option<String>,
    ) -> Result<Reply, Failure> {
        let confinement = &self.server.options.confinement;
        if self.roots.is_none() && confinement.can_grow() && client_roots::are_offered(self.context)
        {
            if !confinement.lacks_project() {
                match self.attempt(tool, arguments.clone(), agreed.clone()).await {
                    Err(Failure::Other(error)) if error.code() == OUTSIDE_ROOT => {}
                    outcome => return outcome,
                }
            }
            self.roots = Some(match &self.task {
                Some(task) => client_roots::ask_in_task(task).await,
                None if speaks(self.context, &ProtocolVersion::V_2026_07_28) => {
                    return Err(Failure::NeedsRoots);
                }
                None => client_roots::ask_now(self.context).await,
            });
        }
        self.attempt(tool, arguments, agreed).await
    }

    async fn attempt(
        &mut self,
        tool: &str,
        arguments: Option<JsonObject>,
        agreed: Option<String>,
    ) -> Result<Reply, Failure> {
        let Self { server, context, task, listener, roots, messages, wants_text } = self;
        let root =
            server.options.confinement.with_client_roots(roots.as_deref().unwrap_or_default());
        let surface = Surface {
            cancellation: context.ct.clone(),
            progress: listener.as_ref().map(Listener::progress).unwrap_or_default(),
            root: root.map_err(|error| Failure::Other(error.into()))?,
            messages: messages.clone(),
            wants_text: *wants_text,
            ..Surface::default()
        };
        let job = Job {
            tool: tool.to_owned(),
            arguments: arguments.unwrap_or_default(),
            agreed,
            surface,
        };
        let outcome = async {
            tokio::select! {
                biased;
                outcome = worker::run(server, job) => return outcome,
                // A task waits for its verb, to say whether that has finished after all.
                () = context.ct.cancelled(), if task.is_none() => {}
                () = server.abandoning.cancelled() => context.ct.cancel(),
            }
            Err(Failure::Other(Interruption::Cancelled.into()))
        };
        match listener {
            Some(listener) => listener.during(&context.peer, outcome).await,
            None => outcome.await,
        }
    }

    fn respond(&self, outcome: Result<Reply, Failure>) -> Result<CallToolResponse, ErrorData> {
        let error = match outcome {
            Ok(reply) => {
                let mut result = CallToolResult::success(vec![ContentBlock::text(reply.text)]);
                result.content.extend(warnings(&reply.warnings));
                if !reply.stderr.is_empty() {
                    let stderr = format!("Standard error:\n{}", reply.stderr);
                    result.content.push(ContentBlock::text(stderr));
                }
                let takes_audio = speaks(self.context, &ProtocolVersion::V_2025_03_26);
                let attached = reply.attachments.into_iter();
                result.content.extend(attached.map(|it| attachments::block(it, takes_audio)));
                if speaks(self.context, &ProtocolVersion::V_2025_06_18) {
                    result.structured_content = reply.structured;
                }
                return Ok(result.into());
            }
            Err(Failure::BadArguments(error))
                if speaks(self.context, &ProtocolVersion::V_2025_11_25) =>
            {
                error
            }
            Err(Failure::UnknownTool(error) | Failure::BadArguments(error)) => {
                return Err(protocol_error(ErrorCode::INVALID_PARAMS, &error));
            }
            Err(Failure::Unconfirmed(error, _))
                if self.server.options.confirm == Confirm::Human =>
            {
                error.with_hint(HUMAN_HINT)
            }
            Err(Failure::Other(error)) if self.task.is_some() && error.exit() == Exit::INTERNAL => {
                return Err(protocol_error(ErrorCode::INTERNAL_ERROR, &error));
            }
            Err(Failure::Unconfirmed(error, _) | Failure::Other(error)) => error,
            Err(Failure::NeedsRoots) => Error::internal("an agreed plan lacks the client's roots"),
        };
        let mut text = Text::default();
        text.envelope(&error);
        let blocks =
            [ContentBlock::text(text)].into_iter().chain(warnings(&self.messages.warnings()));
        Ok(CallToolResult::error(blocks.collect()).into())
    }
}
