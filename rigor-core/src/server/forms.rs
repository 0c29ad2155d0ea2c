//! Has the user fill in the keys that a verb marks with `ask`, and that a call leaves out.

use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, ElicitRequest, ElicitResult, ElicitationAction, InputRequiredResult,
    JsonObject, ProtocolVersion,
};
use rmcp::service::RequestContext;
use serde::Deserialize;
use serde_json::Value;

use super::asking::{self, State};
use super::handler::{Server, speaks};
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
    let is_given = |key: &str| {
        call.arguments
            .as_ref()
            .and_then(|it| it.get(key))
            .is_some_and(|it| !it.is_null() && it != "")
    };
    let forms = contain(|| {
        let entry = server.catalog()?.find(&call.name);
        let entry = entry.filter(|&it| it.exclusion().is_none() && server.options.offers(it));
        Ok(entry.map(|entry| entry.forms(is_given, dialect)).unwrap_or_default())
    })?;
    for form in forms {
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
        let answers = &state.forms[form.name];
        let asked = form.keys.iter().filter_map(|key| answers.get_key_value(&key.name));
        let arguments = call.arguments.get_or_insert_default();
        arguments.extend(asked.map(|(key, value)| (key.clone(), value.clone())));
    }
    Ok(None)
}

fn question(tool: &str, form: &Form<'_>, dialect: Dialect) -> Result<ElicitRequest> {
    let message = format!("{tool} asks for your input: {}", form.name.replace(['_', '-'], " "));
    asking::request(message, form.schema(dialect)).map_err(Error::internal)
}

fn accepted(reply: ElicitResult) -> Option<JsonObject> {
    match (reply.action, reply.content) {
        (ElicitationAction::Accept, Some(Value::Object(answers))) => Some(answers),
        (ElicitationAction::Accept, None) => Some(JsonObject::new()),
        _ => None,
    }
}
