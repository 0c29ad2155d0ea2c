//! Reads the files that ready-made verbs are pointed at.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

pub(super) const BOM: &str = "\u{feff}";

const MAX_MEBIBYTES: u64 = 64;

/// An error names the file.
pub(super) fn read(path: &Path) -> io::Result<String> {
    let limit = MAX_MEBIBYTES << 20;
    let read = || {
        let mut bytes = Vec::new();
        File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit {
            return Err(io::Error::other(format!("is larger than {MAX_MEBIBYTES} MiB")));
        }
        String::from_utf8(bytes)
            .map_err(|_| io::Error::new(ErrorKind::InvalidData, "is not UTF-8; save it as UTF-8"))
    };
    read().map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}
