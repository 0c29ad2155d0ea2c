//! What we ask of glibc's allocator. Elsewhere, these do nothing.

/// By itself, glibc keeps what is freed in the middle of its heaps, and so the room for two analyses.
pub(super) fn return_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::malloc_trim(0);
}

/// Has each large block mapped by itself, so that its unused part takes no memory. glibc stops
/// doing so once such a block is freed, which suits only a program that will use the room again.
pub(super) fn map_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::mallopt(glibc::M_MMAP_THRESHOLD, 64 << 10);
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::ffi::c_int;

    pub(super) const M_MMAP_THRESHOLD: c_int = -3;

    // SAFETY: these are their signatures in `malloc.h`. Each takes any value, and locks the heap.
    #[expect(unsafe_code, reason = "the standard library has no such calls")]
    unsafe extern "C" {
        pub(super) safe fn malloc_trim(pad: usize) -> c_int;
        pub(super) safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
    }
}
