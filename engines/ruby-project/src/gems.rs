//! The gems that a project depends on, read from its manifests without running them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rigor_core::Root;

use crate::files;

const LOCK_FILES: [&str; 2] = ["Gemfile.lock", "gems.locked"];

/// The names in the lock file, else in the Gemfile and gemspecs. `None` if `root` is in no package.
pub(crate) fn dependencies(root: &Path, bounds: &Root) -> Option<Vec<String>> {
    for folder in root.ancestors().take_while(|folder| bounds.contains(folder)) {
        if let Some(lock) = LOCK_FILES.iter().find_map(|name| text(&folder.join(name), bounds)) {
            return Some(sorted(locked(&lock)));
        }
        let mut manifests = gemspecs(folder);
        manifests.extend(Some(folder.join("Gemfile")).filter(|file| file.is_file()));
        if !manifests.is_empty() {
            let texts: Vec<_> = manifests.iter().filter_map(|file| text(file, bounds)).collect();
            return Some(sorted(texts.iter().flat_map(|text| declared(text))));
        }
        if folder.join(".git").exists() {
            break;
        }
    }
    None
}

pub(crate) fn gemspecs(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let paths = entries.map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "gemspec")).collect()
}

fn text(file: &Path, bounds: &Root) -> Option<String> {
    bounds.check(file).ok()?;
    Some(String::from_utf8_lossy(&files::read(file).ok()?).into_owned())
}

fn sorted<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names: BTreeSet<_> = names.collect();
    names.into_iter().map(str::to_owned).collect()
}

/// A lock file lists each resolved gem as `name (version)`, indented by exactly four spaces.
fn locked(lock: &str) -> impl Iterator<Item = &str> {
    lock.lines().filter_map(|line| {
        let (name, _) = line.strip_prefix("    ")?.split_once(" (")?;
        (!name.starts_with(' ')).then_some(name)
    })
}

/// The first argument of each `gem` and `add_*dependency` call that starts a line.
fn declared(manifest: &str) -> impl Iterator<Item = &str> {
    let is_name = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    manifest.lines().filter_map(move |line| {
        let line = line.trim_start_matches([' ', '\t', '\u{feff}']);
        let (callee, rest) = line.split_at(line.find(|c| !is_name(c))?);
        let method = callee.rsplit('.').next()?;
        if method != "gem" && !(method.starts_with("add_") && method.ends_with("dependency")) {
            return None;
        }
        let literal = rest.trim_start_matches([' ', '\t', '(']);
        let name = literal.strip_prefix(['"', '\'']);
        let name = name.or_else(|| literal.strip_prefix("%q")?.get(1..))?;
        name.split(|c| !is_name(c)).next().filter(|n| !n.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_file_gives_resolved_gems() {
        let lock = "GEM\r\n  specs:\r\n    rack (3.1.0)\r\n      base64 (>= 0)\r\n    nokogiri (1.0-java)\r\n\r\nDEPENDENCIES\r\n  rails (~> 8)\r\n";
        assert_eq!(sorted(locked(lock)), ["nokogiri", "rack"]);
    }

    #[test]
    fn manifests_give_declared_gems() {
        let manifest = r#"
            gemspec
            gem "rails", "~> 8.0"
            gem('pg')
            # gem "commented"
            gem name
            spec.add_runtime_dependency 'net-http'
            s.add_dependency(%q<rack>.freeze, [">= 2"])
        "#;
        assert_eq!(sorted(declared(manifest)), ["net-http", "pg", "rack", "rails"]);
    }
}
