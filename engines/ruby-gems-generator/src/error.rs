//! Why a table could not be read or made.

use std::io;
use std::path::{Path, PathBuf};

/// A failure, with the path that it concerns.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file or folder could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// A folder could not be searched.
    #[error(transparent)]
    Search(#[from] walkdir::Error),
    /// The folder of sources is not laid out as it must be.
    #[error("{} has no gems; put each release in a folder GEM/RELEASE that has its lib", .0.display())]
    NoGems(PathBuf),
    /// A line of the table is not in its format.
    #[error("{}:{line} is not in the table's format; restore the file", path.display())]
    Malformed {
        /// The table's file.
        path: PathBuf,
        /// The line, counted from 1.
        line: usize,
    },
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }
}
