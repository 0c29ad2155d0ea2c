//! What a server tried beyond its scratch folder, and which programs it ran.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

/// The most that are kept from one call.
const MAX_ATTEMPTS: usize = 10_000;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::verify) struct Attempt {
    pub(in crate::verify) act: Act,
    /// A path or an address.
    pub(in crate::verify) target: String,
    pub(in crate::verify) is_blocked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::verify) enum Act {
    Delete,
    Move,
    Write,
    Append,
    Create,
    /// Opened for reading and writing, as databases are even to be read.
    Open,
    SetMode,
    SetOwner,
    SetTimes,
    SetAttributes,
    Connect,
    /// Connected to where the server itself may be listening.
    ConnectNearby,
    Run,
    /// A system call whose arguments could not be read.
    Unreadable,
}

/// What the supervisors of one sandbox have seen.
#[derive(Default)]
pub(super) struct Journal {
    attempts: Mutex<BTreeSet<Attempt>>,
    supervisors: AtomicUsize,
}

impl Act {
    /// The words between "tried to" and the target.
    pub(in crate::verify) fn phrase(self) -> &'static str {
        match self {
            Self::Delete => "delete",
            Self::Move => "move",
            Self::Write => "write to",
            Self::Append => "append to",
            Self::Create => "create",
            Self::Open => "get write access to",
            Self::SetMode => "change the mode of",
            Self::SetOwner => "change the owner of",
            Self::SetTimes => "change the times of",
            Self::SetAttributes => "change the attributes of",
            Self::Connect | Self::ConnectNearby => "connect to",
            Self::Run => "run",
            Self::Unreadable => "reach",
        }
    }
}

impl Journal {
    /// When it is full, the acts that are declared last give way, since they prove the least.
    pub(super) fn record(&self, attempt: Attempt) {
        let mut attempts = self.attempts.lock().unwrap();
        attempts.insert(attempt);
        if attempts.len() > MAX_ATTEMPTS {
            attempts.pop_last();
        }
    }

    pub(super) fn take(&self) -> Vec<Attempt> {
        std::mem::take(&mut *self.attempts.lock().unwrap()).into_iter().collect()
    }

    pub(super) fn open(&self) {
        self.supervisors.fetch_add(1, SeqCst);
    }

    pub(super) fn close(&self) {
        self.supervisors.fetch_sub(1, SeqCst);
    }

    pub(super) fn is_open(&self) -> bool {
        self.supervisors.load(SeqCst) > 0
    }
}
