//! Locks that outlive a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Each value under a lock here is whole at every step, so a panic elsewhere has not spoilt it.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
