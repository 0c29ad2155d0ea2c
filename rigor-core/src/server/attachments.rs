//! Attachments as the protocol carries them.

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{ContentBlock, ResourceContents};

use crate::Attachment;

/// Models take no SVG as an image, and the oldest protocol has no audio.
pub(super) fn block(attachment: Attachment, takes_audio: bool) -> ContentBlock {
    let encoded = || BASE64_STANDARD.encode(&attachment.bytes);
    match attachment.mime_type.split_once('/') {
        Some(("image", format)) if format != "svg+xml" => {
            ContentBlock::image(encoded(), attachment.mime_type)
        }
        Some(("audio", _)) if takes_audio => ContentBlock::audio(encoded(), attachment.mime_type),
        _ => ContentBlock::resource(contents(attachment)),
    }
}

pub(super) fn contents(Attachment { uri, mime_type, bytes }: Attachment) -> ResourceContents {
    let contents = match str::from_utf8(&bytes) {
        Ok(text) if !text.contains('\0') => ResourceContents::text(text, uri),
        _ => ResourceContents::blob(BASE64_STANDARD.encode(bytes), uri),
    };
    contents.with_mime_type(mime_type)
}
