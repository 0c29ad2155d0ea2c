//! The several names of one path.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

/// The replacement character. Unlike `\` and `%`, it means nothing in a path, a glob or a URL.
const ESCAPE: &str = "\u{fffd}";

/// `path` without `.` components, and with each `..` that follows a name resolved.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            // After a link, `..` is the parent of the link's target.
            Component::ParentDir if normal.file_name().is_some() && !normal.is_symlink() => {
                normal.pop();
            }
            other => normal.push(other),
        }
    }
    normal
}

/// The absolute `path` with its links resolved, as far as it exists. This is a file's identity.
pub fn real(path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|ancestor| {
        let mut real = ancestor.canonicalize().ok()?;
        real.extend(path.strip_prefix(ancestor).ok()?);
        Some(real)
    });
    resolved.unwrap_or_else(|| path.to_owned())
}

/// The way from the folder `base` to `path`. Both are absolute.
pub(crate) fn relative(path: &Path, base: &Path) -> PathBuf {
    let way = base.ancestors().enumerate().find_map(|(steps, ancestor)| {
        let down = path.strip_prefix(ancestor).ok()?;
        let up = std::iter::repeat_n(Component::ParentDir, steps);
        Some(up.chain(down.components()).collect())
    });
    way.unwrap_or_else(|| path.to_owned())
}

/// `path` as text, with `/` between its parts on every system. No two paths have the same text.
pub(crate) fn slashed(path: &Path) -> String {
    escaped(path.as_os_str().as_encoded_bytes()).replace(MAIN_SEPARATOR, "/")
}

/// The path whose text is `text`.
#[cfg(unix)]
pub(crate) fn unslashed(text: &str) -> PathBuf {
    use std::os::unix::ffi::OsStringExt;
    let mut parts = text.split(ESCAPE);
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let (digits, rest) = part.split_at_checked(2).unwrap_or(("", part));
        bytes.extend(u8::from_str_radix(digits, 16).into_iter().chain(rest.bytes()));
    }
    std::ffi::OsString::from_vec(bytes).into()
}

#[cfg(not(unix))]
pub(crate) fn unslashed(text: &str) -> PathBuf {
    text.into()
}

/// A name as text, in which each byte that is not UTF-8 is [`ESCAPE`] and two hex digits.
pub(crate) fn escaped(name: &[u8]) -> String {
    let escape = |bytes: &[u8]| -> String {
        bytes.iter().map(|byte| format!("{ESCAPE}{byte:02X}")).collect()
    };
    let mut text = String::with_capacity(name.len());
    for chunk in name.utf8_chunks() {
        match chunk.valid().contains(ESCAPE) {
            true => text += &chunk.valid().replace(ESCAPE, &escape(ESCAPE.as_bytes())),
            false => text += chunk.valid(),
        }
        text += &escape(chunk.invalid());
    }
    text
}

/// How a message names the absolute `path`: relative to `cwd` if it lies there.
pub(crate) fn shown(path: &Path, cwd: &Path) -> String {
    slashed(path.strip_prefix(cwd).unwrap_or(path))
}

/// The deepest folder that holds all of the absolute `paths`.
pub(crate) fn common_folder<'a>(paths: &[&'a Path]) -> Option<&'a Path> {
    let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
    let mut folders = paths.first()?.ancestors().filter(|path| path.is_dir());
    folders.find(holds_all)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalizing_keeps_leading_parents() {
        let normal = |path| slashed(&normalize(Path::new(path)));
        assert_eq!(normal("./a/./b/../c.rb"), "a/c.rb");
        assert_eq!(normal("../../a"), "../../a");
        assert_eq!(normal("a/.."), "");
    }

    #[cfg(unix)]
    #[test]
    fn every_name_reads_back_from_its_text() {
        use std::os::unix::ffi::OsStrExt;
        for name in [&b"caf\xe9.rb"[..], b"\xe2\x82/\xff", "é\u{fffd}E9".as_bytes(), b"a\\xE9"] {
            let path = Path::new(std::ffi::OsStr::from_bytes(name));
            assert_eq!(unslashed(&slashed(path)), path);
        }
    }

    #[test]
    fn relative_paths_climb_to_the_common_folder() {
        let way = |path, base| slashed(&relative(Path::new(path), Path::new(base)));
        assert_eq!(way("/p/lib/a.rb", "/p"), "lib/a.rb");
        assert_eq!(way("/p/lib/a.rb", "/p/spec/unit"), "../../lib/a.rb");
        assert_eq!(way("/p/library/a.rb", "/p/lib"), "../library/a.rb");
    }
}
