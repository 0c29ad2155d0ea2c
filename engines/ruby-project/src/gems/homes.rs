//! The folders in which gems are installed, found without running Ruby or Bundler.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::bundler_config::bundle_path;
use super::reader::Reader;
use crate::files::Trail;

/// Below the user's home folder. A `*` stands for any one name.
const OF_USER: [&str; 7] = [
    ".gem/ruby/*",
    ".local/share/gem/ruby/*",
    ".rbenv/versions/*/lib/ruby/gems/*",
    ".asdf/installs/ruby/*/lib/ruby/gems/*",
    ".local/share/mise/installs/ruby/*/lib/ruby/gems/*",
    ".rubies/*/lib/ruby/gems/*",
    ".rvm/gems/*",
];

/// Below the prefix of the `ruby` on the `PATH`.
const OF_RUBY: [&str; 2] = ["lib/ruby/gems/*", "share/rubygems"];

const OF_SYSTEM: [&str; 9] = [
    "opt/homebrew/lib/ruby/gems/*",
    "usr/local/lib/ruby/gems/*",
    "usr/local/share/gems",
    "var/lib/gems/*",
    "usr/lib/ruby/gems/*",
    "usr/lib/x86_64-linux-gnu/rubygems-integration/*",
    "usr/lib/aarch64-linux-gnu/rubygems-integration/*",
    "usr/share/rubygems-integration/*",
    "usr/share/gems",
];

/// The homes for the bundle in `folder`, in the order in which they are searched.
///
/// A gem is looked up by its exact version, so it does not matter which Ruby it was installed for.
pub(super) fn homes(folder: &Path, reader: &mut Reader<'_>) -> Vec<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let user = env::home_dir();
    let bundle = bundle_path(folder, reader);

    let mut patterns: Vec<(PathBuf, &str)> = Vec::new();
    for bundle in bundle.into_iter().chain([folder.join("vendor/bundle")]) {
        patterns.extend([(bundle.clone(), "*/*"), (bundle, "")]);
    }
    let listed: Vec<_> = variable("GEM_PATH").iter().flat_map(env::split_paths).collect();
    // As for RubyGems, a `GEM_PATH` replaces the default homes unless it ends in a separator.
    let has_defaults = listed.last().is_none_or(|last| last.as_os_str().is_empty());
    let explicit = variable("GEM_HOME").map(PathBuf::from).into_iter().chain(listed);
    patterns.extend(explicit.filter(|home| home.is_absolute()).map(|home| (home, "")));
    if has_defaults {
        for (base, below) in
            [(user, &OF_USER[..]), (ruby_prefix(), &OF_RUBY), (Some("/".into()), &OF_SYSTEM)]
        {
            patterns.extend(below.iter().filter_map(|&pattern| Some((base.clone()?, pattern))));
        }
    }

    let (mut homes, trail) = (Vec::new(), &mut *reader.trail);
    for home in patterns.into_iter().flat_map(|(base, pattern)| expand(base, pattern, trail)) {
        if !homes.contains(&home) {
            homes.push(home);
        }
    }
    homes
}

fn ruby_prefix() -> Option<PathBuf> {
    let program = format!("ruby{}", env::consts::EXE_SUFFIX);
    let ruby = env::split_paths(&env::var_os("PATH")?)
        .find_map(|it| it.join(&program).canonicalize().ok())?;
    Some(ruby.parent()?.parent()?.to_owned())
}

fn expand(base: PathBuf, pattern: &str, trail: &mut Trail) -> Vec<PathBuf> {
    let (fixed, rest) = pattern.split_once('*').map_or((pattern, None), |(a, b)| (a, Some(b)));
    let folder: PathBuf = base.join(fixed).components().collect();
    match rest {
        None => Vec::from_iter(trail.exists(&folder).then_some(folder)),
        Some(rest) => children(&folder, trail)
            .into_iter()
            .flat_map(|child| expand(child, rest.trim_start_matches('/'), trail))
            .collect(),
    }
}

/// The entries of a folder, the last name first, so that a newer Ruby comes before an older.
pub(super) fn children(folder: &Path, trail: &mut Trail) -> Vec<PathBuf> {
    trail.file(folder);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort_unstable_by(|a, b| b.cmp(a));
    paths
}
