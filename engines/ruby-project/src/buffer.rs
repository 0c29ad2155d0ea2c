//! An editor's unsaved text.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{ProjectError, Result, files};

/// Unsaved text that stands in for a file, which need not exist.
#[derive(Debug, Clone)]
pub struct Buffer {
    pub(crate) path: PathBuf,
    pub(crate) bytes: Arc<[u8]>,
}

impl Buffer {
    /// `bytes` in place of the file at `path`.
    pub fn new(path: PathBuf, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { path, bytes: bytes.into() }
    }

    /// The contents of `copy` in place of the file at `path`.
    pub fn read(path: PathBuf, copy: &Path) -> Result<Self> {
        let bytes = files::read_stream(copy).map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => ProjectError::PathNotFound {
                path: copy.to_owned(),
                hint: "Name the file that holds the unsaved text.".to_owned(),
            },
            _ => ProjectError::Unreadable { path: copy.to_owned(), cause },
        })?;
        Ok(Self::new(path, bytes))
    }
}
