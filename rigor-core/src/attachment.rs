//! Files that go with a tool's result.

/// An image, a sound or a document that a [`Report`](crate::Report) gives a client beside its text.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attachment {
    /// What it is known by, such as `file:///tmp/chart.png`.
    pub uri: String,
    /// Such as `image/png`.
    pub mime_type: String,
    /// The contents.
    pub bytes: Vec<u8>,
}

impl Attachment {
    /// `image/…` and `audio/…` reach the client as such, and any other type as an embedded resource.
    pub fn new(
        uri: impl Into<String>,
        mime_type: impl Into<String>,
        bytes: impl Into<Vec<u8>>,
    ) -> Self {
        Self { uri: uri.into(), mime_type: mime_type.into(), bytes: bytes.into() }
    }
}
