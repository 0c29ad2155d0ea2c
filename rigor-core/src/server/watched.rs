//! Lets the protocol loop read a pipe or a socket itself, which spares each request the wait for
//! another thread.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::unix::fs::FileTypeExt;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::unix::pipe::Receiver;

use super::input::{self, Input};

/// A file or a terminal gets a thread, since not every system can watch one.
pub(super) fn open(file: File) -> io::Result<Input> {
    let kind = file.metadata()?.file_type();
    if kind.is_fifo() || kind.is_socket() {
        return Ok(Box::new(Watched(Receiver::from_file_unchecked(file)?)));
    }
    input::relayed(file)
}

/// The stream keeps its blocking mode, which other processes may share. So tokio only says when to
/// look, and never reads.
struct Watched(Receiver);

impl AsyncRead for Watched {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        loop {
            ready!(self.0.poll_read_ready(cx))?;
            match self.0.try_io(|| self.read_at_once(buffer.initialize_unfilled())) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                read => return Poll::Ready(read.map(|count| buffer.advance(count))),
            }
        }
    }
}

impl Watched {
    fn read_at_once(&self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut watched = [PollFd::new(&self.0, PollFlags::IN)];
        if retry_on_intr(|| poll(&mut watched, Some(&Timespec::default())))? == 0 {
            return Err(ErrorKind::WouldBlock.into());
        }
        Ok(retry_on_intr(|| rustix::io::read(&self.0, &mut *buffer))?)
    }
}
