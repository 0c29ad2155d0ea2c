//! Runs a child process within limits of time and output.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod system;
#[cfg(unix)]
pub(super) mod warden;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use self::system::Running;

/// The longest that a cancellation or a time-out goes unnoticed. An exit is noticed sooner.
const TICK: Duration = Duration::from_millis(20);

/// How long a child has to tidy up between SIGTERM and SIGKILL.
#[cfg(unix)]
const GRACE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) time: Duration,
    /// The bytes that are kept of each stream.
    pub(super) output: usize,
}

pub(super) struct Ran {
    pub(super) end: End,
    pub(super) stdout: Capture,
    pub(super) stderr: Capture,
}

pub(super) enum End {
    Exited(ExitStatus),
    TimedOut,
    Cancelled,
}

/// The start of a stream. The rest is counted and dropped, so that the child can finish its work.
pub(super) struct Capture {
    kept: Vec<u8>,
    limit: usize,
    total: u64,
}

pub(super) fn run(
    mut command: Command,
    limits: Limits,
    is_cancelled: impl Fn() -> bool,
) -> io::Result<Ran> {
    let started = Instant::now();
    let mut streams =
        [(); 2].map(|()| Capture { kept: Vec::new(), limit: limits.output, total: 0 });
    let mut running = Running::start(command.stdin(Stdio::null()))?;
    let end = loop {
        if let Some(status) = running.follow(&mut streams, TICK)? {
            break End::Exited(status);
        } else if is_cancelled() {
            break End::Cancelled;
        } else if started.elapsed() >= limits.time {
            break End::TimedOut;
        }
    };
    running.finish(&mut streams)?;
    let [stdout, stderr] = streams;
    Ok(Ran { end, stdout, stderr })
}

/// Once an upgrade has replaced the file, Linux still runs the program that the tools describe.
pub(super) fn executable() -> io::Result<PathBuf> {
    let path = std::env::current_exe()?;
    let is_replaced = path.as_os_str().as_encoded_bytes().ends_with(b" (deleted)");
    Ok(if cfg!(target_os = "linux") && is_replaced { "/proc/self/exe".into() } else { path })
}

impl Default for Limits {
    /// Some clients take no result of more than about 25,000 tokens.
    fn default() -> Self {
        Self { time: Duration::from_secs(600), output: 100_000 }
    }
}

impl Capture {
    pub(super) fn into_text(self) -> String {
        let text = String::from_utf8_lossy(&self.kept);
        let (kept, total) = (self.kept.len(), self.total);
        if total == kept as u64 {
            return text.into_owned();
        }
        // The cut may fall inside a character.
        let text = text.strip_suffix(char::REPLACEMENT_CHARACTER).unwrap_or(&text);
        format!("{text}\n[Output truncated: these are the first {kept} of {total} bytes.]\n")
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = self.limit - self.kept.len();
        self.kept.extend_from_slice(&bytes[..bytes.len().min(room)]);
        self.total += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
