//! Asks the client's user to agree to a plan: with a request of the server's own before
//! 2026-07-28, and from then on with a result that has the client call again.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rmcp::model::{
    CallToolRequestParams, ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult,
    ElicitationAction, InputRequest, InputRequiredResult, ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use rmcp::{ErrorData, RoleServer};
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::Text;
use crate::gate::Preview;

/// Names the question among a result's requests, and the one field of its form.
const KEY: &str = "confirm";

/// With more questions open than this, the oldest expires.
const MAX_OPEN: usize = 4096;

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

impl Questions {
    pub(super) fn new(lifetime: Duration) -> Self {
        Self { lifetime, open: Mutex::default() }
    }

    /// Sends the question and waits, until it expires, the call is cancelled or the server closes.
    pub(super) async fn ask_now(
        &self,
        tool: &str,
        plan: &Preview,
        context: &RequestContext<RoleServer>,
        closing: &CancellationToken,
    ) -> Answer {
        let request = ServerRequest::ElicitRequest(form(tool, plan));
        let sent = context.peer.send_cancellable_request(request, PeerRequestOptions::no_options());
        let Ok(mut sent) = sent.await else {
            return Answer::Missing;
        };
        tokio::select! {
            reply = &mut sent.rx => return match reply {
                Ok(Ok(ClientResult::ElicitResult(reply))) => answer(&reply, plan.digest()),
                _ => Answer::Missing,
            },
            () = tokio::time::sleep(self.lifetime) => {}
            () = context.ct.cancelled() => {}
            () = closing.cancelled() => {}
        }
        // This takes the form off the user's screen, if the client is still there.
        let _ = sent.cancel(Some("the question is withdrawn".to_owned())).await;
        Answer::Missing
    }

    /// The result that has the client ask, and call again with the answer.
    pub(super) fn ask_later(
        &self,
        call: &CallToolRequestParams,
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
        let request = InputRequest::Elicitation(form(&call.name, plan));
        InputRequiredResult::new(Some([(KEY.to_owned(), request)].into()), Some(ticket))
    }

    /// The answer that a call brings. Its ticket is spent, whatever comes of it.
    pub(super) fn redeem(&self, call: &CallToolRequestParams) -> Result<Answer, ErrorData> {
        let Some(ticket) = &call.request_state else {
            return Ok(Answer::Missing);
        };
        let question = {
            let mut open = self.unexpired();
            let position = open.iter().rposition(|question| question.ticket == *ticket);
            position.and_then(|position| open.remove(position))
        };
        let Some(question) = question.filter(|question| question.call == fingerprint(call)) else {
            let message = "`requestState` has expired, was used before, or belongs to another \
                           call or server; nothing was changed. Call again without it";
            return Err(ErrorData::invalid_params(message, None));
        };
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
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: message.into(),
        requested_schema: serde_json::from_value(schema).expect("one boolean is a valid form"),
    })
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
    Sha256::digest(json!([call.name, arguments]).to_string()).into()
}
