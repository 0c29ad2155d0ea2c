//! Following an analysis, and stopping it.

/// Follows an analysis while it runs. `()` does nothing.
pub trait Observer: Sync {
    /// Whether to give up.
    fn cancelled(&self) -> bool;
    /// `done` of `total` steps are finished.
    fn progress(&self, done: usize, total: usize);
}

impl Observer for () {
    fn cancelled(&self) -> bool {
        false
    }

    fn progress(&self, _: usize, _: usize) {}
}

/// The [`Observer`] asked to stop.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the analysis was cancelled")]
pub struct Cancelled;
