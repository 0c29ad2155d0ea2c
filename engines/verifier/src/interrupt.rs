//! Ctrl-C and SIGTERM, after which a command still ends in order and reports what it has.
//!
//! SIGHUP is left alone, since a handler would undo `nohup`. Watchdogs clean up after it.

use std::sync::LazyLock;
use std::{io, thread};

use tokio::runtime::Builder;
use tokio::sync::watch::Sender;

static RAISED: LazyLock<Sender<bool>> = LazyLock::new(Sender::default);

/// Takes over SIGINT and SIGTERM for good. After either, every request fails with
/// [`Fault::Interrupted`](crate::Fault::Interrupted), so that servers are ended and scratch copies removed on the way out.
pub fn catch_interrupts() -> io::Result<()> {
    let runtime = Builder::new_current_thread().enable_io().build()?;
    let signal = runtime.block_on(async { next_signal() })?;
    let listen = move || {
        runtime.block_on(signal);
        RAISED.send_replace(true);
    };
    thread::Builder::new().spawn(listen).map(drop)
}

pub(crate) fn is_raised() -> bool {
    *RAISED.borrow()
}

/// Does `work`, but no more of it once an interrupt has come.
pub(crate) async fn until_raised(work: impl Future<Output = ()>) {
    let mut raised = RAISED.subscribe();
    tokio::select! {
        biased;
        _ = raised.wait_for(|is_raised| *is_raised) => {}
        () = work => {}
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
