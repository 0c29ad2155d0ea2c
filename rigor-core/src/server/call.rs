//! One `tools/call`: runs the verb off the protocol loop, and puts a person before a guarded one.

use std::path::PathBuf;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ErrorCode, JsonObject,
    ProtocolVersion,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};

use super::asking::{self, Answer, State};
use super::handler::{Server, protocol_error, speaks};
use super::listener::Listener;
use super::{Confirm, attachments, client_roots, forms, paths};
use crate::catalog::keys::DIGEST_KEY;
use crate::catalog::{Stop, Unavailable};
use crate::context::{Interruption, Surface};
use crate::gate::Preview;
use crate::{Error, Reply, Text};

const OUTSIDE_ROOT: &str = "outside_root";

const HUMAN_HINT: &str = "This server takes consent only from the user, and ignores `confirm`. \
    Call again without a digest from a client that supports elicitation, or have the user run the \
    command in a terminal.";

/// Why a call gave no result. The protocol reports each stage in its own way.
enum Failure {
    UnknownTool(Error),
    BadArguments(Error),
    /// The gate's refusal, and the plan in it.
    Unconfirmed(Error, Box<Preview>),
    /// The client must call again, with its roots.
    NeedsRoots,
    Other(Error),
}

struct Exchange<'a> {
    server: &'a Server,
    context: &'a RequestContext<RoleServer>,
    listener: Option<Listener>,
    /// The client's roots, once it has been asked.
    roots: Option<Vec<PathBuf>>,
}

/// No thread waits for the user. The verb is planned, refused, and after a yes run afresh with the
/// digest of what the user saw.
pub(super) async fn answer(
    server: &Server,
    mut request: CallToolRequestParams,
    context: &RequestContext<RoleServer>,
) -> Result<CallToolResponse, ErrorData> {
    let (mut state, can_ask) = (State::of(&request)?, asking::is_possible(context));
    state.roots = client_roots::answered(request.input_responses.as_ref()).or(state.roots);
    let roots = state.roots.clone();
    let mut exchange = Exchange { server, context, listener: Listener::of(context), roots };
    if can_ask {
        match forms::fill(server, &mut request, &mut state, context).await {
            Ok(None) => {}
            Ok(Some(form)) => return Ok(form.into()),
            Err(error) => return exchange.respond(Err(Failure::Other(error))),
        }
    }
    let mut answer = server.questions.redeem(&request, &state)?;
    if let Answer::Missing = answer {
        let arguments = if can_ask { request.arguments.clone() } else { request.arguments.take() };
        let (refusal, plan) = match exchange.run(&request.name, arguments, None).await {
            Err(Failure::Unconfirmed(refusal, plan)) if can_ask && expects(&request, &plan) => {
                (refusal, plan)
            }
            Err(Failure::NeedsRoots) => return Ok(client_roots::ask_later(&state).into()),
            outcome => return exchange.respond(outcome),
        };
        if speaks(context, &ProtocolVersion::V_2026_07_28) {
            return Ok(server.questions.ask_later(&request, state, &plan).into());
        }
        answer = server.questions.ask_now(&request.name, &plan, context, &server.closing).await;
        if let Answer::Missing = answer {
            return exchange.respond(Err(Failure::Unconfirmed(refusal, plan)));
        }
    }
    let outcome = match answer {
        Answer::Yes(digest) => exchange.run(&request.name, request.arguments, Some(digest)).await,
        _ => Err(Failure::Other(asking::declined("plan"))),
    };
    exchange.respond(outcome)
}

/// Runs a reading verb for `resources/read`. `None` if the client must first give its `roots`.
pub(super) async fn read(
    server: &Server,
    tool: &str,
    arguments: JsonObject,
    roots: Option<Vec<PathBuf>>,
    context: &RequestContext<RoleServer>,
) -> Result<Option<Reply>, Error> {
    use Failure::{BadArguments, NeedsRoots, Other, Unconfirmed, UnknownTool};
    let mut exchange = Exchange { server, context, listener: Listener::of(context), roots };
    match exchange.run(tool, Some(arguments), None).await {
        Ok(reply) => Ok(Some(reply)),
        Err(NeedsRoots) => Ok(None),
        Err(UnknownTool(it) | BadArguments(it) | Unconfirmed(it, _) | Other(it)) => Err(it),
    }
}

/// False if the call names the digest of another plan.
fn expects(request: &CallToolRequestParams, plan: &Preview) -> bool {
    let digest = request.arguments.as_ref().and_then(|it| it.get(DIGEST_KEY)?.as_str());
    digest.is_none_or(|digest| digest.is_empty() || digest == plan.digest())
}

impl Exchange<'_> {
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
            if speaks(self.context, &ProtocolVersion::V_2026_07_28) {
                return Err(Failure::NeedsRoots);
            }
            self.roots = Some(client_roots::ask_now(self.context).await);
        }
        self.attempt(tool, arguments, agreed).await
    }

    async fn attempt(
        &mut self,
        tool: &str,
        arguments: Option<JsonObject>,
        agreed: Option<String>,
    ) -> Result<Reply, Failure> {
        let Self { server, context, listener, roots } = self;
        let root =
            server.options.confinement.with_client_roots(roots.as_deref().unwrap_or_default());
        let place = (server.places.clone().try_acquire_owned())
            .map_err(|_| Failure::Other(Interruption::Busy.into()))?;
        let surface = Surface {
            cancellation: context.ct.clone(),
            progress: listener.as_ref().map(Listener::progress).unwrap_or_default(),
            root: root.map_err(|error| Failure::Other(error.into()))?,
            terminal: None,
        };
        // The runtime's limit on blocking threads is the cap on calls; the rest queue for one.
        let server_is_gone = server.abandoning.cancelled();
        let (server, tool) = (server.clone(), tool.to_owned());
        let running = tokio::task::spawn_blocking(move || {
            let _place = place;
            run_verb(&server, &tool, arguments.unwrap_or_default(), agreed, surface)
        });
        let outcome = async {
            tokio::select! {
                joined = running => {
                    return joined.map_err(|error| Failure::Other(Error::internal(error)))?;
                }
                () = context.ct.cancelled() => {}
                () = server_is_gone => context.ct.cancel(),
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
            Err(Failure::Unconfirmed(error, _) | Failure::Other(error)) => error,
            Err(Failure::NeedsRoots) => Error::internal("an agreed plan lacks the client's roots"),
        };
        let mut text = Text::default();
        text.json(&error.envelope());
        Ok(CallToolResult::error(vec![ContentBlock::text(text)]).into())
    }
}

/// Runs on a verb's thread, since a custom parser may block as well.
fn run_verb(
    server: &Server,
    tool: &str,
    arguments: JsonObject,
    agreed: Option<String>,
    surface: Surface,
) -> Result<Reply, Failure> {
    let catalog = server.catalog().map_err(Failure::Other)?;
    let entry =
        catalog.tool(tool, |it| server.options.offers(it)).map_err(|error| match error {
            Unavailable::Unknown { .. } => Failure::UnknownTool(error.into()),
            Unavailable::TerminalOnly { .. } => Failure::Other(error.into()),
        })?;
    let outcome = entry.call(&server.app, arguments, surface, |call, root| {
        if agreed.is_some() {
            call.consent.given = true;
            call.consent.digest.clone_from(&agreed);
        } else if server.options.confirm == Confirm::Human {
            call.consent.given = false;
        }
        if server.options.confinement.can_grow() {
            *root = paths::with_chosen(entry, &call.matches, root.clone());
        }
        paths::confine(entry, &call.matches, server.app.base_key, root)
    });
    outcome.map_err(|stop| match stop {
        Stop::BadArguments(error) => Failure::BadArguments(error),
        Stop::Other(error) => match Preview::in_error(&error) {
            Some(plan) if entry.is_guarded() => Failure::Unconfirmed(error, plan.into()),
            _ => Failure::Other(error),
        },
    })
}
