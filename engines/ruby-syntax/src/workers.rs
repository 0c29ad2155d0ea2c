//! The threads on which trees are parsed and walked.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::STACK_BYTES;

/// Each thread reserves address space for its stack, and more than this gain little.
const MAX_THREADS: usize = 16;

/// Runs `work` on threads whose stacks hold the deepest tree that the parser accepts.
pub fn on_workers<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static WORKERS: LazyLock<ThreadPool> = LazyLock::new(|| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let wanted = std::env::var("RAYON_NUM_THREADS").ok().and_then(|it| it.parse().ok());
        ThreadPoolBuilder::new()
            .num_threads(wanted.filter(|&it| it > 0).unwrap_or(cores).min(MAX_THREADS))
            .stack_size(STACK_BYTES)
            .build()
            .expect("the system can start a thread")
    });
    WORKERS.install(work)
}
