//! Ends what Rigor has started, even if Rigor itself is killed.

#[cfg(not(unix))]
mod other;
#[cfg(unix)]
mod unix;

use std::io;
use std::process::{Child, Command};

#[cfg(not(unix))]
pub(crate) use self::other::Family;
#[cfg(unix)]
pub(crate) use self::unix::{Family, Watchdog};

/// How the variable begins by which a process's descendants are known.
pub(crate) const MARK_PREFIX: &str = "RIGOR_STARTED_";

/// What starts a process: [`Command::spawn`], or a sandbox.
pub(crate) type Spawn<'a> = &'a dyn Fn(&mut Command) -> io::Result<Child>;

/// What becomes of the descendants that have left their process group, when work ends in order.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Daemons {
    /// They may be what the user wanted, such as a browser or a background job.
    Spared,
    Ended,
}
