//! A transport of one JSON message or batch to a line. Unlike rmcp's own, it answers a line that it
//! cannot read, takes a last line with no newline, and ends only once every request has its reply.

use std::collections::{HashSet, VecDeque};
use std::fs::File;
use std::io::{self, Write};

use rmcp::RoleServer;
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ErrorData, JsonRpcMessage, ProtocolVersion,
    RequestId, ServerJsonRpcMessage, ServerNotification, ServerResult,
};
use rmcp::transport::Transport;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::incoming::{Incoming, Line, Message, Refused};
use super::input::Input;
use super::ledger::{Ledger, Route};
use super::outgoing::{self, Outgoing, Writer};

/// With this many requests unanswered, reading waits.
const MAX_UNANSWERED: usize = 4096;

pub(super) struct Lines {
    incoming: Incoming,
    outgoing: Outgoing,
    ledger: Ledger,
    /// Read, and not yet passed to rmcp.
    admitted: VecDeque<ClientJsonRpcMessage>,
    /// Whether the handshake settled on a protocol that has them.
    takes_batches: bool,
    /// The server's own requests that the client has yet to answer.
    asked: HashSet<RequestId>,
    output_closed: CancellationToken,
}

pub(super) fn open(
    input: Input,
    output: impl Write + Send + 'static,
    direct: Option<File>,
) -> io::Result<(Lines, Writer)> {
    let output_closed = CancellationToken::new();
    let (outgoing, writer) = outgoing::open(output, direct, output_closed.clone().drop_guard())?;
    let lines = Lines {
        incoming: Incoming::new(input),
        outgoing,
        ledger: Ledger::default(),
        admitted: VecDeque::new(),
        takes_batches: false,
        asked: HashSet::new(),
        output_closed,
    };
    Ok((lines, writer))
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(self.dispatch(&message))
    }

    // rmcp drops this future to send, and then asks again. That is what ends each wait here.
    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while self.admitted.is_empty() && self.ledger.unanswered() < MAX_UNANSWERED {
            let next = self.output_closed.run_until_cancelled(self.incoming.next());
            let Some(line) = next.await? else {
                self.give_up_asking();
                break;
            };
            self.admit_line(line).ok()?;
        }
        if self.admitted.is_empty() && self.ledger.unanswered() > 0 {
            self.output_closed.cancelled().await;
        }
        self.admitted.pop_front()
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Lines {
    fn admit_line(&mut self, line: Line) -> io::Result<()> {
        match line {
            Line::Single(message) => self.admit(*message, Route::OwnLine),
            Line::Batch(messages) if self.takes_batches => {
                let route = self.ledger.open_batch();
                messages.into_iter().try_for_each(|message| self.admit(message, route))?;
                let line = self.ledger.release(route);
                self.queue(line)
            }
            Line::Batch(_) => {
                let message = "a batch needs a handshake on protocol 2025-03-26 or earlier; send \
                               one message to a line";
                self.refuse(&Refused::invalid(Value::Null, message), Route::OwnLine)
            }
        }
    }

    fn admit(&mut self, message: Message, route: Route) -> io::Result<()> {
        let message = match message {
            Ok(message) => message,
            Err(refused) => return self.refuse(&refused, route),
        };
        match &message {
            JsonRpcMessage::Request(request) => {
                if !self.ledger.enter(request.id.clone(), route) {
                    let message = "a request with this id is still running";
                    return self.refuse(&Refused::invalid(json!(request.id), message), route);
                }
            }
            JsonRpcMessage::Notification(sent) => {
                if let ClientNotification::CancelledNotification(cancelled) = &sent.notification
                    && let Some(id) = &cancelled.params.request_id
                {
                    let line = self.ledger.settle(id, None);
                    self.queue(line)?;
                }
            }
            // Before the handshake, rmcp would end the session over a stray response.
            JsonRpcMessage::Response(reply) => {
                if !self.asked.remove(&reply.id) {
                    return Ok(());
                }
            }
            JsonRpcMessage::Error(reply) => {
                if !reply.id.as_ref().is_some_and(|id| self.asked.remove(id)) {
                    return Ok(());
                }
            }
        }
        self.admitted.push_back(message);
        Ok(())
    }

    /// After the end of input no answer can come, and the calls that wait for one must end.
    fn give_up_asking(&mut self) {
        let error = || ErrorData::internal_error("the input has ended", None);
        self.admitted.extend(self.asked.drain().map(|id| JsonRpcMessage::error(error(), Some(id))));
    }

    fn refuse(&mut self, refused: &Refused, route: Route) -> io::Result<()> {
        let line = self.ledger.reply(route, refused.reply().to_string());
        self.queue(line)
    }

    fn dispatch(&mut self, message: &ServerJsonRpcMessage) -> io::Result<()> {
        let answered = match message {
            JsonRpcMessage::Response(response) => {
                if let ServerResult::InitializeResult(handshake) = &response.result {
                    self.takes_batches = handshake.protocol_version.as_str()
                        <= ProtocolVersion::V_2025_03_26.as_str();
                }
                Some(&response.id)
            }
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            JsonRpcMessage::Request(request) => {
                self.asked.insert(request.id.clone());
                None
            }
            JsonRpcMessage::Notification(sent) => {
                if let ServerNotification::CancelledNotification(withdrawn) = &sent.notification
                    && let Some(id) = &withdrawn.params.request_id
                {
                    self.asked.remove(id);
                }
                None
            }
        };
        let json = Some(serde_json::to_string(message)?);
        let line = match answered {
            Some(id) => self.ledger.settle(id, json),
            None => json,
        };
        self.queue(line)
    }

    fn queue(&self, line: Option<String>) -> io::Result<()> {
        line.map_or(Ok(()), |line| self.outgoing.send(line))
    }
}
