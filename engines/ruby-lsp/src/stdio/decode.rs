//! Reads a frame's body as a message. An editor's buffer can hold what Unicode text cannot, so
//! that is replaced by something as wide, and the positions of later edits still hold.

use lsp_server::{ErrorCode, Message};
use serde::Deserialize;
use serde_json::{Value, json};

/// One unit in every encoding, and as valid in a Ruby name as in a string.
const STAND_IN_BYTE: char = '_';

/// As wide as half a surrogate pair, in every encoding.
const STAND_IN_ESCAPE: &str = r"\ufffd";

/// The reply to a frame that holds no message. It quotes nothing of the frame but its id.
pub(super) fn refusal(id: &Value, code: ErrorCode, problem: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": problem } })
}

/// The message, or its [`refusal`]. `None` for a reply that cannot be read, which needs no answer.
pub(super) fn message(body: &[u8]) -> Result<Option<Message>, Value> {
    let mut text = utf8(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body));
    replace_lone_surrogates(&mut text);
    let value: Value = serde_json::from_str(&text).map_err(|error| {
        refusal(&Value::Null, ErrorCode::ParseError, &format!("a message is not JSON: {error}"))
    })?;
    let id = &value["id"];
    match Message::deserialize(&value) {
        // A request with a bad id reads as a notification.
        Ok(message) if id.is_null() || !matches!(message, Message::Notification(_)) => {
            Ok(Some(message))
        }
        _ if value.get("result").or(value.get("error")).is_some() => Ok(None),
        _ => {
            let id = if id.is_string() || id.is_number() { id } else { &Value::Null };
            let problem = "a request needs a string `method`, and a string or 32-bit integer `id`";
            Err(refusal(id, ErrorCode::InvalidRequest, problem))
        }
    }
}

fn utf8(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| STAND_IN_BYTE));
    }
    text
}

fn replace_lone_surrogates(json: &mut String) {
    const ESCAPE: usize = STAND_IN_ESCAPE.len();
    let mut at = 0;
    while let Some(offset) = json.as_bytes().get(at..).and_then(|it| memchr::memchr(b'\\', it)) {
        at += offset;
        let unit = |at: usize| {
            u16::from_str_radix(json.get(at..at + ESCAPE)?.strip_prefix(r"\u")?, 16).ok()
        };
        at += match unit(at) {
            Some(0xD800..=0xDBFF) if matches!(unit(at + ESCAPE), Some(0xDC00..=0xDFFF)) => {
                2 * ESCAPE
            }
            Some(0xD800..=0xDFFF) => {
                json.replace_range(at..at + ESCAPE, STAND_IN_ESCAPE);
                ESCAPE
            }
            // The escaped character may be a backslash.
            _ => 2,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_not_unicode_is_replaced() {
        let body = b"{\"method\": \"\\ud83d\\ude00 \\ud83d\\ud83d\\ude00 \\uDE00 \\\\ud83d \xe9\xf0\x9f \xc3\xa9\"}";
        let Ok(Some(Message::Notification(read))) = message(body) else { panic!("not read") };
        assert_eq!(read.method, "😀 \u{fffd}😀 \u{fffd} \\ud83d ___ é");
    }
}
