//! The gems that a project depends on, read from its manifests without running them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rigor_core::Root;

use super::lock::{Lock, Locked};
use super::reader::Reader;
use crate::files::{self, Trail};

const LOCK_FILES: [&str; 2] = ["Gemfile.lock", "gems.locked"];
const GEMFILES: [&str; 2] = ["Gemfile", "gems.rb"];

/// A lock file or, failing a sound one, a Gemfile and gemspecs.
#[derive(Debug, Default)]
pub(crate) struct Manifest {
    pub(crate) folder: PathBuf,
    pub(crate) lock: Option<PathBuf>,
    /// Sorted, without repeats.
    pub(crate) names: Vec<String>,
    pub(super) locked: Vec<Locked>,
    /// The version of Ruby that the lock file records.
    pub(crate) ruby: Option<String>,
}

impl Manifest {
    /// `None` if `root` is in no package.
    pub(crate) fn find(root: &Path, bounds: &Root) -> Option<Self> {
        Self::read(&mut Reader::new(root, bounds, &mut Trail::default()))
    }

    pub(super) fn read(reader: &mut Reader<'_>) -> Option<Self> {
        let (root, bounds) = (reader.root, reader.bounds);
        for folder in root.ancestors().take_while(|folder| bounds.contains(folder)) {
            if let Some(manifest) = Self::in_folder(folder, reader) {
                return Some(manifest);
            }
            if folder.join(".git").exists() {
                break;
            }
        }
        None
    }

    fn in_folder(folder: &Path, reader: &mut Reader<'_>) -> Option<Self> {
        let mut locks = LOCK_FILES.iter().map(|name| folder.join(name));
        let file = locks.find(|file| reader.trail.exists(file));
        let lock = file.as_ref().and_then(|file| {
            let lock = Lock::parse(&reader.text(file)?);
            lock.flaw.iter().for_each(|flaw| reader.fault(file, flaw));
            Some(lock)
        });
        let mut texts = Vec::new();
        if lock.as_ref().is_none_or(|lock| lock.flaw.is_some()) {
            reader.trail.folder(folder);
            let mut manifests = gemspecs(folder);
            manifests.extend(GEMFILES.iter().map(|it| folder.join(it)).find(|it| it.is_file()));
            if manifests.is_empty() && file.is_none() {
                return None;
            }
            texts.extend(manifests.iter().filter_map(|it| reader.text(it)));
        }
        let Lock { gems: locked, ruby, .. } = lock.unwrap_or_default();
        let declared = texts.iter().flat_map(|it| declared(it));
        let names = sorted(locked.iter().map(|gem| gem.name.as_str()).chain(declared));
        Some(Self { folder: folder.to_owned(), lock: file, names, locked, ruby })
    }
}

pub(crate) fn gemspecs(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let paths = entries.map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "gemspec")).collect()
}

pub(super) fn text(file: &Path, bounds: &Root, trail: &mut Trail) -> Option<String> {
    trail.file(file);
    bounds.check(file).ok()?;
    files::read_text(file).ok()
}

fn sorted<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names: BTreeSet<_> = names.collect();
    names.into_iter().map(str::to_owned).collect()
}

/// The first argument of each `gem` and `add_*dependency` call that starts a line.
fn declared(manifest: &str) -> impl Iterator<Item = &str> {
    let is_name = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    manifest.lines().filter_map(move |line| {
        let line = line.trim_start();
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
