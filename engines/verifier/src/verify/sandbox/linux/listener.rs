//! The descriptor on which the kernel holds a server's system calls until they are answered.
//!
//! seccompiler builds filters but has no listener, and libseccomp would be a C library that every
//! user must install. So the three system calls are made here.
#![expect(unsafe_code, reason = "no pure-Rust crate that is kept up wraps these calls")]

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

pub(super) struct Listener(OwnedFd);

/// A system call that waits for its answer.
pub(super) struct Request {
    id: u64,
    pub(super) thread: u32,
    pub(super) number: i64,
    pub(super) arguments: [u64; 6],
}

pub(super) enum Answer {
    /// The kernel makes the call, as far as Landlock lets it.
    Proceed,
    /// The call is not made, and returns this.
    Return(Result<(), Errno>),
}

impl Listener {
    /// Binds this thread, and whatever it starts, by `filter`.
    pub(super) fn install(filter: &[libc::sock_filter]) -> io::Result<Self> {
        rustix::thread::set_no_new_privs(true)?;
        let len = filter.len().try_into().map_err(io::Error::other)?;
        let program = libc::sock_fprog { len, filter: filter.as_ptr().cast_mut() };
        // The second flag keeps a signal from making a call start again after it was carried out.
        let flags =
            libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
        // SAFETY: `program` describes a live slice, which the kernel copies and does not change.
        let descriptor = unsafe {
            libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program)
        };
        if descriptor < 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the descriptor is new, and nothing else owns it.
        Ok(Self(unsafe { OwnedFd::from_raw_fd(descriptor as RawFd) }))
    }

    /// The next call, or `None` once no process is left to make one.
    pub(super) fn next_request(&self) -> Option<Request> {
        loop {
            let mut polled = [PollFd::new(&self.0, PollFlags::IN)];
            match poll(&mut polled, None) {
                Err(Errno::INTR) => continue,
                Ok(_) if polled[0].revents().contains(PollFlags::IN) => {}
                _ => return None,
            }
            let data = libc::seccomp_data { nr: 0, arch: 0, instruction_pointer: 0, args: [0; 6] };
            let mut notice = libc::seccomp_notif { id: 0, pid: 0, flags: 0, data };
            // SAFETY: this request fills in one `seccomp_notif`, which must be zeroed beforehand.
            let status = unsafe {
                libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut notice)
            };
            // It fails if the caller has been killed meanwhile.
            if status == 0 {
                let libc::seccomp_notif { id, pid: thread, data, .. } = notice;
                return Some(Request { id, thread, number: data.nr.into(), arguments: data.args });
            }
        }
    }

    pub(super) fn answer(&self, request: &Request, answer: Answer) {
        let (error, flags) = match answer {
            Answer::Proceed => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Answer::Return(outcome) => (outcome.err().map_or(0, |it| -it.raw_os_error()), 0),
        };
        let mut response = libc::seccomp_notif_resp { id: request.id, val: 0, error, flags };
        // SAFETY: this request reads one `seccomp_notif_resp`. It fails only if the caller is gone.
        unsafe {
            libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut response);
        }
    }
}
