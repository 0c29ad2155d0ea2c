//! Converting between URIs and paths.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde::{Deserialize, Serialize};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// As the client spells it, since clients differ in what they escape.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Uri(String);

/// The names under which Windows shares the files of its Linux distributions.
#[cfg(unix)]
const WSL_HOSTS: [&str; 2] = ["wsl.localhost", "wsl$"];

impl Uri {
    /// `path` is absolute.
    pub(crate) fn of(path: &Path) -> Self {
        Self::of_slashed(&slashed(path))
    }

    /// The URI of a file in the folder that this one names.
    pub(crate) fn join(&self, relative: &Path) -> Self {
        let folder = self.0.strip_suffix('/').unwrap_or(&self.0);
        Self(format!("{folder}/{}", percent_encode(&slashed(relative), ESCAPED)))
    }

    /// `None` unless it names a file that this machine has a path for.
    pub(crate) fn path(&self) -> Option<PathBuf> {
        let (host, path) = self.host_and_path()?;
        native(&host, path)
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// A UNC path, `//host/share`, has its host in the URI's. A slash stands before a drive.
    fn of_slashed(path: &[u8]) -> Self {
        let (start, rest) = match path.strip_prefix(b"//?/UNC/") {
            Some(shared) => ("file://", shared),
            None => match path.strip_prefix(b"//?/").unwrap_or(path) {
                [b'/', b'/', rest @ ..] => ("file://", rest),
                [b'/', rest @ ..] | rest => ("file:///", rest),
            },
        };
        Self(format!("{start}{}", percent_encode(rest, ESCAPED)))
    }

    /// The host is empty for this machine. Some clients write another's after four slashes.
    fn host_and_path(&self) -> Option<(String, Vec<u8>)> {
        let (_, rest) = self.0.split_once(':').filter(|it| it.0.eq_ignore_ascii_case("file"))?;
        let (host, path) = match rest.strip_prefix("////").or(rest.strip_prefix("//")) {
            Some(rest) => rest.split_at(rest.find('/')?),
            None => ("", rest),
        };
        let host = percent_decode_str(host).decode_utf8().ok()?.to_ascii_lowercase();
        let host = if host == "localhost" { String::new() } else { host };
        path.starts_with('/').then(|| (host, percent_decode_str(path).collect()))
    }
}

fn slashed(path: &Path) -> Vec<u8> {
    let slashed = |&byte: &u8| if char::from(byte) == MAIN_SEPARATOR { b'/' } else { byte };
    path.as_os_str().as_encoded_bytes().iter().map(slashed).collect()
}

/// An editor on Windows may start the server in the distribution whose files it has open.
#[cfg(unix)]
fn native(host: &str, mut path: Vec<u8>) -> Option<PathBuf> {
    if WSL_HOSTS.contains(&host) {
        let distribution = path.iter().skip(1).take_while(|&&byte| byte != b'/').count();
        path.drain(..=distribution);
    } else if !host.is_empty() {
        return None;
    }
    let path = <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(path);
    Some(Path::new("/").join(path))
}

#[cfg(not(unix))]
fn native(host: &str, path: Vec<u8>) -> Option<PathBuf> {
    Some(on_windows(host, &path).into())
}

#[cfg(any(test, not(unix)))]
fn on_windows(host: &str, path: &[u8]) -> String {
    let path = String::from_utf8_lossy(path).replace('/', "\\");
    if host.is_empty() { path[1..].to_owned() } else { format!(r"\\{host}{path}") }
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
    fn a_unc_path_is_a_file() {
        for (uri, path) in [
            ("file://wsl.localhost/Ubuntu/a%20b.rb", r"\\wsl.localhost\Ubuntu\a b.rb"),
            ("file://wsl%24/Ubuntu/a.rb", r"\\wsl$\Ubuntu\a.rb"),
            ("file:///c%3A/a.rb", r"c:\a.rb"),
        ] {
            let (host, rest) = Uri(uri.into()).host_and_path().unwrap();
            assert_eq!(on_windows(&host, &rest), path);
            assert_eq!(Uri::of_slashed(path.replace('\\', "/").as_bytes()).as_str(), uri);
        }
        assert_eq!(Uri::of_slashed(b"//?/UNC/server/a.rb").as_str(), "file://server/a.rb");
        for uri in ["file://wsl.localhost/Ubuntu/app/a.rb", "file:////WSL%24/Debian/app/a.rb"] {
            assert_eq!(Uri(uri.into()).path(), Some("/app/a.rb".into()), "{uri}");
        }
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
