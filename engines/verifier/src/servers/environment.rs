//! The variables that a local server gets: a few of the user's, and those that its entry names.

use std::env;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use crate::children::MARK_PREFIX;

/// What the official SDKs pass on.
const INHERITED: &[&str] = cfg_select! {
    windows => &[
        "APPDATA",
        "HOMEDRIVE",
        "HOMEPATH",
        "LOCALAPPDATA",
        "PATH",
        "PATHEXT",
        "PROCESSOR_ARCHITECTURE",
        "PROGRAMFILES",
        "SYSTEMDRIVE",
        "SYSTEMROOT",
        "TEMP",
        "USERNAME",
        "USERPROFILE",
    ],
    _ => &["HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"],
};

/// The part of this process's environment that every local server gets.
///
/// That includes the marks by which a Rigor above this one knows its descendants.
pub(crate) fn inherited() -> impl Iterator<Item = (String, String)> {
    let named = INHERITED.iter().filter_map(|key| Some(((*key).to_owned(), env::var(key).ok()?)));
    let keys = env::vars_os().filter_map(|(key, _)| key.into_string().ok());
    named.chain(keys.filter(|key| key.starts_with(MARK_PREFIX)).map(|key| (key, "1".into())))
}

/// A value from the project's file, as it reads on this machine. `folder` is where the file is.
pub(super) fn localized(value: &str, folder: &Path) -> String {
    let fill = |value: String, (name, place): (&str, PathBuf)| {
        value.replace(name, &place.to_string_lossy())
    };
    places(folder).fold(value.to_owned(), fill)
}

/// `value`, with a path in the project or the home folder spelled so that it holds in any clone.
pub(super) fn portable(value: &str, folder: &Path) -> String {
    let spelled = |(name, place): (&str, PathBuf)| {
        let rest = value.strip_prefix(place.to_str()?)?;
        (rest.is_empty() || rest.starts_with(['/', MAIN_SEPARATOR]))
            .then(|| format!("{name}{rest}"))
    };
    places(folder).find_map(spelled).unwrap_or_else(|| value.to_owned())
}

fn places(folder: &Path) -> impl Iterator<Item = (&'static str, PathBuf)> {
    let home = env::home_dir().map(|home| ("${userHome}", home));
    [("${workspaceFolder}", folder.to_owned())].into_iter().chain(home)
}
