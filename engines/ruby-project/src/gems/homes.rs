//! The folders in which gems are installed, found without running Ruby or Bundler.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::bundler_config::{bundle_path, variable};
use super::reader::Reader;
use crate::files::Trail;

/// Below the folder that holds a version manager's Rubies. A `*` stands for any one name.
const OF_RUBIES: &str = "*/lib/ruby/gems/*";

/// Below the prefix of the `ruby` on the `PATH`.
const OF_RUBY: [&str; 2] = ["lib/ruby/gems/*", "share/rubygems"];

const OF_SYSTEM: [&str; 11] = [
    "opt/rubies/*/lib/ruby/gems/*",
    "usr/local/rvm/gems/*",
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
    let bundle = bundle_path(folder, reader);

    let mut patterns: Vec<(PathBuf, &str)> = Vec::new();
    for bundle in bundle.into_iter().chain([folder.join("vendor/bundle")]) {
        patterns.extend([(bundle.clone(), "*/*"), (bundle, "")]);
    }
    patterns.push((folder.join(".bundle"), "*/*"));
    let listed: Vec<_> = variable("GEM_PATH").iter().flat_map(env::split_paths).collect();
    // As for RubyGems, a `GEM_PATH` replaces the default homes unless it ends in a separator.
    let has_defaults = listed.last().is_none_or(|last| last.as_os_str().is_empty());
    let explicit = variable("GEM_HOME").into_iter().chain(listed);
    patterns.extend(explicit.filter(|home| home.is_absolute()).map(|home| (home, "")));
    if has_defaults {
        patterns.extend(of_user());
        for (base, below) in [(ruby_prefix(), &OF_RUBY[..]), (Some("/".into()), &OF_SYSTEM)] {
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

/// The homes of RubyGems, rbenv, asdf, mise, chruby and RVM, each where its own variables put it.
fn of_user() -> impl Iterator<Item = (PathBuf, &'static str)> {
    let below = |base: Option<PathBuf>, path| Some(base?.join(path));
    let user = |path| below(env::home_dir(), path);
    let data = variable("XDG_DATA_HOME").or_else(|| user(".local/share"));
    let asdf = variable("ASDF_DATA_DIR").or_else(|| user(".asdf"));
    let mise = variable("MISE_DATA_DIR").or_else(|| below(data.clone(), "mise"));
    let mise = variable("MISE_INSTALLS_DIR").or_else(|| below(mise, "installs"));
    let rvm = variable("rvm_path").or_else(|| user(".rvm"));
    let homes = [
        (user(".gem/ruby"), "*"),
        (data, "gem/ruby/*"),
        (below(variable("RBENV_ROOT").or_else(|| user(".rbenv")), "versions"), OF_RUBIES),
        (below(asdf, "installs/ruby"), OF_RUBIES),
        (below(mise, "ruby"), OF_RUBIES),
        (variable("RUBY_ROOT"), "lib/ruby/gems/*"),
        (user(".rubies"), OF_RUBIES),
        (variable("rvm_gems_path").or_else(|| below(rvm, "gems")), "*"),
    ];
    homes.into_iter().filter_map(|(base, pattern)| Some((base?, pattern)))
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
