//! Writes lines in order, without ever making the protocol loop wait for a slow client.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use tokio_util::sync::DropGuard;

pub(super) struct Outgoing {
    queue: mpsc::Sender<Vec<u8>>,
    /// How many of the queued lines are not yet written.
    backlog: Arc<AtomicUsize>,
    /// The output again. Writing to it here spares a short reply the wait for another thread.
    direct: Option<File>,
}

pub(super) struct Writer(JoinHandle<io::Result<()>>);

/// `closed` is dropped once nothing more can be written.
pub(super) fn open(
    mut output: impl Write + Send + 'static,
    direct: Option<File>,
    closed: DropGuard,
) -> io::Result<(Outgoing, Writer)> {
    let (queue, queued) = mpsc::channel::<Vec<u8>>();
    let outgoing = Outgoing { queue, backlog: Arc::default(), direct };
    let backlog = outgoing.backlog.clone();
    let writer = thread::Builder::new().spawn(move || {
        let _closed = closed;
        for line in queued {
            output.write_all(&line)?;
            output.flush()?;
            backlog.fetch_sub(1, Ordering::Release);
        }
        Ok(())
    })?;
    Ok((outgoing, Writer(writer)))
}

impl Outgoing {
    pub(super) fn send(&self, line: String) -> io::Result<()> {
        let mut bytes = line.into_bytes();
        bytes.push(b'\n');
        if let Some(mut direct) = self.direct.as_ref()
            && self.backlog.load(Ordering::Acquire) == 0
            && has_room(direct, bytes.len())
        {
            // The writer meets any error again, and reports it.
            bytes.drain(..direct.write(&bytes).unwrap_or(0));
        }
        if bytes.is_empty() {
            return Ok(());
        }
        self.backlog.fetch_add(1, Ordering::Relaxed);
        self.queue.send(bytes).map_err(|_| ErrorKind::BrokenPipe.into())
    }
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

/// A pipe that polls as writable takes `PIPE_BUF` bytes without blocking.
#[cfg(unix)]
fn has_room(output: &File, bytes: usize) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    const PIPE_BUF: usize = if cfg!(target_os = "linux") { 4096 } else { 512 };
    let mut watched = [PollFd::new(output, PollFlags::OUT)];
    bytes <= PIPE_BUF
        && poll(&mut watched, Some(&Timespec::default())).is_ok()
        && watched[0].revents() == PollFlags::OUT
}

#[cfg(not(unix))]
fn has_room(_: &File, _: usize) -> bool {
    false
}
