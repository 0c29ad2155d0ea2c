//! Ends what Rigor has started, even if Rigor itself is killed.

#[cfg(not(unix))]
mod other;
#[cfg(unix)]
mod unix;

#[cfg(not(unix))]
pub(crate) use self::other::Family;
#[cfg(unix)]
pub(crate) use self::unix::{Family, Watchdog};

/// What becomes of the descendants that have left their process group, when work ends in order.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Daemons {
    /// They may be what the user wanted, such as a browser or a background job.
    Spared,
    Ended,
}
