//! Telling from its metadata that a file is as it was.

use std::fs::{self, Metadata};
use std::path::Path;
use std::time::{Duration, SystemTime};

/// The coarsest clock of a common file system, FAT's. Two writes this close may share a time.
const TICK: Duration = Duration::from_secs(2);

/// What the metadata of a path was, just before the path was read.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stamp {
    /// `None` if the path leads nowhere.
    state: Option<State>,
    /// Whether the last change was so long ago that the next one must show.
    settled: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct State {
    identity: (u64, u64),
    size: u64,
    modified: SystemTime,
    /// Unlike `modified`, no program can set this back.
    changed: SystemTime,
}

impl Stamp {
    /// `reading_began` is no later than the first look at what the path holds.
    pub(crate) fn of(path: &Path, reading_began: SystemTime) -> Self {
        let state = fs::metadata(path).ok().map(|metadata| State::of(&metadata));
        let is_old = |state: State| {
            let age = reading_began.duration_since(state.modified.max(state.changed));
            age.is_ok_and(|age| age > TICK)
        };
        Self { state, settled: state.is_none_or(is_old) }
    }

    pub(crate) fn is_settled(self) -> bool {
        self.settled
    }

    /// Whether nothing can have changed between this stamp and a `later` one.
    pub(crate) fn holds(self, later: Self) -> bool {
        self.settled && self.state == later.state
    }

    /// Whether both are of one file or folder, changed or not.
    pub(crate) fn is_of_same_file(self, other: Self) -> bool {
        self.state.map(|it| it.identity) == other.state.map(|it| it.identity)
    }
}

impl State {
    #[cfg(unix)]
    fn of(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let time = |seconds: i64, nanoseconds: i64| {
            SystemTime::UNIX_EPOCH + Duration::new(seconds.max(0) as u64, nanoseconds as u32)
        };
        Self {
            identity: (metadata.dev(), metadata.ino()),
            size: metadata.len(),
            modified: time(metadata.mtime(), metadata.mtime_nsec()),
            changed: time(metadata.ctime(), metadata.ctime_nsec()),
        }
    }

    #[cfg(not(unix))]
    fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().unwrap_or_else(|_| SystemTime::now());
        let changed = metadata.created().unwrap_or(modified);
        Self { identity: (0, 0), size: metadata.len(), modified, changed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_stamp_taken_well_after_the_last_write_holds() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (now, later) = (SystemTime::now(), SystemTime::now() + 2 * TICK);
        let stamp = |at| Stamp::of(file.path(), at);
        assert!(!stamp(now).holds(stamp(later)));

        let settled = stamp(later);
        assert!(settled.holds(stamp(later)));
        fs::write(file.path(), "changed").unwrap();
        assert!(!settled.holds(stamp(later)));
    }
}
