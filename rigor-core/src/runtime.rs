//! Lets the framework's blocking entry points be called from async code.

use tokio::runtime::Handle;

/// As much as the main thread usually has, so that a verb recurses alike wherever it runs.
pub(crate) const VERB_STACK_BYTES: usize = 8 << 20;

/// Runs `work`, which may block on a runtime of ours. tokio forbids that on a thread that drives
/// another, as under `#[tokio::main]`, so there the work gets a thread of its own.
pub(crate) fn outside_runtime<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let Ok(callers) = Handle::try_current() else {
        return work();
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(VERB_STACK_BYTES);
        let spawned = thread.spawn_scoped(scope, || {
            // A blocking verb may still spawn tasks on the caller's runtime.
            let _context = callers.enter();
            work()
        });
        let joined = spawned.expect("the system starts one more thread").join();
        joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
