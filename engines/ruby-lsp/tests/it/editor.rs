//! An editor with a project on disk.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use lsp_server::{Connection, Message, Notification, Request, RequestId, ResponseError};
use rigor_core::Error;
use rigor_ruby_lsp::{Commands, Ending, Server};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) struct Editor {
    pub(crate) root: PathBuf,
    /// The latest `publishDiagnostics` for each URI.
    pub(crate) published: HashMap<String, Value>,
    /// The method and parameters of all else that the server has sent unasked.
    pub(crate) heard: Vec<(String, Value)>,
    pub(crate) capabilities: Value,
    connection: Connection,
    server: JoinHandle<Ending>,
    counter: i32,
    _folder: TempDir,
}

struct Fixtures;

impl Commands for Fixtures {
    fn names(&self) -> Vec<String> {
        ["echo", "fail", "panic"].map(str::to_owned).into()
    }

    fn run(&self, name: &str, arguments: Value, folder: Option<&Path>) -> Result<Value, Error> {
        match name {
            "echo" => Ok(json!([arguments, folder])),
            "fail" => Err(Error::usage("it failed", "Try again.")),
            _ => panic!("a bug"),
        }
    }
}

impl Editor {
    /// With the project as its one folder, and no capabilities.
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        Self::able(files, json!({}))
    }

    pub(crate) fn able(files: &[(&str, &str)], capabilities: Value) -> Self {
        let mut editor = Self::uninitialized(files);
        editor.initialize(json!({ "rootUri": editor.uri(""), "capabilities": capabilities }));
        editor
    }

    pub(crate) fn uninitialized(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("lsp").tempdir().unwrap();
        let (connection, theirs) = Connection::memory();
        let serve = || Server::new(None, Arc::default(), Fixtures).serve(theirs).unwrap();
        let editor = Self {
            root: folder.path().canonicalize().unwrap(),
            published: HashMap::new(),
            heard: Vec::new(),
            capabilities: Value::Null,
            connection,
            server: thread::spawn(serve),
            counter: 0,
            _folder: folder,
        };
        files.iter().for_each(|(path, text)| editor.write(path, text));
        editor
    }

    pub(crate) fn initialize(&mut self, params: Value) {
        self.capabilities = self.request("initialize", params).unwrap()["capabilities"].take();
        self.notify("initialized", json!({}));
    }

    /// A name with a colon is a URI already.
    pub(crate) fn uri(&self, name: &str) -> String {
        if name.contains(':') {
            name.into()
        } else {
            format!("file://{}/{name}", self.root.display())
        }
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub(crate) fn notify(&self, method: &str, params: Value) {
        self.connection.sender.send(Notification::new(method.into(), params).into()).unwrap();
    }

    pub(crate) fn notice_disk(&self) {
        self.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    }

    pub(crate) fn open(&mut self, name: &str, text: &str) {
        self.counter += 1;
        let document = json!({ "uri": self.uri(name), "languageId": "ruby", "version": self.counter, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    /// Returns the new version.
    pub(crate) fn change(&mut self, name: &str, changes: Value) -> i32 {
        self.counter += 1;
        let document = json!({ "uri": self.uri(name), "version": self.counter });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
        self.counter
    }

    pub(crate) fn close(&self, name: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    pub(crate) fn send(&mut self, method: &str, params: Value) -> RequestId {
        self.counter += 1;
        let request = Request::new(self.counter.into(), method.into(), params);
        self.connection.sender.send(request.into()).unwrap();
        self.counter.into()
    }

    pub(crate) fn reply_to(&mut self, id: &RequestId) -> Result<Value, ResponseError> {
        loop {
            if let Some(response) = self.receive().filter(|response| response.id == *id) {
                return response.response_result;
            }
        }
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let id = self.send(method, params);
        self.reply_to(&id)
    }

    /// Makes a `textDocument/` request.
    #[track_caller]
    pub(crate) fn ask(&mut self, method: &str, name: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        self.request(&format!("textDocument/{method}"), params).unwrap()
    }

    #[track_caller]
    pub(crate) fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        while !holds(self) {
            self.receive();
        }
    }

    /// Waits until a file has these diagnostics, each as `line:start-end severity code`.
    #[track_caller]
    pub(crate) fn expect(&mut self, name: &str, expected: &[&str]) {
        let describe = |it: &Value| {
            let (start, end) = (&it["range"]["start"], &it["range"]["end"]);
            let place = format!("{}:{}-{}", start["line"], start["character"], end["character"]);
            format!("{place} {} {}", it["severity"], it["code"].as_str().unwrap_or("syntax"))
        };
        let uri = self.uri(name);
        self.until(|editor| {
            let sent = editor.published.get(&uri).and_then(|it| it["diagnostics"].as_array());
            sent.is_some_and(|sent| sent.iter().map(describe).eq(expected.iter().copied()))
        });
    }

    pub(crate) fn heard(&self, method: &str) -> Vec<&Value> {
        self.heard.iter().filter(|it| it.0 == method).map(|it| &it.1).collect()
    }

    /// Hangs up.
    pub(crate) fn leave(self) -> Ending {
        drop(self.connection);
        self.server.join().unwrap()
    }

    #[track_caller]
    fn receive(&mut self) -> Option<lsp_server::Response> {
        let Ok(message) = self.connection.receiver.recv_timeout(TIMEOUT) else {
            panic!("the server fell silent, after {:#?} and {:?}", self.published, self.heard);
        };
        let (method, params) = match message {
            Message::Response(response) => return Some(response),
            Message::Request(Request { method, params, .. })
            | Message::Notification(Notification { method, params }) => (method, params),
        };
        match params["uri"].as_str() {
            Some(uri) => drop(self.published.insert(uri.to_owned(), params)),
            None => self.heard.push((method, params)),
        }
        None
    }
}

pub(crate) fn at(line: u32, character: u32) -> Value {
    json!({ "position": { "line": line, "character": character } })
}

pub(crate) fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": at(line, start)["position"], "end": at(line, end)["position"] })
}
