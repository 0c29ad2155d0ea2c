//! The several names of one path.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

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

/// `path` as text, with `/` between its parts on every system.
pub(crate) fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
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

    #[test]
    fn relative_paths_climb_to_the_common_folder() {
        let way = |path, base| slashed(&relative(Path::new(path), Path::new(base)));
        assert_eq!(way("/p/lib/a.rb", "/p"), "lib/a.rb");
        assert_eq!(way("/p/lib/a.rb", "/p/spec/unit"), "../../lib/a.rb");
        assert_eq!(way("/p/library/a.rb", "/p/lib"), "../library/a.rb");
    }
}
