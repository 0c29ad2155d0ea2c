//! Prompts: the reading verbs that declare `prompt`. Their text becomes the user's message.

use rmcp::model::{
    CallToolRequestParams, ContentBlock, ErrorCode, GetPromptRequestParams, GetPromptResponse,
    GetPromptResult, Prompt, PromptArgument, PromptMessage, ProtocolVersion, Role,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};

use super::asking::{self, State};
use super::call::Exchange;
use super::handler::{Server, protocol_error, speaks};
use super::{attachments, call, client_roots, forms};
use crate::catalog::Entry;
use crate::{Error, Exit};

pub(super) fn list(server: &Server) -> Result<Vec<Prompt>, ErrorData> {
    let prompts = server.tools()?.filter(|entry| entry.action().prompt).map(|entry| {
        let arguments = entry.keys().iter().map(|key| {
            let argument = PromptArgument::new(&key.name).with_description(entry.describe(key));
            argument.with_required(key.required && key.field.ask.is_none())
        });
        Prompt::new(entry.name(), Some(entry.description()), Some(arguments.collect()))
    });
    Ok(prompts.collect())
}

pub(super) fn find<'a>(server: &'a Server, name: &str) -> Result<Entry<'a>, ErrorData> {
    let entry = server.tool(name)?.filter(|entry| entry.action().prompt);
    entry
        .ok_or_else(|| ErrorData::invalid_params("there is no such prompt; see prompts/list", None))
}

pub(super) async fn get(
    server: &Server,
    request: GetPromptRequestParams,
    context: &RequestContext<RoleServer>,
) -> Result<GetPromptResponse, ErrorData> {
    let description = find(server, &request.name)?.description();
    let mut call = CallToolRequestParams::new(request.name);
    call.arguments = request.arguments;
    call.input_responses = request.input_responses;
    call.request_state = request.request_state;
    let mut state = State::of(&call)?;
    if asking::is_possible(context)
        && let Some(form) =
            forms::fill(server, &mut call, &mut state, context).await.map_err(refusal)?
    {
        return Ok(GetPromptResponse::InputRequired(form));
    }
    let exchange = Exchange::new(server, context, state.roots.clone()).for_text();
    let arguments = call.arguments.unwrap_or_default();
    let Some(reply) = exchange.read(&call.name, arguments).await.map_err(refusal)? else {
        return Ok(GetPromptResponse::InputRequired(client_roots::ask_later(&state)));
    };
    let takes_audio = speaks(context, &ProtocolVersion::V_2025_03_26);
    let attached = reply.attachments.into_iter().map(|it| attachments::block(it, takes_audio));
    let blocks =
        attached.chain([ContentBlock::text(reply.text)]).chain(call::warnings(&reply.warnings));
    let messages = blocks.map(|block| PromptMessage::new(Role::User, block)).collect();
    Ok(GetPromptResult::new(messages).with_description(description).into())
}

fn refusal(error: Error) -> ErrorData {
    let is_callers = error.exit() == Exit::USAGE;
    protocol_error(
        if is_callers { ErrorCode::INVALID_PARAMS } else { ErrorCode::INTERNAL_ERROR },
        &error,
    )
}
