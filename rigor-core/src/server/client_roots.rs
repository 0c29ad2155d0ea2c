//! Asks the client for its roots. No answer is kept beyond its call, so none can be out of date.

#![expect(deprecated, reason = "2026-07-28 deprecates roots, and clients still offer them")]

use std::path::PathBuf;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use rmcp::RoleServer;
use rmcp::model::{
    ClientResult, InputRequest, InputRequiredResult, InputResponses, ListRootsRequest,
    ListRootsResult, ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use rmcp::task_manager::TaskContext;
use serde::Deserialize;
use serde_json::json;

use super::asking::State;
use super::tasks;

/// Names the question among a result's requests.
const KEY: &str = "roots/list";

/// The client answers without its user.
const TIMEOUT: Duration = Duration::from_secs(10);

pub(super) fn are_offered(context: &RequestContext<RoleServer>) -> bool {
    context.client_capabilities().is_some_and(|it| it.roots.is_some())
}

/// Before 2026-07-28. A client that fails to answer has none.
pub(super) async fn ask_now(context: &RequestContext<RoleServer>) -> Vec<PathBuf> {
    let request = ServerRequest::ListRootsRequest(ListRootsRequest::default());
    let options = PeerRequestOptions::with_timeout(TIMEOUT);
    let asked = async {
        context.peer.send_cancellable_request(request, options).await?.await_response().await
    };
    match context.ct.run_until_cancelled(asked).await {
        Some(Ok(ClientResult::ListRootsResult(answer))) => paths(&answer),
        _ => Vec::new(),
    }
}

/// From 2026-07-28 on: the result that has the client call again, with its roots.
pub(super) fn ask_later(state: &State) -> InputRequiredResult {
    let requests = [(KEY.to_owned(), InputRequest::ListRoots(ListRootsRequest::default()))];
    InputRequiredResult::new(Some(requests.into()), Some(json!(state).to_string()))
}

pub(super) async fn ask_in_task(task: &TaskContext) -> Vec<PathBuf> {
    let question = InputRequest::ListRoots(ListRootsRequest::default());
    tasks::ask(task, KEY, question, TIMEOUT).await.as_ref().map(paths).unwrap_or_default()
}

/// The roots that a call brings, after [`ask_later`].
pub(super) fn answered(responses: Option<&InputResponses>) -> Option<Vec<PathBuf>> {
    let answer = responses?.get(KEY)?;
    Some(ListRootsResult::deserialize(answer).as_ref().map(paths).unwrap_or_default())
}

fn paths(answer: &ListRootsResult) -> Vec<PathBuf> {
    answer.roots.iter().filter_map(|root| local_path(&root.uri)).collect()
}

fn local_path(uri: &str) -> Option<PathBuf> {
    let path = uri.strip_prefix("file://")?.trim_start_matches("localhost");
    let path = percent_decode_str(path).decode_utf8().ok()?;
    // A slash stands before the drive.
    let path = if cfg!(windows) { path.strip_prefix('/')? } else { &path };
    Some(PathBuf::from(path)).filter(|path| path.is_absolute())
}
