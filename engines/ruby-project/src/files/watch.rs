//! The kernel's word that some files and folders are untouched, which saves a look at each.
//!
//! inotify queues an event before the call that caused it returns, so an empty queue is proof.
//! What the events say is never used: after any of them, every path is looked at.

use std::fs::{self, File};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
use rustix::io::Errno;

/// The file systems that change only through this kernel, as `statfs` names them:
/// ext4, XFS, Btrfs, ZFS, F2FS, bcachefs, tmpfs and overlayfs.
const LOCAL: [u32; 8] = [
    0xEF53,
    0x5846_5342,
    0x9123_683E,
    0x2FC1_2FC1,
    0xF2F5_2010,
    0xCA45_1A4E,
    0x0102_1994,
    0x794C_7630,
];

/// Looking at fewer paths than this costs too little to be worth a watch.
const LEAST_WATCHED: usize = 256;

/// A watch takes at most one in this many of the user's watches, which editors need too.
const SHARE_OF_WATCHES: usize = 8;

const OF_ITSELF: WatchFlags =
    WatchFlags::ATTRIB.union(WatchFlags::DELETE_SELF).union(WatchFlags::MOVE_SELF);

pub(crate) struct Watch {
    events: OwnedFd,
    /// A mount changes what a path leads to, and inotify does not tell of that.
    mounts: File,
    has_gap: AtomicBool,
}

impl Watch {
    /// `None` if so many `paths` are too few to be worth a watch, or more than the system can spare.
    pub(crate) fn new(paths: usize) -> Option<Self> {
        if paths < LEAST_WATCHED {
            return None;
        }
        let limit = fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").ok()?;
        if paths > limit.trim().parse::<usize>().ok()? / SHARE_OF_WATCHES {
            return None;
        }
        Some(Self {
            events: inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?,
            mounts: File::open("/proc/self/mounts").ok()?,
            has_gap: AtomicBool::new(false),
        })
    }

    /// Watches the names in the folder that is now at `path`.
    pub(crate) fn folder(&self, path: &Path) {
        self.add(path, WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE);
    }

    /// Watches only that the folder which is now at `path` stays there.
    pub(crate) fn place(&self, path: &Path) {
        self.add(path, WatchFlags::empty());
    }

    /// Watches the file that is now at `path`. Its folder would not tell of a write through a hard link.
    pub(crate) fn file(&self, path: &Path) {
        self.add(path, WatchFlags::MODIFY | WatchFlags::CLOSE_WRITE);
    }

    /// Whether every path could be watched.
    pub(crate) fn is_whole(&self) -> bool {
        !self.has_gap.load(Ordering::Relaxed)
    }

    /// Whether nothing has happened since this was last asked.
    pub(crate) fn was_quiet(&self) -> bool {
        let mut mounts = [PollFd::new(&self.mounts, PollFlags::PRI)];
        let mut is_quiet = poll(&mut mounts, Some(&Timespec::default())) == Ok(0);
        // One read, so that a busy writer cannot hold the call up. What is left counts next time.
        is_quiet &= rustix::io::read(&self.events, &mut [0; 1 << 15]) == Err(Errno::AGAIN);
        is_quiet && self.is_whole()
    }

    fn add(&self, path: &Path, changes: WatchFlags) {
        let is_watched = self.is_whole()
            && rustix::fs::statfs(path).is_ok_and(|it| LOCAL.contains(&(it.f_type as u32)))
            && inotify::add_watch(&self.events, path, changes | OF_ITSELF).is_ok();
        self.has_gap.fetch_or(!is_watched, Ordering::Relaxed);
    }
}
