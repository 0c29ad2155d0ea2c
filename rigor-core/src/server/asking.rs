//! Asks the client's user to agree to a plan: with a request of the server's own before
//! 2026-07-28, and from then on with a result that has the client call again.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use hmac_sha256::Hash as Sha256;
use rmcp::model::{
    CallToolRequestParams, ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult,
    ElicitationAction, ElicitationSchema, InputRequest, InputRequiredResult, JsonObject,
    ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use rmcp::task_manager::TaskContext;
use rmcp::{ErrorData, RoleServer};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::{client_roots, tasks};
use crate::gate::{Preview, Refusal};
use crate::{Error, Text};

/// Names the question among a result's requests, and the one field of its form.
const KEY: &str = "confirm";

/// With more questions open than this, the oldest expires.
const MAX_OPEN: usize = 4096;

const DECLINED_HINT: &str = "The user did not agree. Do not call again unless they ask you to.";

/// What a client carries from one call to the next, as `requestState`. It needs no signature: the
/// forms hold only what the call's own arguments could, the roots are the client's to name, and the
/// ticket is random.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct State {
    /// The answers so far, by the name of their form.
    pub(super) forms: BTreeMap<String, JsonObject>,
    /// The client's roots, once it has been asked.
    pub(super) roots: Option<Vec<std::path::PathBuf>>,
    ticket: Option<String>,
}

pub(super) enum Answer {
    /// To the plan with this digest.
    Yes(String),
    No,
    Missing,
}

/// The questions that await a second call. A client holds only a random ticket, so it can neither
/// forge a question nor alter one.
pub(super) struct Questions {
    lifetime: Duration,
    /// The oldest comes first.
    open: Mutex<VecDeque<Question>>,
}

struct Question {
    ticket: String,
    call: Fingerprint,
    digest: String,
    asked: Instant,
}

type Fingerprint = [u8; 32];

/// A capability that names no mode means forms.
pub(super) fn is_possible(context: &RequestContext<RoleServer>) -> bool {
    let capability = context.client_capabilities().and_then(|it| it.elicitation);
    capability.is_some_and(|modes| modes.form.is_some() || modes.url.is_none())
}

pub(super) fn request(message: String, requested_schema: ElicitationSchema) -> ElicitRequest {
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message,
        requested_schema,
    })
}

pub(super) fn declined(what: &'static str) -> Error {
    Error::from(Refusal::Declined(what)).with_hint(DECLINED_HINT)
}

impl State {
    pub(super) fn of(call: &CallToolRequestParams) -> Result<Self, ErrorData> {
        let state = call.request_state.as_deref().map(serde_json::from_str).transpose();
        let state: Self = state.map_err(|_| stale_state())?.unwrap_or_default();
        let roots = client_roots::answered(call.input_responses.as_ref()).or(state.roots);
        Ok(Self { roots, ..state })
    }

    /// The result that has the client ask, and call again with the answer under `name`.
    pub(super) fn asking(&self, name: &str, question: ElicitRequest) -> InputRequiredResult {
        let requests = [(name.to_owned(), InputRequest::Elicitation(question))];
        InputRequiredResult::new(Some(requests.into()), Some(json!(self).to_string()))
    }
}

impl Questions {
    pub(super) fn new(lifetime: Duration) -> Self {
        Self { lifetime, open: Mutex::default() }
    }

    pub(super) async fn ask_now(
        &self,
        tool: &str,
        plan: &Preview,
        context: &RequestContext<RoleServer>,
        closing: &CancellationToken,
    ) -> Answer {
        let reply = self.send(form(tool, plan), context, closing).await;
        reply.map_or(Answer::Missing, |reply| answer(&reply, plan.digest()))
    }

    pub(super) async fn ask_in_task(
        &self,
        tool: &str,
        plan: &Preview,
        task: &TaskContext,
    ) -> Answer {
        let question = InputRequest::Elicitation(form(tool, plan));
        let reply = tasks::ask(task, KEY, question, self.lifetime).await;
        reply.map_or(Answer::Missing, |reply| answer(&reply, plan.digest()))
    }

    /// Sends the question and waits, until it expires, the call is cancelled or the server closes.
    pub(super) async fn send(
        &self,
        question: ElicitRequest,
        context: &RequestContext<RoleServer>,
        closing: &CancellationToken,
    ) -> Option<ElicitResult> {
        let request = ServerRequest::ElicitRequest(question);
        let sent = context.peer.send_cancellable_request(request, PeerRequestOptions::no_options());
        let mut sent = sent.await.ok()?;
        tokio::select! {
            reply = &mut sent.rx => return match reply {
                Ok(Ok(ClientResult::ElicitResult(reply))) => Some(reply),
                _ => None,
            },
            () = tokio::time::sleep(self.lifetime) => {}
            () = context.ct.cancelled() => {}
            () = closing.cancelled() => {}
        }
        // This takes the form off the user's screen, if the client is still there.
        let _ = sent.cancel(Some("the question is withdrawn".to_owned())).await;
        None
    }

    /// Opens a question that a second call must answer.
    pub(super) fn ask_later(
        &self,
        call: &CallToolRequestParams,
        state: State,
        plan: &Preview,
    ) -> InputRequiredResult {
        let ticket = Uuid::new_v4().to_string();
        let (fingerprint, digest) = (fingerprint(call), plan.digest().to_owned());
        let mut open = self.unexpired();
        if open.len() == MAX_OPEN {
            open.pop_front();
        }
        let asked = Instant::now();
        open.push_back(Question { ticket: ticket.clone(), call: fingerprint, digest, asked });
        drop(open);
        State { ticket: Some(ticket), ..state }.asking(KEY, form(&call.name, plan))
    }

    /// The answer that a call brings. Its ticket is spent, whatever comes of it.
    pub(super) fn redeem(
        &self,
        call: &CallToolRequestParams,
        state: &State,
    ) -> Result<Answer, ErrorData> {
        let Some(ticket) = &state.ticket else {
            return Ok(Answer::Missing);
        };
        let question = {
            let mut open = self.unexpired();
            let position = open.iter().rposition(|question| question.ticket == *ticket);
            position.and_then(|position| open.remove(position))
        };
        let question = question.filter(|question| question.call == fingerprint(call));
        let question = question.ok_or_else(stale_state)?;
        let reply = call.input_responses.as_ref().and_then(|replies| replies.get(KEY));
        let reply = reply.and_then(|reply| ElicitResult::deserialize(reply).ok());
        Ok(reply.map_or(Answer::Missing, |reply| answer(&reply, &question.digest)))
    }

    fn unexpired(&self) -> MutexGuard<'_, VecDeque<Question>> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        while open.pop_front_if(|question| question.asked.elapsed() >= self.lifetime).is_some() {}
        open
    }
}

/// The form has a field, so that a client which accepts forms unread agrees to nothing.
fn form(tool: &str, plan: &Preview) -> ElicitRequest {
    let mut message = Text::default();
    writeln!(message, "Allow {tool} to apply this plan?\n");
    plan.render(&mut message);
    let field = json!({ "type": "boolean", "title": "Apply this plan" });
    let schema = json!({ "type": "object", "properties": { KEY: field }, "required": [KEY] });
    request(message.into(), serde_json::from_value(schema).expect("one boolean is a valid form"))
}

fn stale_state() -> ErrorData {
    let message = "`requestState` has expired, was used before, or belongs to another call or \
                   server; nothing was changed. Call again without it";
    ErrorData::invalid_params(message, None)
}

fn answer(reply: &ElicitResult, digest: &str) -> Answer {
    let is_ticked = reply.content.as_ref().is_some_and(|form| form[KEY] == true);
    match reply.action {
        ElicitationAction::Accept if is_ticked => Answer::Yes(digest.to_owned()),
        _ => Answer::No,
    }
}

fn fingerprint(call: &CallToolRequestParams) -> Fingerprint {
    let mut arguments = Value::Object(call.arguments.clone().unwrap_or_default());
    arguments.sort_all_objects();
    Sha256::hash(json!([call.name, arguments]).to_string().as_bytes())
}
