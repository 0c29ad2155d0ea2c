//! Has the user fill in the keys that a verb marks with `ask`, and that a call leaves out.

use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, ElicitRequest, ElicitResult, ElicitationAction, ElicitationSchema,
    InputRequest, InputRequiredResult, JsonObject, ProtocolVersion,
};
use rmcp::service::RequestContext;
use rmcp::task_manager::TaskContext;
use serde::Deserialize;
use serde_json::Value;
use tokio::task::JoinSet;

use super::asking::{self, State};
use super::handler::{Server, speaks};
use super::tasks;
use crate::catalog::form::{Dialect, Form};
use crate::handler::contain;
use crate::{Error, Result};

/// Adds the user's answers to the call's arguments, where they are checked like any others.
/// Returns a result if the client must ask and call again.
pub(super) async fn fill(
    server: &Server,
    call: &mut CallToolRequestParams,
    state: &mut State,
    context: &RequestContext<RoleServer>,
) -> Result<Option<InputRequiredResult>> {
    let is_current = speaks(context, &ProtocolVersion::V_2025_11_25);
    let dialect = if is_current { Dialect::Current } else { Dialect::First };
    for form in pending(server, call, dialect)? {
        if !state.forms.contains_key(form.name) {
            let question = question(&call.name, &form, dialect)?;
            let reply = if speaks(context, &ProtocolVersion::V_2026_07_28) {
                let reply = call.input_responses.as_ref().and_then(|it| it.get(form.name));
                match reply.map(ElicitResult::deserialize) {
                    Some(Ok(reply)) => Some(reply),
                    _ => return Ok(Some(state.asking(form.name, question))),
                }
            } else {
                server.questions.send(question, context, &server.closing).await
            };
            let answers = reply.and_then(accepted).ok_or_else(|| asking::declined("form"))?;
            state.forms.insert(form.name.to_owned(), answers);
        }
        add(&state.forms[form.name], &form, call);
    }
    Ok(None)
}

/// A task can put all its forms at once. One alone is as well asked for before the task begins.
pub(super) fn are_several(server: &Server, call: &CallToolRequestParams) -> bool {
    pending(server, call, Dialect::Current).is_ok_and(|forms| forms.len() > 1)
}

/// As [`fill`], with the answers in any order.
pub(super) async fn fill_in_task(
    server: &Server,
    call: &mut CallToolRequestParams,
    task: &TaskContext,
) -> Result<()> {
    let forms = pending(server, call, Dialect::Current)?;
    let mut asked = JoinSet::new();
    for (index, form) in forms.iter().enumerate() {
        let question = InputRequest::Elicitation(question(&call.name, form, Dialect::Current)?);
        // A task can use a name only once, and the gate may need its own.
        let name = format!("form/{}", form.name);
        let (task, patience) = (task.clone(), server.options.confirm_timeout);
        asked.spawn(async move { (index, tasks::ask(&task, &name, question, patience).await) });
    }
    while let Some(joined) = asked.join_next().await {
        let (index, reply) = joined.map_err(Error::internal)?;
        let answers = reply.and_then(accepted).ok_or_else(|| asking::declined("form"))?;
        add(&answers, &forms[index], call);
    }
    Ok(())
}

fn pending<'a>(
    server: &'a Server,
    call: &CallToolRequestParams,
    dialect: Dialect,
) -> Result<Vec<Form<'a>>> {
    let is_given = |key: &str| {
        let value = call.arguments.as_ref().and_then(|arguments| arguments.get(key));
        value.is_some_and(|value| !value.is_null() && value != "")
    };
    let entry = server.catalog()?.find(&call.name).filter(|&entry| server.is_offered(entry));
    contain(|| Ok(entry.map(|entry| entry.forms(is_given, dialect)).unwrap_or_default()))
}

fn add(answers: &JsonObject, form: &Form<'_>, call: &mut CallToolRequestParams) {
    let asked = form.keys.iter().filter_map(|key| answers.get_key_value(&key.name));
    let arguments = call.arguments.get_or_insert_default();
    arguments.extend(asked.map(|(key, value)| (key.clone(), value.clone())));
}

fn question(tool: &str, form: &Form<'_>, dialect: Dialect) -> Result<ElicitRequest> {
    let message = format!("{tool} asks for your input: {}", form.name.replace(['_', '-'], " "));
    let mut schema =
        ElicitationSchema::deserialize(form.schema(dialect)).map_err(Error::internal)?;
    schema.property_order = Some(form.keys.iter().map(|key| key.name.clone()).collect());
    Ok(asking::request(message, schema))
}

fn accepted(reply: ElicitResult) -> Option<JsonObject> {
    match (reply.action, reply.content) {
        (ElicitationAction::Accept, Some(Value::Object(answers))) => Some(answers),
        (ElicitationAction::Accept, None) => Some(JsonObject::new()),
        _ => None,
    }
}
