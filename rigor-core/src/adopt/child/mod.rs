//! Runs a child process within limits of time and output.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod system;
#[cfg(unix)]
pub(super) mod warden;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use self::system::Running;

/// The longest that a cancellation or a time-out goes unnoticed. An exit is noticed sooner.
const TICK: Duration = Duration::from_millis(20);

/// A longer line of standard error is no message, and waits for the result.
const MAX_MESSAGE_BYTES: usize = 1000;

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
    pub(super) kept: Vec<u8>,
    limit: usize,
    pub(super) total: u64,
}

/// `on_message` gets each line of standard error as it comes.
pub(super) fn run(
    mut command: Command,
    stdin: &[u8],
    limits: Limits,
    is_cancelled: impl Fn() -> bool,
    mut on_message: impl FnMut(&[u8]),
) -> io::Result<Ran> {
    let started = Instant::now();
    let mut streams =
        [(); 2].map(|()| Capture { kept: Vec::new(), limit: limits.output, total: 0 });
    let mut running = Running::start(&mut command, stdin)?;
    let mut told = 0;
    let end = loop {
        let exit = running.follow(&mut streams, TICK)?;
        told += tell(&streams[1].kept[told..], &mut on_message);
        if let Some(status) = exit {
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

/// Passes on the whole lines of `bytes`, and returns their size. A bar ends each state with `\r`.
fn tell(bytes: &[u8], on_message: impl FnMut(&[u8])) -> usize {
    let is_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let whole = bytes.iter().rposition(is_end).map_or(0, |end| end + 1);
    let lines = bytes[..whole].split(is_end).map(<[u8]>::trim_ascii);
    lines.filter(|line| (1..=MAX_MESSAGE_BYTES).contains(&line.len())).for_each(on_message);
    whole
}

/// Once an upgrade has replaced the file, Linux still runs the program that the tools describe.
pub(super) fn executable() -> io::Result<PathBuf> {
    let path = std::env::current_exe()?;
    let is_replaced = path.as_os_str().as_encoded_bytes().ends_with(b" (deleted)");
    Ok(if cfg!(target_os = "linux") && is_replaced { "/proc/self/exe".into() } else { path })
}

impl Capture {
    pub(super) fn is_whole(&self) -> bool {
        self.total == self.kept.len() as u64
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
