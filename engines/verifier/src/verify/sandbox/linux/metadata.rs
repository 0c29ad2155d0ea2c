//! Changes of mode, owner, times and attributes, which Landlock does not restrict.
//!
//! A path that was found to be inside could be swapped for a link before the kernel used it. So the
//! file is opened first, and Rigor makes the change itself, to the very file that it has checked.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::PathBuf;

use rustix::fs::{self, AtFlags, CWD, Gid, Mode, OFlags, Timespec, Timestamps, UTIME_NOW, Uid};
use rustix::io::Errno;

use super::caller::{Caller, Route};
use super::syscalls::{Precision, Property};
use crate::verify::sandbox::Act;

/// A file that stays the same, whatever becomes of its name.
pub(super) struct Pinned(OwnedFd);

pub(super) enum Setting {
    Mode(Mode),
    Owner(Option<Uid>, Option<Gid>),
    Times(Timestamps),
    Attributes,
}

impl Pinned {
    pub(super) fn open(route: &Route) -> Result<Self, Errno> {
        let link = if route.follows_link { OFlags::empty() } else { OFlags::NOFOLLOW };
        fs::open(&route.path, OFlags::PATH | OFlags::CLOEXEC | link, Mode::empty()).map(Self)
    }

    /// `None` for what has no name: a pipe, a socket, or a file that has been deleted.
    pub(super) fn place(&self) -> io::Result<Option<PathBuf>> {
        let place = std::fs::read_link(self.path())?;
        Ok((place.is_absolute() && fs::fstat(&self.0)?.st_nlink > 0).then_some(place))
    }

    pub(super) fn apply(&self, setting: &Setting) -> Result<(), Errno> {
        match setting {
            Setting::Mode(mode) => fs::chmod(self.path(), *mode),
            Setting::Owner(user, group) => fs::chown(self.path(), *user, *group),
            Setting::Times(times) => fs::utimensat(CWD, self.path(), times, AtFlags::empty()),
            // Many file systems have none, so programs are ready for this.
            Setting::Attributes => Err(Errno::NOTSUP),
        }
    }

    /// Whether the file is like that already, as when SQLite makes sure of a journal's owner.
    pub(super) fn has(&self, setting: &Setting) -> bool {
        fs::fstat(&self.0).is_ok_and(|status| match setting {
            Setting::Mode(mode) => Mode::from_raw_mode(status.st_mode) == *mode,
            Setting::Owner(user, group) => {
                user.is_none_or(|it| it.as_raw() == status.st_uid)
                    && group.is_none_or(|it| it.as_raw() == status.st_gid)
            }
            Setting::Times(_) | Setting::Attributes => false,
        })
    }

    fn path(&self) -> String {
        format!("/proc/self/fd/{}", self.0.as_raw_fd())
    }
}

impl Setting {
    pub(super) fn read(caller: &Caller, property: Property) -> io::Result<Self> {
        let id = |position| Some(caller.argument(position) as u32).filter(|id| *id != u32::MAX);
        Ok(match property {
            Property::Mode(it) => Self::Mode(Mode::from_raw_mode(caller.argument(it) as u32)),
            Property::Owner(it) => {
                Self::Owner(id(it).map(Uid::from_raw), id(it + 1).map(Gid::from_raw))
            }
            Property::Times(position, precision) => Self::Times(times(caller, position, precision)?),
            Property::Attributes => Self::Attributes,
        })
    }

    pub(super) fn act(&self) -> Act {
        match self {
            Self::Mode(_) => Act::SetMode,
            Self::Owner(..) => Act::SetOwner,
            Self::Times(_) => Act::SetTimes,
            Self::Attributes => Act::SetAttributes,
        }
    }
}

fn times(caller: &Caller, position: usize, precision: Precision) -> io::Result<Timestamps> {
    let time = |seconds: u64, nanoseconds: u64| Timespec {
        tv_sec: seconds as i64,
        tv_nsec: nanoseconds as i64,
    };
    let pairs = |scale: u64| {
        let [accessed, access_part, modified, modified_part] = caller.fields(position)?;
        let both = [(accessed, access_part), (modified, modified_part)];
        io::Result::Ok(both.map(|(seconds, part)| time(seconds, part.saturating_mul(scale))))
    };
    let [last_access, last_modification] = match precision {
        _ if caller.argument(position) == 0 => [Timespec { tv_sec: 0, tv_nsec: UTIME_NOW }; 2],
        Precision::Seconds => caller.fields(position)?.map(|seconds| time(seconds, 0)),
        Precision::Microseconds => pairs(1000)?,
        Precision::Nanoseconds => pairs(1)?,
    };
    Ok(Timestamps { last_access, last_modification })
}
