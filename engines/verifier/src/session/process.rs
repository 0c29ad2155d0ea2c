//! A local server's process, and the transport over its standard streams.
//!
//! rmcp's own transport skips junk and keeps no record of a death. Here both are findings.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStderr, ChildStdout, Command, Stdio};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, OnceLock, mpsc};
use std::thread;
use std::time::Duration;

use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, ServerJsonRpcMessage};
use tokio::sync::mpsc::{Receiver, Sender, channel};

use super::{Fault, MAX_ANSWER_BYTES};
use crate::children::{Daemons, Family, Spawn};
use crate::secrets::Mask;
use crate::text::{excerpt, printable};

/// The most lines that may follow one request.
const MAX_LINES: usize = 50_000;
const STDERR_BYTES: usize = 16 << 10;
const STDERR_LINES: usize = 10;
/// How long a server may take to exit by itself.
const GRACE: Duration = Duration::from_millis(500);

/// A running server. Dropping this kills it, with its process group.
pub(super) struct Process(Arc<Shared>);

#[derive(Clone)]
pub(super) struct Pipes {
    shared: Arc<Shared>,
    incoming: Arc<tokio::sync::Mutex<Receiver<ServerJsonRpcMessage>>>,
}

struct Shared {
    family: Mutex<Option<Family>>,
    stdin: Mutex<Option<mpsc::Sender<Vec<u8>>>>,
    stderr: Mutex<Tail>,
    stderr_closed: Condvar,
    fault: OnceLock<Fault>,
    mask: Mask,
    bytes_since_request: AtomicUsize,
    lines_since_request: AtomicUsize,
}

#[derive(Default)]
struct Tail {
    bytes: Vec<u8>,
    closed: bool,
}

impl Process {
    pub(super) fn spawn(
        command: &mut Command,
        spawn: Spawn<'_>,
        daemons: Daemons,
        mask: &Mask,
    ) -> Result<(Self, Pipes), Fault> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut family =
            Family::spawn(command, spawn, daemons).map_err(|cause| not_started(command, &cause))?;
        let child = &mut family.leader;
        let mut stdin = child.stdin.take().expect("it is piped");
        let stdout = child.stdout.take().expect("it is piped");
        let stderr = child.stderr.take().expect("it is piped");

        let (outgoing, lines) = mpsc::channel::<Vec<u8>>();
        let (messages, incoming) = channel(16);
        let shared = Arc::new(Shared {
            family: Mutex::new(Some(family)),
            stdin: Mutex::new(Some(outgoing)),
            stderr: Mutex::default(),
            stderr_closed: Condvar::new(),
            fault: OnceLock::new(),
            mask: mask.clone(),
            bytes_since_request: AtomicUsize::new(0),
            lines_since_request: AtomicUsize::new(0),
        });
        let (reader, listener) = (shared.clone(), shared.clone());
        thread::spawn(move || lines.iter().try_for_each(|line| stdin.write_all(&line)));
        thread::spawn(move || listener.keep_tail(stderr));
        thread::spawn(move || {
            let mut stdout = BufReader::new(stdout);
            let fault = reader.relay(&mut stdout, &messages);
            // Set before `messages` is dropped, so whoever sees the transport close finds the cause.
            reader.fault.get_or_init(|| fault);
            if !reader.has_hung_up() {
                reader.kill();
            }
        });
        Ok((Self(shared.clone()), Pipes { shared, incoming: Arc::new(incoming.into()) }))
    }

    /// What ended the connection, if it has ended.
    pub(super) fn fault(&self) -> Option<Fault> {
        self.0.fault.get().cloned()
    }

    /// Ends the server's input. What it has started is left to finish, even once it has exited.
    pub(super) fn hang_up(&self) {
        self.0.stdin.lock().unwrap().take();
    }

    /// Ends the server's input, and kills whatever is left after a moment.
    pub(super) fn close(&self) {
        self.hang_up();
        self.0.await_exit();
        self.kill();
    }

    pub(super) fn reap(&self) {
        self.0.family.lock().unwrap().iter_mut().for_each(Family::reap);
    }

    pub(super) fn kill(&self) {
        self.hang_up();
        self.0.kill();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Shared {
    /// Passes messages on until the server does wrong.
    fn relay(
        &self,
        stdout: &mut BufReader<ChildStdout>,
        messages: &Sender<ServerJsonRpcMessage>,
    ) -> Fault {
        let mut line = Vec::new();
        loop {
            line.clear();
            let mut limited = stdout.take(MAX_ANSWER_BYTES as u64 + 1);
            let Ok(length @ 1..) = limited.read_until(b'\n', &mut line) else {
                let closed = || Fault::Unreachable("the connection is closed".into());
                return if self.has_hung_up() { closed() } else { self.death() };
            };
            if self.bytes_since_request.fetch_add(length, Relaxed) + length > MAX_ANSWER_BYTES {
                return Fault::too_large();
            }
            if self.lines_since_request.fetch_add(1, Relaxed) >= MAX_LINES {
                return Fault::Flooded(format!("more than {MAX_LINES} lines"));
            }
            match decode(&line, &self.mask) {
                // With no receiver the session is closing, and the server may finish writing.
                Ok(Some(message)) => drop(messages.blocking_send(message)),
                Ok(None) => {}
                Err(fault) => return fault,
            }
        }
    }

    fn has_hung_up(&self) -> bool {
        self.stdin.lock().unwrap().is_none()
    }

    fn keep_tail(&self, mut stderr: ChildStderr) {
        let mut chunk = [0; 8192];
        while let Ok(length @ 1..) = stderr.read(&mut chunk) {
            let bytes = &mut self.stderr.lock().unwrap().bytes;
            bytes.extend(&chunk[..length]);
            // More than is shown, so that a secret across the cut is recognised.
            bytes.drain(..bytes.len().saturating_sub(2 * STDERR_BYTES));
        }
        self.stderr.lock().unwrap().closed = true;
        self.stderr_closed.notify_all();
    }

    /// Watches stderr and not the process, which must stay unreaped for its id to be safe to kill.
    fn await_exit(&self) {
        let tail = self.stderr.lock().unwrap();
        drop(self.stderr_closed.wait_timeout_while(tail, GRACE, |tail| !tail.closed));
    }

    fn death(&self) -> Fault {
        self.await_exit();
        let status = self.kill().unwrap_or_else(|| "closed".into());
        let text = self.mask.tail(&self.stderr.lock().unwrap().bytes, STDERR_BYTES);
        let lines: Vec<_> = text.trim_end().lines().collect();
        let last = &lines[lines.len().saturating_sub(STDERR_LINES)..];
        Fault::Died {
            status,
            stderr: last.iter().map(|line| excerpt(line)).collect::<Vec<_>>().join("\n"),
        }
    }

    /// Returns how the process ended, the first time.
    fn kill(&self) -> Option<String> {
        // Held to the end, so that no caller returns while the server still runs.
        let mut slot = self.family.lock().unwrap();
        slot.take()?.kill().ok().map(|status| status.to_string())
    }
}

impl Pipes {
    pub(super) fn send(&self, message: &ClientJsonRpcMessage) -> serde_json::Result<()> {
        if matches!(message, JsonRpcMessage::Request(_)) {
            self.shared.bytes_since_request.store(0, Relaxed);
            self.shared.lines_since_request.store(0, Relaxed);
        }
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        // If the server has stopped reading, its stdout will tell why.
        if let Some(stdin) = &*self.shared.stdin.lock().unwrap() {
            _ = stdin.send(line);
        }
        Ok(())
    }

    pub(super) async fn receive(&self) -> Option<ServerJsonRpcMessage> {
        self.incoming.lock().await.recv().await
    }
}

/// The message on `line`, unless it is blank or a notification, which nothing here listens to.
fn decode(line: &[u8], mask: &Mask) -> Result<Option<ServerJsonRpcMessage>, Fault> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    if line.is_empty() {
        return Ok(None);
    }
    let junk = || Fault::Junk(mask.excerpt(&String::from_utf8_lossy(line)));
    let value: serde_json::Value = serde_json::from_slice(line).map_err(|_| junk())?;
    if value["jsonrpc"] == "2.0" && value["method"].is_string() && value.get("id").is_none() {
        return Ok(None);
    }
    serde_json::from_value(value).map(Some).map_err(|_| junk())
}

fn not_started(command: &Command, cause: &io::Error) -> Fault {
    let problem = match command.get_current_dir() {
        Some(folder) if !folder.is_dir() => format!("there is no folder {}", folder.display()),
        _ => format!("`{}` did not start: {cause}", command.get_program().display()),
    };
    Fault::Unreachable(printable(&problem))
}
