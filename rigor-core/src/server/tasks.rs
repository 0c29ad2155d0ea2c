//! Tasks: a long call is answered at once with an id, which the client polls for the result.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rmcp::model::{
    CallToolResponse, ClientCapabilities, CreateTaskResult, InputRequest, ProtocolVersion,
};
use rmcp::service::RequestContext;
use rmcp::task_manager::{TaskContext, TaskExit, TaskManager, TaskOptions};
use rmcp::{ErrorData, RoleServer};
use serde::de::DeserializeOwned;
use tokio_util::sync::CancellationToken;

use super::handler::{Server, speaks};
use crate::Result;
use crate::context::Interruption;
use crate::declaration::Task;

/// With this many, the oldest that has ended makes room.
const MAX_TASKS: usize = 1024;

/// How long a task may run, and how long its result is then kept.
const LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

/// By id, the oldest first. A manager forgets no task before its time, so each has its own.
#[derive(Default)]
pub(super) struct Tasks(Mutex<VecDeque<(String, TaskManager)>>);

/// Whether a call of `tool` is to be a task.
pub(super) fn is_wanted(
    server: &Server,
    tool: &str,
    context: &RequestContext<RoleServer>,
) -> Result<bool, ErrorData> {
    let is_taken = || {
        speaks(context, &ProtocolVersion::V_2026_07_28)
            && context.client_capabilities().is_some_and(|it| it.supports_tasks())
    };
    let entry = if server.has_tasks { server.tool(tool)? } else { None };
    match entry.map_or(Task::Never, |entry| entry.action().task) {
        Task::Never => Ok(false),
        Task::Required if !is_taken() => Err(ErrorData::missing_required_client_capability(
            ClientCapabilities::builder().enable_tasks().build(),
        )),
        Task::Optional | Task::Required => Ok(is_taken()),
    }
}

/// Puts a question among the task's `inputRequests`. None if no answer that fits comes in time.
pub(super) async fn ask<T: DeserializeOwned>(
    task: &TaskContext,
    name: &str,
    question: InputRequest,
    patience: Duration,
) -> Option<T> {
    tokio::select! {
        answer = task.request_input(name, question) => serde_json::from_value(answer.ok()?).ok(),
        () = task.cancelled() => None,
        () = tokio::time::sleep(patience) => None,
    }
}

impl Tasks {
    /// `cancellation` fires if the task is cancelled, or outlives its time.
    pub(super) fn start<Work>(
        &self,
        cancellation: CancellationToken,
        work: impl FnOnce(TaskContext) -> Work,
    ) -> Result<CreateTaskResult>
    where
        Work: Future<Output = Result<CallToolResponse, ErrorData>> + Send + 'static,
    {
        let mut tasks = self.all();
        if tasks.len() == MAX_TASKS {
            let ended = tasks.iter().position(|(_, manager)| manager.running_task_count() == 0);
            tasks.remove(ended.ok_or(Interruption::Busy)?);
        }
        let manager = TaskManager::new();
        let options = TaskOptions::new().with_ttl_ms(LIFETIME.as_millis() as u64);
        let task =
            manager.spawn(options, |task| Box::pin(settle(work(task.clone()), task, cancellation)));
        tasks.push_back((task.task_id.clone(), manager));
        Ok(CreateTaskResult::new(task))
    }

    pub(super) fn manager_of(&self, id: &str) -> Result<TaskManager, ErrorData> {
        let found = self.all().iter().find(|(known, _)| known == id).map(|(_, it)| it.clone());
        let message = "there is no such task: it has expired, or belongs to another server";
        found.ok_or_else(|| ErrorData::invalid_params(message, None))
    }

    fn all(&self) -> MutexGuard<'_, VecDeque<(String, TaskManager)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A task is cancelled only once its verb has stopped. One that finishes anyway is completed.
async fn settle(
    work: impl Future<Output = Result<CallToolResponse, ErrorData>>,
    task: TaskContext,
    cancellation: CancellationToken,
) -> Result<rmcp::model::CallToolResult, TaskExit> {
    let _on_expiry = cancellation.clone().drop_guard();
    let mut work = std::pin::pin!(work);
    let response = tokio::select! {
        response = &mut work => response,
        () = task.cancelled() => {
            cancellation.cancel();
            work.await
        }
    };
    match response? {
        CallToolResponse::Complete(result) if result.is_error != Some(true) => Ok(result),
        _ if task.is_cancel_requested() => Err(TaskExit::Cancelled),
        CallToolResponse::Complete(result) => Ok(result),
        _ => {
            Err(ErrorData::internal_error("a task cannot have the client call again", None).into())
        }
    }
}
