//! One run of a server, over its standard streams.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub struct Session {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    requests: u32,
}

impl Session {
    /// Starts the server and shakes hands. The time is from the spawn to its first reply.
    pub fn start(mut command: Command) -> (Self, Duration) {
        let start = Instant::now();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let input = child.stdin.take().expect("stdin is piped");
        let output = BufReader::new(child.stdout.take().expect("stdout is piped"));
        let mut session = Self { child, input, output, requests: 0 };
        let client = json!({ "name": "bench", "version": "1" });
        let hello =
            json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client });
        session.request("initialize", &hello);
        let elapsed = start.elapsed();
        session.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        (session, elapsed)
    }

    /// The result, and the time from the sending of the request to the end of the reply.
    pub fn request(&mut self, method: &str, params: &Value) -> (Value, Duration) {
        self.requests += 1;
        let id = self.requests;
        let start =
            self.send(&json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
        let mut line = String::new();
        self.output.read_line(&mut line).expect("the server replies");
        let elapsed = start.elapsed();
        let mut reply: Value = serde_json::from_str(&line).expect("the reply is JSON");
        assert!(reply["id"] == id && reply["result"].is_object(), "{method} gave {reply}");
        (reply["result"].take(), elapsed)
    }

    /// Ends the server, and returns the CPU time that it and its children used.
    pub fn finish(mut self) -> Duration {
        drop(self.input);
        let before = cpu_of_children();
        self.child.wait().expect("the server exits");
        cpu_of_children() - before
    }

    fn send(&mut self, message: &Value) -> Instant {
        let line = format!("{message}\n");
        let start = Instant::now();
        self.input.write_all(line.as_bytes()).expect("the server reads");
        start
    }
}

/// Counts a child only once it has been waited for.
fn cpu_of_children() -> Duration {
    // SAFETY: `rusage` is plain integers, and `getrusage` writes only to the one that it is given.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        assert_eq!(libc::getrusage(libc::RUSAGE_CHILDREN, &raw mut usage), 0);
        usage
    };
    let duration = |time: libc::timeval| {
        Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
    };
    duration(usage.ru_utime) + duration(usage.ru_stime)
}
