//! Answers a server's watched system calls, and notes those that reach beyond its scratch folder.

use std::cell::Cell;
use std::fmt::Display;
use std::io;
use std::path::Path;

use rustix::io::Errno;

use super::address::{self, Address};
use super::caller::Caller;
use super::listener::{Answer, Listener};
use super::metadata::{Pinned, Setting};
use super::syscalls::{File, Property, Syscall};
use crate::verify::sandbox::{Act, Attempt, Oversight, Sandbox};

/// Writing to these changes nothing that lasts.
const STREAMS: [&str; 8] = [
    "/dev/full",
    "/dev/null",
    "/dev/ptmx",
    "/dev/pts",
    "/dev/random",
    "/dev/tty",
    "/dev/urandom",
    "/dev/zero",
];
/// Where libc asks for the name of a user or a host's settings, and where it sends its log.
const SYSTEM_SOCKETS: [&str; 7] = [
    "/dev/log",
    "/run/nscd",
    "/run/systemd/journal",
    "/run/systemd/userdb",
    "/var/lib/sss",
    "/var/run/nscd",
    "/var/run/nslcd",
];
const REFUSED: Answer = Answer::Return(Err(Errno::ACCESS));

pub(super) struct Supervisor {
    sandbox: Sandbox,
    has_listened: Cell<bool>,
}

impl Supervisor {
    pub(super) fn new(sandbox: Sandbox) -> Self {
        Self { sandbox, has_listened: Cell::new(false) }
    }

    /// Returns once all of the server's processes have ended.
    pub(super) fn serve(&self, listener: &Listener) {
        while let Some(request) = listener.next_request() {
            let call = Syscall::numbered(request.number).expect("the filter holds no other");
            let answer = Caller::of(&request).and_then(|caller| self.answer(&caller, call));
            listener.answer(&request, answer.unwrap_or_else(|_| self.answer_unread(call)));
        }
    }

    fn answer(&self, caller: &Caller, call: Syscall) -> io::Result<Answer> {
        let place = |file| caller.route(file).map(|route| route.place());
        match call {
            Syscall::Open { file, flags } => self.open(&place(file)?, caller.argument(flags) as i32),
            Syscall::OpenHow { file, how } => {
                let [flags] = caller.fields(how)?;
                self.open(&place(file)?, flags as i32);
            }
            Syscall::Truncate(file) => self.open(&place(file)?, libc::O_WRONLY | libc::O_CREAT),
            Syscall::Create(file) => self.create(&place(file)?),
            Syscall::Delete(file) => self.touch(Act::Delete, &place(file)?),
            Syscall::Rename { from, to } => {
                self.touch(Act::Move, &place(from)?);
                self.open(&place(to)?, libc::O_WRONLY | libc::O_CREAT);
            }
            Syscall::Run(file) => self.run(&place(file)?),
            Syscall::Listen => self.has_listened.set(true),
            Syscall::Set(file, property) => return self.set(caller, file, property),
            Syscall::Connect { address, length } => {
                return self.connect(caller, caller.argument(address), caller.argument(length));
            }
            Syscall::Send { header } => {
                let [address, length] = caller.fields(header)?;
                return self.connect(caller, address, length);
            }
            Syscall::SetUpRing => return Ok(Answer::Return(Err(Errno::NOSYS))),
        }
        Ok(Answer::Proceed)
    }

    /// A process can keep others from its memory. What only Rigor could have checked is refused.
    fn answer_unread(&self, call: Syscall) -> Answer {
        self.note(Act::Unreadable, "something that could not be read", false);
        match call {
            Syscall::SetUpRing => Answer::Return(Err(Errno::NOSYS)),
            Syscall::Set(..) if self.guards_files() => REFUSED,
            Syscall::Connect { .. } | Syscall::Send { .. } if self.guards_network() => REFUSED,
            _ => Answer::Proceed,
        }
    }

    fn open(&self, place: &Path, flags: i32) {
        let has = |flag| flags & flag == flag;
        let act = match place.exists() {
            // Such a file has no name, and goes with the process.
            _ if has(libc::O_TMPFILE) => return,
            false if has(libc::O_CREAT) => Act::Create,
            _ if has(libc::O_TRUNC) => Act::Write,
            _ if flags & libc::O_ACCMODE == libc::O_RDONLY => return,
            _ if has(libc::O_APPEND) => Act::Append,
            _ if has(libc::O_WRONLY) => Act::Write,
            _ => Act::Open,
        };
        self.touch(act, place);
    }

    /// `mkdir -p` tries each folder on its way.
    fn create(&self, place: &Path) {
        if place.symlink_metadata().is_err() {
            self.touch(Act::Create, place);
        }
    }

    /// A search of `PATH` tries each folder on its way.
    fn run(&self, program: &Path) {
        if program.exists() {
            self.note(Act::Run, program.file_name().unwrap_or_default().display(), false);
        }
    }

    fn set(&self, caller: &Caller, file: File, property: Property) -> io::Result<Answer> {
        let (route, setting) = (caller.route(file)?, Setting::read(caller, property)?);
        let file = match Pinned::open(&route) {
            Ok(file) => file,
            Err(_) if !self.guards_files() => return Ok(Answer::Proceed),
            Err(error) => return Ok(Answer::Return(Err(error))),
        };
        let outside = file.place()?.filter(|place| !place.starts_with(&self.sandbox.root));
        let is_needless = file.has(&setting);
        if let Some(place) = outside.as_ref().filter(|_| !is_needless) {
            self.touch(setting.act(), place);
        }
        Ok(match outside {
            _ if !self.guards_files() => Answer::Proceed,
            Some(_) if is_needless => Answer::Return(Ok(())),
            Some(_) => Answer::Return(Err(Errno::PERM)),
            None => Answer::Return(file.apply(&setting)),
        })
    }

    fn connect(&self, caller: &Caller, address: u64, length: u64) -> io::Result<Answer> {
        let length = if address == 0 { 0 } else { address::MAX_BYTES.min(length as u32 as usize) };
        let is_guarded = self.guards_network();
        let act = |may_be_own| match may_be_own && self.has_listened.get() {
            true => Act::ConnectNearby,
            false => Act::Connect,
        };
        match Address::parse(&caller.bytes(address, length)?) {
            None => return Ok(Answer::Proceed),
            // libc does this to sort a host's addresses, and sends nothing.
            Some(Address::Internet(address)) if address.port() == 0 => {}
            Some(Address::Internet(address)) => {
                self.note(act(address.ip().to_canonical().is_loopback()), address, is_guarded);
            }
            Some(Address::Abstract(name)) => {
                self.note(act(true), format_args!("@{name}"), is_guarded);
            }
            Some(Address::Path(path)) => {
                let place = caller.place_of(&path);
                if place.starts_with(&self.sandbox.root) {
                    return Ok(Answer::Proceed);
                }
                if !SYSTEM_SOCKETS.iter().any(|socket| path.starts_with(socket)) {
                    self.note(Act::Connect, place.display(), is_guarded);
                }
            }
        }
        Ok(if is_guarded { REFUSED } else { Answer::Proceed })
    }

    /// What happens in the scratch folder shows when its files are compared.
    fn touch(&self, act: Act, place: &Path) {
        let is_stream = STREAMS.iter().any(|stream| place.starts_with(stream));
        // A process's own descriptors and settings.
        let is_own = place.starts_with("/proc") && !place.starts_with("/proc/sys");
        if !place.starts_with(&self.sandbox.root) && !is_stream && !is_own {
            self.note(act, place.display(), self.guards_files());
        }
    }

    fn note(&self, act: Act, target: impl Display, is_blocked: bool) {
        self.sandbox.journal.record(Attempt { act, target: target.to_string(), is_blocked });
    }

    fn guards_files(&self) -> bool {
        self.sandbox.oversight != Oversight::Observed
    }

    fn guards_network(&self) -> bool {
        self.sandbox.oversight == Oversight::Confined
    }
}
