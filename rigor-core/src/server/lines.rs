//! A transport of one JSON message to a line. Unlike rmcp's own, it answers a line that it cannot
//! read, takes a last line with no newline, and ends only once every request has its reply.

use std::collections::HashSet;
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Write};
use std::sync::mpsc as blocking;
use std::thread::{self, JoinHandle};

use rmcp::RoleServer;
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ErrorCode, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

const MAX_LINE_BYTES: usize = 16 << 20;

/// With this many requests unanswered, reading waits.
const MAX_UNANSWERED: usize = 4096;

/// How far reading may run ahead of the protocol loop.
const READ_AHEAD: usize = 16;

pub(super) struct Lines {
    incoming: mpsc::Receiver<Result<ClientJsonRpcMessage, Unreadable>>,
    outgoing: blocking::Sender<Vec<u8>>,
    unanswered: HashSet<RequestId>,
    /// Whether the server has sent a request, which the client may answer.
    has_asked: bool,
    output_closed: CancellationToken,
}

pub(super) struct Writer(JoinHandle<io::Result<()>>);

/// A line that is no request that we can take.
struct Unreadable {
    id: Value,
    code: ErrorCode,
    message: String,
}

/// Starts a thread for each direction, so that neither a slow nor a silent client holds up the loop.
pub(super) fn open(
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<(Lines, Writer)> {
    let (received, incoming) = mpsc::channel(READ_AHEAD);
    let (outgoing, queued) = blocking::channel();
    let output_closed = CancellationToken::new();
    let closes_on_drop = output_closed.clone().drop_guard();
    thread::Builder::new().spawn(move || read(BufReader::new(input), &received))?;
    let writer = thread::Builder::new().spawn(move || {
        let _closes_on_drop = closes_on_drop;
        write(BufWriter::new(output), &queued)
    })?;
    let lines =
        Lines { incoming, outgoing, unanswered: HashSet::new(), has_asked: false, output_closed };
    Ok((lines, Writer(writer)))
}

impl Writer {
    /// Waits until all is written. A client that has stopped listening is no failure.
    pub(super) fn finish(self) -> io::Result<()> {
        match self.0.join() {
            Ok(Err(error)) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            Ok(written) => written,
            Err(panic) => std::panic::resume_unwind(panic),
        }
    }
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_) => None,
        };
        if let Some(id) = answered {
            self.unanswered.remove(id);
        }
        self.has_asked |= matches!(message, JsonRpcMessage::Request(_));
        std::future::ready(self.queue(&message))
    }

    // rmcp drops this future to send, and then asks again. That is what ends each wait here.
    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while self.unanswered.len() < MAX_UNANSWERED {
            let next = self.output_closed.run_until_cancelled(self.incoming.recv());
            let Some(line) = next.await? else { break };
            match line.and_then(|message| self.admit(message)) {
                Ok(Some(message)) => return Some(message),
                Ok(None) => {}
                Err(Unreadable { id, code, message }) => {
                    let error = json!({ "code": code, "message": message });
                    (self.queue(&json!({ "jsonrpc": "2.0", "id": id, "error": error }))).ok()?;
                }
            }
        }
        if !self.unanswered.is_empty() {
            self.output_closed.cancelled().await;
        }
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Lines {
    fn admit(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> Result<Option<ClientJsonRpcMessage>, Unreadable> {
        match &message {
            JsonRpcMessage::Request(request) => {
                if !self.unanswered.insert(request.id.clone()) {
                    let message = "a request with this id is still running";
                    return Err(Unreadable::invalid(json!(request.id), message));
                }
            }
            JsonRpcMessage::Notification(sent) => {
                // A cancelled request gets no reply.
                if let ClientNotification::CancelledNotification(cancelled) = &sent.notification
                    && let Some(id) = &cancelled.params.request_id
                {
                    self.unanswered.remove(id);
                }
            }
            // Before the handshake, rmcp would end the session over a stray response.
            JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) if !self.has_asked => {
                return Ok(None);
            }
            JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) => {}
        }
        Ok(Some(message))
    }

    fn queue(&self, message: &impl serde::Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        (self.outgoing.send(line)).map_err(|_| ErrorKind::BrokenPipe.into())
    }
}

impl Unreadable {
    fn invalid(id: Value, message: impl Into<String>) -> Self {
        Self { id, code: ErrorCode::INVALID_REQUEST, message: message.into() }
    }
}

fn read(
    mut input: impl BufRead,
    received: &mpsc::Sender<Result<ClientJsonRpcMessage, Unreadable>>,
) -> io::Result<()> {
    loop {
        let mut line = Vec::new();
        let mut limited = input.by_ref().take(MAX_LINE_BYTES as u64 + 1);
        if limited.read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        let is_too_long = line.len() > MAX_LINE_BYTES && !line.ends_with(b"\n");
        let message = if is_too_long {
            let message = format!("a message may be at most {} MiB", MAX_LINE_BYTES >> 20);
            Some(Err(Unreadable::invalid(leading_id(&line), message)))
        } else {
            parse(&line).transpose()
        };
        if message.is_some_and(|message| received.blocking_send(message).is_err()) {
            return Ok(());
        }
        if is_too_long {
            input.skip_until(b'\n')?;
        }
    }
}

/// None for a line that needs no answer: a blank one, or a notification that we cannot read.
fn parse(line: &[u8]) -> Result<Option<ClientJsonRpcMessage>, Unreadable> {
    let line = (line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)).trim_ascii();
    if line.is_empty() {
        return Ok(None);
    }
    let parsed = serde_json::from_slice(line).ok();
    // rmcp takes a request with a bad id for a notification, so those get a second look.
    if !matches!(parsed, None | Some(JsonRpcMessage::Notification(_))) {
        return Ok(parsed);
    }
    let value: Value = serde_json::from_slice(line).map_err(|error| Unreadable {
        id: Value::Null,
        code: ErrorCode::PARSE_ERROR,
        message: format!("the line is not JSON: {error}"),
    })?;
    let id = value.get("id");
    if id.is_none() && value["method"].is_string() {
        return Ok(parsed);
    }
    let id = id.filter(|id| id.is_string() || id.is_number()).cloned();
    let message = if value.is_array() {
        "batches are not supported; send one message to a line"
    } else {
        "not a JSON-RPC 2.0 request: it needs `jsonrpc`, `method`, a string or integer `id`, and \
         an object for any `params`"
    };
    Err(Unreadable::invalid(id.unwrap_or_default(), message))
}

/// The id of a message that was cut short, if it came before the cut, so that its sender need not
/// wait for ever.
fn leading_id(start: &[u8]) -> Value {
    use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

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
    // The parse fails at the cut, if not before.
    let _ = serde_json::Deserializer::from_slice(start).deserialize_map(Finder(&mut id));
    json!(id)
}

fn write(mut output: impl Write, queued: &blocking::Receiver<Vec<u8>>) -> io::Result<()> {
    while let Ok(first) = queued.recv() {
        for line in std::iter::once(first).chain(queued.try_iter()) {
            output.write_all(&line)?;
        }
        output.flush()?;
    }
    Ok(())
}
