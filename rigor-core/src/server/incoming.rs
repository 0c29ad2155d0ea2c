//! Reads a client's lines as messages, and words the error for one that is none.

use rmcp::model::{
    CallToolRequest, ClientJsonRpcMessage, ClientRequest, ErrorCode, JsonRpcMessage, RequestId,
};
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};

use super::input::{CHUNK_BYTES, Input};

const MAX_LINE_BYTES: usize = 16 << 20;

/// How far into a line that is too long its id is sought. Some clients write the id last.
const MAX_SEARCHED_BYTES: usize = 64 << 20;

const MAX_BATCH_MESSAGES: usize = 1024;

pub(super) struct Incoming {
    input: BufReader<Input>,
    /// What has come of the current line.
    line: Vec<u8>,
    /// Whether that line is refused already, for its length.
    is_refused: bool,
    /// A terminal may give more after the end of its input, and an error may recur for ever.
    has_ended: bool,
}

/// What one line held.
pub(super) enum Line {
    Single(Box<Message>),
    Batch(Vec<Message>),
}

pub(super) type Message = Result<ClientJsonRpcMessage, Refused>;

/// A message that is no request that we can take.
pub(super) struct Refused {
    id: Value,
    code: ErrorCode,
    message: String,
}

impl Incoming {
    pub(super) fn new(input: Input) -> Self {
        let input = BufReader::with_capacity(CHUNK_BYTES, input);
        Self { input, line: Vec::new(), is_refused: false, has_ended: false }
    }

    /// The next line that needs passing on, until the input ends or fails. Dropping the future
    /// loses nothing.
    pub(super) async fn next(&mut self) -> Option<Line> {
        while !self.has_ended {
            let room = MAX_SEARCHED_BYTES - self.line.len();
            let mut limited = (&mut self.input).take(room as u64);
            let read = limited.read_until(b'\n', &mut self.line).await;
            let bytes = std::mem::take(&mut self.line);
            let is_whole = bytes.ends_with(b"\n");
            self.has_ended = read.is_err() || (!is_whole && bytes.len() < MAX_SEARCHED_BYTES);
            let was_refused = std::mem::replace(&mut self.is_refused, !is_whole);
            if !was_refused && let Some(line) = parse(&bytes) {
                return Some(line);
            }
        }
        None
    }
}

impl Refused {
    pub(super) fn invalid(id: Value, message: impl Into<String>) -> Self {
        Self { id, code: ErrorCode::INVALID_REQUEST, message: message.into() }
    }

    pub(super) fn reply(&self) -> Value {
        let error = json!({ "code": self.code, "message": self.message });
        json!({ "jsonrpc": "2.0", "id": self.id, "error": error })
    }
}

impl From<Refused> for Line {
    fn from(refused: Refused) -> Self {
        Self::Single(Box::new(Err(refused)))
    }
}

/// None for a line that needs no answer: a blank one, or a notification that we cannot read.
fn parse(line: &[u8]) -> Option<Line> {
    if line.strip_suffix(b"\n").unwrap_or(line).len() > MAX_LINE_BYTES {
        let message = format!("a message may be at most {} MiB", MAX_LINE_BYTES >> 20);
        return Some(Refused::invalid(find_id(line), message).into());
    }
    let line = without_bom(line).trim_ascii();
    if line.is_empty() {
        return None;
    }
    Some(match serde_json::from_slice(line) {
        Ok(Value::Array(items)) if (1..=MAX_BATCH_MESSAGES).contains(&items.len()) => {
            Line::Batch(items.into_iter().filter_map(message).collect())
        }
        Ok(Value::Array(_)) => {
            let message = format!("a batch holds 1 to {MAX_BATCH_MESSAGES} messages");
            Refused::invalid(Value::Null, message).into()
        }
        Ok(value) => Line::Single(Box::new(message(value)?)),
        // Well formed, but with half a surrogate pair, say, or nested too deeply.
        Err(error) if serde_json::from_slice::<IgnoredAny>(line).is_ok() => {
            Refused::invalid(find_id(line), format!("the JSON cannot be read: {error}")).into()
        }
        Err(error) => {
            let message = format!("the line is not JSON: {error}");
            Refused { id: Value::Null, code: ErrorCode::PARSE_ERROR, message }.into()
        }
    })
}

pub(super) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

fn message(mut value: Value) -> Option<Message> {
    forgive(&mut value);
    let parsed = tool_call(&value).or_else(|| ClientJsonRpcMessage::deserialize(&value).ok());
    let id = value.get("id");
    if id.is_none() && value["method"].is_string() {
        return parsed.map(Ok);
    }
    let id = id.filter(|id| id.is_string() || id.is_number()).cloned().unwrap_or_default();
    Some(match parsed {
        // rmcp would take it for a stateless request, and ask for `_meta`.
        Some(JsonRpcMessage::Request(sent))
            if value["method"] == "initialize"
                && !matches!(sent.request, ClientRequest::InitializeRequest(_)) =>
        {
            let message = "initialize needs a string `protocolVersion`, an object `capabilities`, \
                           and `clientInfo` with a `name` and a `version`";
            Err(Refused { id, code: ErrorCode::INVALID_PARAMS, message: message.to_owned() })
        }
        // rmcp takes a request with a bad id for a notification.
        None | Some(JsonRpcMessage::Notification(_)) => Err(Refused::invalid(
            id,
            "not a JSON-RPC 2.0 request: it needs `jsonrpc`, `method`, a string or integer `id`, \
             and an object for any `params`",
        )),
        Some(parsed) => Ok(parsed),
    })
}

/// A short cut. rmcp finds a request's kind by trying each in turn, and comes late to this one.
fn tool_call(message: &Value) -> Option<ClientJsonRpcMessage> {
    if message["method"] != "tools/call" {
        return None;
    }
    let call = JsonRpcMessage::<CallToolRequest>::deserialize(message).ok()?;
    let (call, id) = call.into_request()?;
    Some(JsonRpcMessage::request(call.into(), id))
}

/// Takes `null` for an omitted parameter, as in `"arguments": null`, and a handshake typed by hand
/// without the parts that the server has no use for.
pub(super) fn forgive(message: &mut Value) {
    let is_handshake = message.get("method").is_some_and(|method| method == "initialize");
    let Some(Value::Object(params)) = message.get_mut("params") else {
        return;
    };
    params.retain(|_, value| !value.is_null());
    if is_handshake {
        params.entry("capabilities").or_insert_with(|| json!({}));
        params.entry("clientInfo").or_insert_with(|| json!({ "name": "", "version": "" }));
    }
}

/// The id of a message that cannot be read whole, so that its sender need not wait for ever.
fn find_id(message: &[u8]) -> Value {
    struct Finder<'a>(&'a mut Option<RequestId>);

    impl<'de> Visitor<'de> for Finder<'_> {
        type Value = ();

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("a message")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
            while map.next_key::<String>()?.is_some_and(|key| key != "id") {
                map.next_value::<IgnoredAny>()?;
            }
            *self.0 = Some(map.next_value()?);
            Ok(())
        }
    }

    let mut id = None;
    let mut json = serde_json::Deserializer::from_slice(message);
    // The parse fails at whatever follows the id, if not before.
    let _ = json.deserialize_map(Finder(&mut id));
    json!(id)
}
