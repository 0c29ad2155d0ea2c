//! Ctrl-C. An agent has its own process group, so it would outlive a run that simply died.

use std::io;

use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinHandle;

pub(super) struct Interrupt {
    listener: JoinHandle<()>,
    _runtime: Runtime,
}

impl Interrupt {
    pub(super) fn watch() -> io::Result<Self> {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_io().build()?;
        let listener = runtime.spawn(runtime.block_on(async { next_signal() })?);
        Ok(Self { listener, _runtime: runtime })
    }

    pub(super) fn is_raised(&self) -> bool {
        self.listener.is_finished()
    }
}

#[cfg(unix)]
fn next_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn next_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
