//! One of the programs, in a folder of its own that holds `note.txt`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_adopted");

/// Turns a hang into a failure.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

/// Starts a server on which verbs of no declared effect run unasked.
pub(crate) const TRUSTING: &str = "mcp --trust *";

pub(crate) struct Program(pub(crate) TempDir);

pub(crate) struct Server {
    pub(crate) child: Child,
    lines: Receiver<String>,
}

impl Program {
    pub(crate) fn new(shape: &str) -> Self {
        let program = Self(TempDir::new().unwrap());
        fs::write(program.path("shape"), shape).unwrap();
        fs::write(program.path("note.txt"), "kept").unwrap();
        program
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The environment always offers consent, and must never be taken up on it.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(shlex::split(line).unwrap()).current_dir(&self.0).env("DEPOT_YES", "true");
        command
    }

    pub(crate) fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    pub(crate) fn serve(&self, line: &str) -> Server {
        Server::new(self.command(line), json!({}))
    }
}

impl Server {
    pub(crate) fn new(mut command: Command, capabilities: Value) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || output.lines().try_for_each(|it| sender.send(it.unwrap())));
        let mut server = Self { child, lines };
        let client = json!({"name": "test", "version": "1"});
        let params = json!({"protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": client});
        server.send(json!({"id": 0, "method": "initialize", "params": params}));
        assert_eq!(server.next()["result"]["protocolVersion"], "2025-11-25");
        server.send(json!({"method": "notifications/initialized"}));
        server
    }

    pub(crate) fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.child.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    pub(crate) fn next(&self) -> Value {
        serde_json::from_str(&self.lines.recv_timeout(PATIENCE).unwrap()).unwrap()
    }

    pub(crate) fn start(&mut self, name: &str, arguments: Value) {
        let params = json!({"name": name, "arguments": arguments});
        self.send(json!({"id": 1, "method": "tools/call", "params": params}));
    }

    pub(crate) fn call(&mut self, name: &str, arguments: Value) -> Value {
        self.start(name, arguments);
        self.next()["result"].take()
    }

    /// The `error` of a call that has to fail.
    pub(crate) fn error(&mut self, name: &str, arguments: Value) -> Value {
        let result = self.call(name, arguments);
        assert_eq!(result["isError"], true, "{result}");
        serde_json::from_str::<Value>(text(&result)).unwrap()["error"].take()
    }

    /// The listing of one tool, or null.
    pub(crate) fn tool(&mut self, name: &str) -> Value {
        self.send(json!({"id": 2, "method": "tools/list"}));
        let reply = self.next();
        let mut tools = reply["result"]["tools"].as_array().unwrap().iter();
        tools.find(|tool| tool["name"] == name).cloned().unwrap_or_default()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(crate) fn text(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap()
}
