//! The gems that a project depends on, read from its manifests without running them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rigor_core::Root;

use super::gemfile::{Gemfile, gemspecs};
use super::lock::{Lock, Locked};
use super::reader::Reader;
use crate::files::{self, Trail};

/// It holds this program and no library, so it can add no method to the project's classes.
const RIGORS_GEM: &str = "rigor-bin";

/// A lock file or, failing a sound one, a Gemfile and gemspecs.
#[derive(Debug, Default)]
pub(crate) struct Manifest {
    /// The top of the package.
    pub(super) package: PathBuf,
    /// The folder of the Gemfile, which may lie deeper.
    pub(super) folder: PathBuf,
    pub(crate) lock: Option<PathBuf>,
    /// Sorted, without repeats.
    pub(crate) names: Vec<String>,
    pub(super) locked: Vec<Locked>,
    pub(crate) has_gemspec: bool,
}

impl Manifest {
    /// `own` are the gemspecs of the gems whose source is among the project's files.
    /// `None` if there are none, and the root is in no package.
    pub(super) fn read(own: &[PathBuf], reader: &mut Reader<'_>) -> Option<Self> {
        let bare = || Gemfile { package: reader.root.to_owned(), source: None, lock: None };
        let bare = (!own.is_empty()).then(bare);
        let gemfile = Gemfile::locate(reader).or(bare)?;
        let folder = gemfile.folder().to_owned();
        let lock = gemfile.lock.as_ref().and_then(|file| {
            let lock = Lock::parse(&reader.text(file)?);
            lock.flaw.iter().for_each(|flaw| reader.fault(file, flaw));
            Some(lock)
        });
        let mut manifests = own.to_vec();
        match lock.as_ref().filter(|lock| lock.flaw.is_none()) {
            // The lock file has what its own gems need.
            Some(lock) => manifests.retain(|it| !lock.gems.iter().any(|gem| is_of(it, &gem.name))),
            None => {
                reader.trail.folder(&gemfile.package);
                manifests.extend(gemspecs(&gemfile.package).into_iter().chain(gemfile.source));
            }
        }
        let mut locked = lock.unwrap_or_default().gems;
        locked.retain(|gem| gem.name != RIGORS_GEM);
        let texts: Vec<_> = manifests.iter().filter_map(|it| reader.text(it)).collect();
        let declared = texts.iter().flat_map(|it| declared(it));
        let declared = declared.filter(|name| !own.iter().any(|it| is_of(it, name)));
        let others = other_locks(&folder, gemfile.lock.as_deref(), reader);

        let mut names: Vec<&str> = declared.collect();
        names.extend(
            locked.iter().chain(others.iter().flat_map(|it| &it.gems)).map(|gem| gem.name.as_str()),
        );
        let names = sorted(names.into_iter().filter(|name| *name != RIGORS_GEM));
        let has_gemspec = !own.is_empty() || !gemspecs(&gemfile.package).is_empty();
        Some(Self {
            has_gemspec,
            package: gemfile.package,
            folder,
            lock: gemfile.lock,
            names,
            locked,
        })
    }
}

/// Lock files such as `Gemfile.next.lock`, under whose gems the same code runs too.
fn other_locks(folder: &Path, main: Option<&Path>, reader: &mut Reader<'_>) -> Vec<Lock> {
    reader.trail.folder(folder);
    let is_lock = |path: &PathBuf| {
        path.file_name()
            .and_then(|it| it.to_str())
            .is_some_and(|it| it.starts_with("Gemfile") && it.ends_with(".lock"))
    };
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let others = paths.filter(|path| is_lock(path) && main.is_some_and(|main| main != path));
    others.filter_map(|path| Some(Lock::parse(&reader.text(&path)?))).collect()
}

pub(super) fn is_of(gemspec: &Path, gem: &str) -> bool {
    gemspec.file_stem().is_some_and(|stem| stem == gem)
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

/// The first argument of each `gem` and `add_*dependency` call that starts a line or a statement.
fn declared(manifest: &str) -> impl Iterator<Item = &str> {
    let is_name = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    let code = manifest.lines().filter_map(|line| line.split('#').next());
    code.flat_map(|line| line.split(';'))
        .flat_map(|it| it.split("{ "))
        .flat_map(|it| it.split('|'))
        .filter_map(move |line| {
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
            group(:test) { gem "mocha"; gem "vcr" } # ; gem "dropped"
            Gem::Specification.new { |s| s.add_dependency "net-ssh" }
            spec.add_runtime_dependency 'net-http'
            s.add_dependency(%q<rack>.freeze, [">= 2"])
        "#;
        assert_eq!(
            sorted(declared(manifest)),
            ["mocha", "net-http", "net-ssh", "pg", "rack", "rails", "vcr"]
        );
    }
}
