//! `rigor mcp`, as an agent's client sees it.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub(crate) struct Server {
    process: Child,
    replies: BufReader<ChildStdout>,
    requests: u64,
}

impl Server {
    pub(crate) fn start(folder: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rigor"));
        command.arg("mcp").current_dir(folder);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut server = Self { process, replies, requests: 0 };
        let client = json!({ "name": "benchmark", "version": "1" });
        let hello =
            json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client });
        server.request("initialize", hello);
        server.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        server
    }

    /// The time from sending a call to having read its reply.
    pub(crate) fn call(&mut self, tool: &str, arguments: Value) -> Duration {
        let start = Instant::now();
        let result = self.result(tool, arguments);
        let time = start.elapsed();
        assert_eq!(result["isError"], false, "{result}");
        time
    }

    pub(crate) fn result(&mut self, tool: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({ "name": tool, "arguments": arguments }))["result"].take()
    }

    /// Its resident memory.
    pub(crate) fn megabytes(&self) -> f64 {
        let id = self.process.id().to_string();
        let kibibytes = Command::new("ps").args(["-o", "rss=", "-p", &id]).output().unwrap().stdout;
        String::from_utf8_lossy(&kibibytes).trim().parse::<f64>().unwrap() * 1024.0 / 1e6
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.requests += 1;
        self.send(
            &json!({ "jsonrpc": "2.0", "id": self.requests, "method": method, "params": params }),
        );
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        line.parse().unwrap()
    }

    fn send(&mut self, message: &Value) {
        let input = self.process.stdin.as_mut().unwrap();
        input.write_all(format!("{message}\n").as_bytes()).unwrap();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        _ = self.process.wait();
    }
}
