//! Any failure stops the build, and is only printed.

pub(crate) type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
