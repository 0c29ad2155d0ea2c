//! Explain entries as resources: `explain://KIND/ID`.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::ErrorData;
use rmcp::model::{ReadResourceResult, Resource, ResourceContents, ResourceTemplate};
use serde_json::json;

use crate::verbs::Page;

const MIME_TYPE: &str = "text/plain";

/// What the expansion of a URI template escapes.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) fn listed(page: &Page) -> Resource {
    let uri = format!("explain://{}/{}", page.kind, utf8_percent_encode(&page.id, RESERVED));
    Resource::new(uri, &page.id).with_description(&page.summary).with_mime_type(MIME_TYPE)
}

pub(super) fn template() -> ResourceTemplate {
    ResourceTemplate::new("explain://{kind}/{id}", "explain")
        .with_description("The explain entry of a `rule`, a `command` or an `error`.")
        .with_mime_type(MIME_TYPE)
}

pub(super) fn read(pages: &[Page], uri: &str) -> Result<ReadResourceResult, ErrorData> {
    let page = uri.strip_prefix("explain://").and_then(|rest| {
        let (kind, id) = rest.split_once('/')?;
        let id = percent_decode_str(id).decode_utf8().ok()?;
        pages.iter().find(|page| page.kind == kind && page.id == id)
    });
    let Some(page) = page else {
        let message = "there is no such resource; resources/list has them all";
        return Err(ErrorData::resource_not_found(message, Some(json!({ "uri": uri }))));
    };
    let contents = ResourceContents::text(&page.text, uri).with_mime_type(MIME_TYPE);
    Ok(ReadResourceResult::new(vec![contents]))
}
