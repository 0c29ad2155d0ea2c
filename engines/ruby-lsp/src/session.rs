//! The loop that reads the client's messages. Nothing in it waits for analysis.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use crossbeam_channel::{Receiver, Sender, select_biased, unbounded};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use rigor_ruby_project::Workspaces;
use serde_json::Value;

use crate::background::{Background, Event};
use crate::client::Client;
use crate::commands::Commands;
use crate::document_query::DocumentQuery;
use crate::documents::Open;
use crate::notifications;
use crate::project_query::ProjectQuery;
use crate::protocol::{Answer, DocumentParams, failure, log_warning, parse};
use crate::requests::{self, Handler, execute_command, initialize};
use crate::snapshot::Snapshot;
use crate::uri::Uri;

/// How long `shutdown` waits for the requests that came before it.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(30);

/// How a session ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The client asked for `shutdown` first.
    Orderly,
    /// It left without asking, for which the protocol has the process exit with 1.
    Abrupt,
}

struct Session<'a> {
    connection: &'a Connection,
    events: Receiver<Event>,
    client: Client,
    open: Open,
    snapshot: Arc<Snapshot>,
    background: Background,
    commands: Sender<execute_command::Job>,
    /// The requests that no snapshot can answer yet, each with the document that it is about.
    waiting: Vec<(Option<Uri>, Request)>,
    running_commands: usize,
    requests_sent: i32,
    is_shut_down: bool,
}

pub(crate) fn run(
    connection: &Connection,
    config: Option<PathBuf>,
    workspaces: Arc<Workspaces>,
    commands: &dyn Commands,
) -> io::Result<Ending> {
    let Some((client, open)) = handshake(connection, commands) else { return Ok(Ending::Abrupt) };
    let ((reports, events), (jobs, queue)) = (unbounded(), unbounded());
    let background = Background::start(config, workspaces, client.encoding, reports.clone())?;
    background.analyse(&open);
    // The scope lets a command that is writing files finish.
    thread::scope(|scope| {
        thread::Builder::new()
            .name("commands".into())
            .spawn_scoped(scope, || execute_command::serve(commands, queue, &reports))?;
        Ok(Session::new(connection, client, open, background, events, jobs).serve())
    })
}

/// Answers `initialize`, unless the client leaves first.
fn handshake(connection: &Connection, commands: &dyn Commands) -> Option<(Client, Open)> {
    loop {
        let request = match connection.receiver.recv().ok()? {
            Message::Request(request) => request,
            Message::Notification(notification) if notification.method == "exit" => return None,
            _ => continue,
        };
        let accepted = match request.method.as_str() {
            "initialize" => initialize::read(&request.params),
            _ => Err(failure(ErrorCode::ServerNotInitialized, "send `initialize` first")),
        };
        let response_result = match &accepted {
            Ok((client, _)) => Ok(initialize::answer(*client, &commands.names())),
            Err(error) => Err(error.clone()),
        };
        connection.sender.send(Response { id: request.id, response_result }.into()).ok()?;
        if let Ok(accepted) = accepted {
            return Some(accepted);
        }
    }
}

impl<'a> Session<'a> {
    fn new(
        connection: &'a Connection,
        client: Client,
        open: Open,
        background: Background,
        events: Receiver<Event>,
        commands: Sender<execute_command::Job>,
    ) -> Self {
        Self {
            connection,
            events,
            client,
            open,
            snapshot: Arc::default(),
            background,
            commands,
            waiting: Vec::new(),
            running_commands: 0,
            requests_sent: 0,
            is_shut_down: false,
        }
    }

    fn serve(mut self) -> Ending {
        loop {
            // Events come first, so that each request meets the latest snapshot.
            select_biased! {
                recv(self.events) -> event => event.into_iter().for_each(|event| self.event(event)),
                recv(self.connection.receiver) -> message => match message {
                    Ok(Message::Request(request)) => self.request(request),
                    Ok(Message::Notification(it)) if it.method != "exit" => self.notification(&it),
                    Ok(Message::Response(_)) => {}
                    Ok(Message::Notification(_)) | Err(_) => break,
                },
            }
        }
        if self.is_shut_down { Ending::Orderly } else { Ending::Abrupt }
    }

    fn event(&mut self, event: Event) {
        match event {
            Event::Ran(response) => {
                self.running_commands -= 1;
                self.send(response);
                self.background.analyse(&self.open);
            }
            _ if self.is_shut_down => {}
            Event::Analysed(snapshot) => {
                self.snapshot = snapshot;
                mem::take(&mut self.waiting).into_iter().for_each(|(_, it)| self.request(it));
            }
            Event::TypesChanged if self.client.refreshes_hints => {
                self.ask("workspace/inlayHint/refresh", Value::Null);
            }
            Event::TypesChanged => {}
            Event::Tell(message) => self.send(message),
        }
    }

    fn request(&mut self, request: Request) {
        let answer = match request.method.as_str() {
            _ if self.is_shut_down => {
                Err(failure(ErrorCode::InvalidRequest, "the server has shut down"))
            }
            "initialize" => Err(failure(ErrorCode::InvalidRequest, "the server is initialized")),
            "shutdown" => {
                self.finish_requests();
                self.background.stop();
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            "workspace/executeCommand" => {
                let folder = self.open.folders.first().map(|folder| folder.real.clone());
                self.running_commands += 1;
                _ = self.commands.send(execute_command::Job { request, folder });
                return;
            }
            _ => match self.query(&request).transpose() {
                Some(answer) => answer,
                None => return,
            },
        };
        self.answer(request.id, answer);
    }

    /// `None` if the request is kept for a snapshot that can answer it.
    fn query(&mut self, request: &Request) -> Answer<Option<Value>> {
        let (client, snapshot, open) = (self.client, &*self.snapshot, &self.open);
        let uri = parse::<DocumentParams>(&request.params).map(|it| it.text_document.uri);
        let (handle, needs_analysis) = match requests::handler(&request.method)? {
            Handler::Text(handle) => (handle, false),
            Handler::Analysis(handle) => (handle, true),
            Handler::Project(_) if !snapshot.is_of(open) => {
                self.waiting.push((uri.ok(), request.clone()));
                return Ok(None);
            }
            Handler::Project(handle) => {
                let query =
                    ProjectQuery { client, snapshot, open, tell: &|message| self.send(message) };
                return requests::run(|| handle(&query, &request.params)).map(Some);
            }
        };
        let Some(document) = open.documents.get(&uri?) else { return Ok(Some(Value::Null)) };
        if needs_analysis && !snapshot.has_seen(document) {
            self.waiting.push((Some(document.uri.clone()), request.clone()));
            return Ok(None);
        }
        requests::run(|| {
            handle(&DocumentQuery { client, snapshot, open, document }, &request.params)
        })
        .map(Some)
    }

    fn notification(&mut self, notification: &Notification) {
        let Notification { method, params } = notification;
        match method.as_str() {
            _ if self.is_shut_down => return,
            "initialized" if self.client.watches_files => {
                self.ask("client/registerCapability", initialize::watchers());
            }
            "$/cancelRequest" => {
                let cancelled = parse::<RequestId>(&params["id"]).ok();
                let is_meant = |_: Option<&Uri>, id: &RequestId| cancelled.as_ref() == Some(id);
                self.refuse_waiting(
                    ErrorCode::RequestCanceled,
                    "the request was cancelled",
                    is_meant,
                );
            }
            "textDocument/didChange" | "textDocument/didClose" => {
                let is_about = |uri: Option<&Uri>, _: &RequestId| {
                    uri.is_some_and(|it| params["textDocument"]["uri"] == it.as_str())
                };
                self.refuse_waiting(
                    ErrorCode::ContentModified,
                    "the document has changed",
                    is_about,
                );
            }
            _ => {}
        }
        match notifications::apply(&mut self.open, notification, self.client.encoding) {
            Ok(true) => self.background.analyse(&self.open),
            Ok(false) => {}
            Err(error) => self.send(log_warning(&format!("ignored {method}: {}", error.message))),
        }
    }

    /// Answers all that was asked before `shutdown`.
    fn finish_requests(&mut self) {
        let deadline = Instant::now() + SHUTDOWN_GRACE;
        while (self.running_commands > 0 || !self.waiting.is_empty())
            && let Ok(event) = self.events.recv_deadline(deadline)
        {
            self.event(event);
        }
        self.refuse_waiting(ErrorCode::RequestFailed, "the server has shut down", |_, _| true);
    }

    fn refuse_waiting(
        &mut self,
        code: ErrorCode,
        why: &str,
        is_meant: impl Fn(Option<&Uri>, &RequestId) -> bool,
    ) {
        let refused: Vec<_> =
            self.waiting.extract_if(.., |(uri, it)| is_meant(uri.as_ref(), &it.id)).collect();
        for (_, request) in refused {
            self.answer(request.id, Err(failure(code, why)));
        }
    }

    fn answer(&self, id: RequestId, response_result: Answer) {
        self.send(Response { id, response_result });
    }

    /// Sends a request whose answer changes nothing here.
    fn ask(&mut self, method: &str, params: Value) {
        self.requests_sent += 1;
        self.send(Request::new(self.requests_sent.into(), method.into(), params));
    }

    /// A client that no longer reads will also end its input, and with it the session.
    fn send(&self, message: impl Into<Message>) {
        _ = self.connection.sender.send(message.into());
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_request_that_waits_for_its_first_snapshot_holds_nothing_up() {
        let ((ours, theirs), (reports, events)) = (Connection::memory(), unbounded());
        let (client, open) = (Client::default(), Open::default());
        let background = Background::start(None, Arc::default(), client.encoding, reports).unwrap();
        // It takes no event, and so never gets a snapshot.
        let mut session = Session::new(&ours, client, open, background, events, unbounded().0);
        let params = json!({
            "id": 2,
            "textDocument": { "uri": "untitled:a", "languageId": "ruby", "version": 1, "text": "" },
            "contentChanges": [],
        });
        let notification = |method: &str| Notification::new(method.into(), &params);
        session.notification(&notification("textDocument/didOpen"));
        for (id, method) in [(1, "hover"), (2, "hover"), (3, "documentSymbol")] {
            session.request(Request::new(id.into(), format!("textDocument/{method}"), &params));
        }
        session.notification(&notification("$/cancelRequest"));
        session.notification(&notification("textDocument/didChange"));

        let replies = theirs.receiver.try_iter().map(|reply| json!(reply));
        let codes: Value =
            replies.map(|reply| json!([reply["id"], reply["error"]["code"]])).collect();
        assert_eq!(codes, json!([[3, null], [2, -32800], [1, -32801]]));
    }
}
