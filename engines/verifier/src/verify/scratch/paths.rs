//! Paths that may not exist, and paths inside other text.

use std::path::{Component, Path, PathBuf};

/// The absolute `path`, moved to below `folder`.
pub(super) fn under(folder: &Path, path: &Path) -> PathBuf {
    let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
    folder.components().chain(names).collect()
}

/// `path` without `.` and `..`, whatever links it goes through.
pub(super) fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = result.pop(),
            part => result.push(part),
        }
    }
    result
}

/// `path` with the links followed in as much of it as exists.
pub(in crate::verify) fn resolved(path: &Path) -> PathBuf {
    const MAX_PATH: usize = 4096;
    let mut ancestors = path.ancestors().take_while(|_| path.as_os_str().len() <= MAX_PATH);
    let whole = ancestors
        .find_map(|start| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?)));
    normalized(whole.as_deref().unwrap_or(path))
}

/// Replaces each of `roots` where it starts a path in `text`, as in `--db=sqlite:///root/a.db`.
pub(super) fn replace_roots(
    text: &str,
    roots: &[PathBuf],
    replacement: impl Fn(&Path) -> PathBuf,
) -> String {
    let is_name = |c: char| c.is_alphanumeric() || "._-~+@".contains(c);
    let (mut result, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices('/') {
        let (before, rest) = text.split_at(at);
        let is_short_option = before.len() == 2 && before.starts_with('-');
        if at < done || before.ends_with(is_name) && !is_short_option {
            continue;
        }
        let mut roots = roots.iter().filter_map(|root| root.to_str());
        let starts =
            |root: &&str| rest.strip_prefix(root).is_some_and(|it| !it.starts_with(is_name));
        if let Some(root) = roots.find(starts) {
            result += &text[done..at];
            result += &replacement(Path::new(root)).to_string_lossy();
            done = at + root.len();
        }
    }
    result + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_root_at_the_start_of_a_path_is_replaced() {
        let cases = [
            ("/app", "/copy/app"),
            ("--db=sqlite:////app/a.db", "--db=sqlite:////copy/app/a.db"),
            ("-I/app/lib", "-I/copy/app/lib"),
            ("/app/bin:/bin:/app/app", "/copy/app/bin:/bin:/copy/app/app"),
            (
                "/app2 /app.old /srv/app https://host/app",
                "/app2 /app.old /srv/app https://host/app",
            ),
        ];
        for (text, expected) in cases {
            let replaced =
                replace_roots(text, &["/app".into()], |it| under(Path::new("/copy"), it));
            assert_eq!(replaced, expected);
        }
    }
}
