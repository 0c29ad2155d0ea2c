//! Bundler's settings. Its files look like YAML, but it reads them line by line, and so takes
//! repeated keys, backslashes and stray text that a YAML parser refuses.

use std::env;
use std::path::{Path, PathBuf};

use rigor_core::Root;

use super::reader::Reader;

/// Where Bundler has been told to install the gems of the bundle in `folder`.
pub(super) fn bundle_path(folder: &Path, reader: &mut Reader<'_>) -> Option<PathBuf> {
    configured_path("BUNDLE_PATH", folder, reader).map(|path| folder.join(path))
}

/// The Gemfile that Bundler has been told to use in `folder`. It may be relative.
pub(super) fn gemfile(folder: &Path, reader: &mut Reader<'_>) -> Option<PathBuf> {
    configured_path("BUNDLE_GEMFILE", folder, reader)
}

/// A path in the environment. An empty one is not set.
pub(super) fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from)
}

fn configured_path(key: &str, folder: &Path, reader: &mut Reader<'_>) -> Option<PathBuf> {
    let of_project = folder.join(variable("BUNDLE_APP_CONFIG").unwrap_or(".bundle".into()));
    let of_user = variable("BUNDLE_CONFIG")
        .or_else(|| variable("BUNDLE_USER_CONFIG"))
        .or_else(|| Some(variable("BUNDLE_USER_HOME")?.join("config")))
        .or_else(|| Some(env::home_dir()?.join(".bundle/config")));

    // Only what came with the project is held to its bounds.
    let (bounds, anywhere) = (reader.bounds, &Root::default());
    let mut configured = |file: &Path| {
        let text =
            reader.text_within(file, if file.starts_with(folder) { bounds } else { anywhere });
        setting(&text?, key).map(PathBuf::from)
    };
    let path = configured(&of_project.join("config"))
        .or_else(|| variable(key))
        .or_else(|| configured(&of_user?))?;
    Some(match (path.strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(user)) => user.join(rest),
        _ => path,
    })
}

/// The last line for a key wins. Quotes are dropped, and nothing between them is an escape.
fn setting<'a>(config: &'a str, key: &str) -> Option<&'a str> {
    let mut lines = config.lines().rev().filter_map(|line| line.split_once(':'));
    let (_, value) = lines.find(|(name, _)| name.trim().trim_matches(['"', '\'']) == key)?;
    let value = value.trim();
    let quoted = |quote| value.strip_prefix(quote)?.split(quote).next();
    let bare = || value.split('#').next().map(str::trim_end);
    quoted('"').or_else(|| quoted('\'')).or_else(bare).filter(|value| !value.is_empty())
}
