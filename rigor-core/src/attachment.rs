//! Files that go with a tool's result.

use std::io;
use std::path::{Path, PathBuf};

use crate::Replacement;

/// How much the attachments of one result may hold.
pub(crate) const MAX_ATTACHED_BYTES: usize = 10 << 20;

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

    /// Writes it into `folder`, named after the end of its URI. A name that is taken gets a number.
    pub(crate) fn save(&self, folder: &Path) -> io::Result<PathBuf> {
        let last = self.uri.split(['?', '#']).next().and_then(|path| path.rsplit('/').next());
        let is_safe = |c: char| c.is_alphanumeric() || matches!(c, '.' | '-' | '_');
        let name = last.unwrap_or_default().replace(|c| !is_safe(c), "_");
        let name = Some(name.trim_matches('.')).filter(|it| !it.is_empty()).unwrap_or("attachment");
        let (stem, extension) = name.split_at(name.find('.').unwrap_or(name.len()));
        let mut path = folder.join(name);
        for number in 2_u64.. {
            if path.symlink_metadata().is_err() {
                break;
            }
            path = folder.join(format!("{stem}-{number}{extension}"));
        }
        match Replacement::stage(&path, &self.bytes).and_then(Replacement::commit) {
            Ok(()) => Ok(path),
            Err(error) => Err(io::Error::new(error.kind(), format!("{}: {error}", path.display()))),
        }
    }
}
