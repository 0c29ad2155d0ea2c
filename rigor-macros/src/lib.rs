//! The derives of rigor-core.
