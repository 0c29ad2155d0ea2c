//! What a child has printed, as text that a model can read, and as an attachment if it is no text.

use std::fmt::Write as _;

use super::child::Capture;
use crate::Attachment;
use crate::catalog::Secrets;
use crate::messages::without_colours;

/// Where a file has its mark, the mark, and the file's type and extension.
const SIGNATURES: [(usize, &[u8], &str, &str); 8] = [
    (0, b"\x89PNG", "image/png", "png"),
    (0, b"\xff\xd8\xff", "image/jpeg", "jpg"),
    (0, b"GIF8", "image/gif", "gif"),
    (8, b"WEBP", "image/webp", "webp"),
    (8, b"WAVE", "audio/wav", "wav"),
    (0, b"%PDF", "application/pdf", "pdf"),
    (0, b"PK\x03\x04", "application/zip", "zip"),
    (0, b"\x1f\x8b", "application/gzip", "gz"),
];

/// How one call's streams become text.
pub(super) struct Reader<'a> {
    /// How many bytes of each are kept.
    pub(super) limit: usize,
    pub(super) secrets: &'a Secrets,
}

impl Reader<'_> {
    /// A filter that was given colours may mean to pass them on, and so `keeps_colours`.
    pub(super) fn text(&self, stream: &Capture, keeps_colours: bool) -> String {
        let text = if keeps_colours { escaped(&stream.kept) } else { readable(&stream.kept) };
        // The cut comes last, or it could leave the start of a secret.
        let text = self.secrets.masked(&text);
        if text.len() <= self.limit && stream.is_whole() {
            return text.into_owned();
        }
        let (start, total) = (&text[..text.floor_char_boundary(self.limit)], stream.total);
        format!(
            "{start}\n[Output truncated: these are the first {} of {total} bytes.]\n",
            start.len()
        )
    }

    /// Standard output that is not UTF-8 is attached. Where it looks like text in another
    /// encoding, it is given as text too.
    pub(super) fn result(
        &self,
        stdout: Capture,
        keeps_colours: bool,
    ) -> (String, Option<Attachment>) {
        let (bytes, total) = (&stdout.kept, stdout.total);
        match str::from_utf8(bytes) {
            Err(error) if error.error_len().is_some() || stdout.is_whole() => {}
            _ => return (self.text(&stdout, keeps_colours), None),
        }
        let is_marked =
            |at: usize, mark| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
        let known = SIGNATURES.into_iter().find(|&(at, mark, ..)| is_marked(at, mark));
        let (.., mime_type, extension) =
            known.unwrap_or((0, b"", "application/octet-stream", "bin"));
        let text = if known.is_none() && !bytes.contains(&0) {
            self.text(&stdout, keeps_colours)
        } else if stdout.is_whole() {
            format!("[The output is {total} bytes of {mime_type}, and is attached.]\n")
        } else {
            format!("[The output is {total} bytes of {mime_type}, which is too much to attach.]\n")
        };
        let uri = format!("stdout:///output.{extension}");
        (text, stdout.is_whole().then(|| Attachment::new(uri, mime_type, stdout.kept)))
    }
}

/// Without colours, and with each byte that is not UTF-8 as an escape such as `\xe9`.
pub(super) fn readable(bytes: &[u8]) -> String {
    without_colours(&escaped(bytes))
}

fn escaped(bytes: &[u8]) -> String {
    bytes.utf8_chunks().fold(String::new(), |mut text, chunk| {
        let _ = write!(text, "{}{}", chunk.valid(), chunk.invalid().escape_ascii());
        text
    })
}
