//! Resources: explain entries at `explain://KIND/ID`, and the verbs that declare a URI.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::model::{
    ErrorCode, ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, Resource,
    ResourceContents, ResourceTemplate,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use serde_json::json;

use super::asking::State;
use super::call::Exchange;
use super::handler::{Server, protocol_error};
use super::{attachments, client_roots};
use crate::catalog::Entry;
use crate::catalog::template::Template;
use crate::verbs::Page;
use crate::{Exit, Reply};

pub(super) const PAGES: &str = "explain://{kind}/{id}";

const TEXT: &str = "text/plain";

/// What the expansion of a URI template escapes.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) fn list(server: &Server) -> Result<Vec<Resource>, ErrorData> {
    let fixed = verbs(server)?.filter(|(_, template)| template.keys().next().is_none());
    let verbs = fixed.map(|(entry, template)| {
        Resource::new(template.0, entry.name()).with_description(entry.description())
    });
    let pages = server.pages()?.iter().map(|page| {
        let uri = format!("explain://{}/{}", page.kind, utf8_percent_encode(&page.id, RESERVED));
        Resource::new(uri, &page.id).with_description(&page.summary).with_mime_type(TEXT)
    });
    Ok(verbs.chain(pages).collect())
}

pub(super) fn templates(server: &Server) -> Result<Vec<ResourceTemplate>, ErrorData> {
    let open = verbs(server)?.filter(|(_, template)| template.keys().next().is_some());
    let verbs = open.map(|(entry, template)| {
        ResourceTemplate::new(template.0, entry.name()).with_description(entry.description())
    });
    let pages = ResourceTemplate::new(PAGES, "explain")
        .with_description("The explain entry of a `rule`, a `command` or an `error`.")
        .with_mime_type(TEXT);
    Ok(verbs.chain([pages]).collect())
}

pub(super) async fn read(
    server: &Server,
    request: &ReadResourceRequestParams,
    context: &RequestContext<RoleServer>,
) -> Result<ReadResourceResponse, ErrorData> {
    let uri = request.uri.as_str();
    // The fewer its keys, the more a template has matched to the letter.
    let matches = verbs(server)?.filter_map(|(entry, it)| Some((entry.name(), it.arguments(uri)?)));
    if let Some((tool, arguments)) = matches.min_by_key(|(_, arguments)| arguments.len()) {
        let roots = client_roots::answered(request.input_responses.as_ref());
        let reply =
            Exchange::new(server, context, roots).read(tool, arguments).await.map_err(|error| {
                let is_absent = error.exit() == Exit::USAGE;
                let code = if is_absent {
                    ErrorCode::RESOURCE_NOT_FOUND
                } else {
                    ErrorCode::INTERNAL_ERROR
                };
                protocol_error(code, &error)
            })?;
        return Ok(match reply {
            Some(reply) => ReadResourceResult::new(contents(reply, uri)).into(),
            None => ReadResourceResponse::InputRequired(client_roots::ask_later(&State::default())),
        });
    }
    let Some(page) = page(server.pages()?, uri) else {
        let message = "there is no such resource; see resources/list and resources/templates/list";
        return Err(ErrorData::resource_not_found(message, Some(json!({ "uri": uri }))));
    };
    Ok(ReadResourceResult::new(vec![ResourceContents::text(&page.text, uri).with_mime_type(TEXT)])
        .into())
}

pub(super) fn verbs(
    server: &Server,
) -> Result<impl Iterator<Item = (Entry<'_>, Template)>, ErrorData> {
    Ok(server.tools()?.filter_map(|entry| Some((entry, entry.template()?))))
}

/// A report's attachments or, if it has none, its text.
fn contents(reply: Reply, uri: &str) -> Vec<ResourceContents> {
    if !reply.attachments.is_empty() {
        return reply.attachments.into_iter().map(attachments::contents).collect();
    }
    let mime_type = if reply.structured.is_some() { "application/json" } else { TEXT };
    vec![ResourceContents::text(reply.text, uri).with_mime_type(mime_type)]
}

fn page<'a>(pages: &'a [Page], uri: &str) -> Option<&'a Page> {
    let (kind, id) = uri.strip_prefix("explain://")?.split_once('/')?;
    let id = percent_decode_str(id).decode_utf8().ok()?;
    pages.iter().find(|page| page.kind == kind && page.id == id)
}
