//! The way between URIs and paths.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde::{Deserialize, Serialize};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// As the client spells it, since clients differ in what they escape.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Uri(String);

impl Uri {
    /// `path` is absolute.
    pub(crate) fn of(path: &Path) -> Self {
        let bytes = path.as_os_str().as_encoded_bytes();
        let bytes = bytes.strip_prefix(br"\\?\").unwrap_or(bytes);
        let slashed = |&byte: &u8| if char::from(byte) == MAIN_SEPARATOR { b'/' } else { byte };
        let bytes: Vec<u8> = bytes.iter().map(slashed).collect();
        let root = if bytes.starts_with(b"/") { "" } else { "/" };
        Self(format!("file://{root}{}", percent_encode(&bytes, ESCAPED)))
    }

    /// `None` unless it names a file on this machine.
    pub(crate) fn path(&self) -> Option<PathBuf> {
        let (scheme, rest) = self.0.split_once(':')?;
        let path = rest.strip_prefix("//").map_or(rest, |it| it.trim_start_matches("localhost"));
        let is_local = scheme.eq_ignore_ascii_case("file") && path.starts_with('/');
        is_local.then(|| native(percent_decode_str(path).collect()))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

#[cfg(unix)]
fn native(bytes: Vec<u8>) -> PathBuf {
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into()
}

/// A slash stands before the drive.
#[cfg(not(unix))]
fn native(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&bytes[1..]).replace('/', "\\").into()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_path_survives_the_round_trip() {
        let path = Path::new("/a b/é#?%41.rb");
        assert_eq!(Uri::of(path).as_str(), "file:///a%20b/%C3%A9%23%3F%2541.rb");
        assert_eq!(Uri::of(path).path().unwrap(), path);
    }

    #[test]
    fn only_local_files_have_paths() {
        let path = |uri: &str| Uri(uri.into()).path();
        for uri in ["file:///é.rb", "file:/%c3%a9.rb", "FILE://localhost/%C3%A9.rb"] {
            assert_eq!(path(uri), Some("/é.rb".into()), "{uri}");
        }
        for uri in ["untitled:Untitled-1", "git:/a.rb", "file://server/a.rb", "a.rb", ""] {
            assert_eq!(path(uri), None, "{uri}");
        }
    }
}
