//! The one error of the reader.

/// Why a text is not RBS.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The byte offset of the fault, a byte order mark included.
    pub offset: usize,
    /// What was expected there, and what was found.
    pub message: String,
}
