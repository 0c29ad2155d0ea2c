//! Finding, naming and reading files.

mod globs;
mod kind;
mod languages;
mod names;
mod stamp;
mod trail;
mod walk;
#[cfg_attr(not(target_os = "linux"), path = "no_watch.rs")]
mod watch;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

pub(crate) use globs::{exclusions, expand, would_match};
pub use kind::is_view;
pub(crate) use kind::{Kind, is_data, is_ruby_shebang, is_script, is_signature};
pub use languages::other_language;
pub use names::real;
pub(crate) use names::{common_folder, escaped, normalize, relative, shown, slashed, unslashed};
pub(crate) use stamp::Stamp;
pub(crate) use trail::Trail;
pub(crate) use walk::{DEPENDENCY_FOLDERS, Found, Walker};
pub(crate) use watch::Watch;

/// Whether a file is Ruby, by its name or its first line.
pub fn is_ruby(path: &Path) -> bool {
    Kind::Ruby.resembles(path, is_script) && !is_data(path)
}

const MAX_MEGABYTES: u64 = 10;
const MAX_BYTES: u64 = MAX_MEGABYTES * 1024 * 1024;

/// Reads a regular file, unless it is over the size limit.
pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() {
        return Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder"));
    }
    // Opening a pipe would wait for a writer.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    check_size(metadata.len())?;
    fs::read(path)
}

/// Reads a file that another program owns, in which a stray byte spoils only its own line.
/// Each line of the result ends in `\n` alone.
pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    let bytes = read(path)?;
    if bytes.contains(&0) {
        return Err(io::Error::new(ErrorKind::InvalidData, "it is not UTF-8; save it as UTF-8"));
    }
    let text = String::from_utf8_lossy(&bytes);
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// Reads a file or a pipe, giving up at the size limit.
pub(crate) fn read_stream(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

fn check_size(bytes: u64) -> io::Result<()> {
    if bytes > MAX_BYTES {
        let message = format!("it is larger than the limit of {MAX_MEGABYTES} MB");
        return Err(io::Error::new(ErrorKind::FileTooLarge, message));
    }
    Ok(())
}
