//! A Tokio runtime for blocking code to call into.

use std::io;
use std::ops::Deref;
use std::thread::{self, JoinHandle};

use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;

/// Its tasks run on a thread of its own, between calls too. Dropping it ends them, and waits for
/// those that block.
///
/// Tokio's multi-threaded runtime would do the same, but has every task compiled a second time.
pub(crate) struct Runtime {
    handle: Handle,
    driver: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Runtime {
    /// At most `blocking_tasks` run at once.
    pub(crate) fn start(blocking_tasks: usize) -> io::Result<Self> {
        let mut builder = Builder::new_current_thread();
        let runtime = builder.max_blocking_threads(blocking_tasks).enable_all().build()?;
        let (handle, (stop, stopped)) = (runtime.handle().clone(), oneshot::channel());
        let thread = thread::Builder::new().spawn(move || _ = runtime.block_on(stopped))?;
        Ok(Self { handle, driver: Some((stop, thread)) })
    }
}

impl Deref for Runtime {
    type Target = Handle;

    fn deref(&self) -> &Handle {
        &self.handle
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.driver.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}
