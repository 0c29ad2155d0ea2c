//! A child in a process group of its own. One thread polls its pipes and its exit.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use super::warden::{self, Ward};
use super::{Capture, GRACE};

/// How often to look for an exit that nothing announces.
const GLANCE: Duration = Duration::from_micros(250);

/// As much as a pipe usually holds.
const CHUNK_BYTES: usize = 64 << 10;

/// Dropping it ends the group, unless the child has exited by itself.
pub(super) struct Running<'a> {
    child: Child,
    /// Until the child has been given all its input.
    feed: Option<Feed<'a>>,
    /// Standard output and error, until each is closed.
    pipes: [Option<File>; 2],
    /// Readable once the child has exited, where the system has such a thing.
    exit: Option<OwnedFd>,
    is_reaped: bool,
    _ward: Ward,
}

struct Feed<'a> {
    rest: &'a [u8],
    pipe: PipeWriter,
    /// Without a reader, a write would raise SIGPIPE, which many programs choose to die of.
    _reader: PipeReader,
}

impl<'a> Running<'a> {
    pub(super) fn start(command: &mut Command, stdin: &'a [u8]) -> io::Result<Self> {
        let mut feed = None;
        if stdin.is_empty() {
            command.stdin(Stdio::null());
        } else {
            let (reader, pipe) = io::pipe()?;
            ioctl_fionbio(&pipe, true)?;
            command.stdin(reader.try_clone()?);
            feed = Some(Feed { rest: stdin, pipe, _reader: reader });
        }
        let (mut child, _ward) =
            warden::spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        let pipes = [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(Into::into)];
        let (pipes, exit) = (pipes.map(|pipe| pipe.map(File::from)), exit_notice(&child));
        Ok(Self { child, feed, pipes, exit, is_reaped: false, _ward })
    }

    /// Waits up to `patience` for output or an exit.
    pub(super) fn follow(
        &mut self,
        streams: &mut [Capture; 2],
        patience: Duration,
    ) -> io::Result<Option<ExitStatus>> {
        self.write_input()?;
        let pipes = self.pipes.iter().flatten().map(AsFd::as_fd);
        let mut watched: Vec<_> = (pipes.chain(self.exit.as_ref().map(AsFd::as_fd)))
            .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN))
            .chain(self.feed.as_ref().map(|feed| PollFd::new(&feed.pipe, PollFlags::OUT)))
            .collect();
        let patience = if watched.is_empty() { GLANCE } else { patience };
        match poll(&mut watched, Timespec::try_from(patience).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let ready: Vec<_> = watched.iter().map(|fd| !fd.revents().is_empty()).collect();
        let open = self.pipes.iter_mut().zip(streams).filter(|(pipe, _)| pipe.is_some());
        let mut chunk = [0; CHUNK_BYTES];
        for ((pipe, stream), _) in open.zip(ready).filter(|&(_, is_ready)| is_ready) {
            match pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(&mut chunk))? {
                0 => *pipe = None,
                count => stream.write_all(&chunk[..count])?,
            }
        }
        let status = self.child.try_wait()?;
        self.is_reaped = status.is_some();
        Ok(status)
    }

    /// Takes what the pipes hold now. A process that the child left running may never close them.
    pub(super) fn finish(mut self, streams: &mut [Capture; 2]) -> io::Result<()> {
        self.end();
        for (pipe, stream) in self.pipes.iter().zip(streams) {
            if let Some(pipe) = pipe {
                io::copy(&mut pipe.take(ioctl_fionread(pipe)?), stream)?;
            }
        }
        Ok(())
    }

    /// Writes what the pipe has room for, and closes it after the last byte.
    fn write_input(&mut self) -> io::Result<()> {
        let Some(Feed { rest, pipe, .. }) = &mut self.feed else {
            return Ok(());
        };
        match pipe.write(rest) {
            Ok(count) if count == rest.len() => self.feed = None,
            Ok(count) => *rest = &rest[count..],
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// The child is reaped last: until then, its id cannot pass to another group.
    fn end(&mut self) {
        if std::mem::replace(&mut self.is_reaped, true) {
            return;
        }
        let (leader, asked) = (Pid::from_child(&self.child), Instant::now());
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        // A signal fails only if there is nobody left to take it.
        let _ = kill_process_group(leader, Signal::TERM);
        while asked.elapsed() < GRACE && matches!(waitid(WaitId::Pid(leader), peek), Ok(None)) {
            std::thread::sleep(GLANCE);
        }
        let _ = kill_process_group(leader, Signal::KILL);
        // It may have moved to another group.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.end();
    }
}

#[cfg(target_os = "linux")]
fn exit_notice(child: &Child) -> Option<OwnedFd> {
    use rustix::process::{PidfdFlags, pidfd_open};
    pidfd_open(Pid::from_child(child), PidfdFlags::empty()).ok()
}

#[cfg(not(target_os = "linux"))]
fn exit_notice(_: &Child) -> Option<OwnedFd> {
    None
}
