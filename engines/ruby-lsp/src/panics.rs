//! Keeping a bug in one piece of work from ending the session.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rigor_core::Error;

/// Turns a panic into an error. All that `work` shares is immutable, or whole at every step.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        Error::internal(message.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic"))
    })
}
