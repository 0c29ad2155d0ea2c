//! The project's own signatures: its RBS files and inline annotations.

/// What the signatures say, by owner and name.
#[derive(Default)]
pub(crate) struct Declarations {}
