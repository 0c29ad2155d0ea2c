//! The gems that a project depends on, read from its manifests without running them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rigor_core::Root;

use crate::files::{self, Trail};

const LOCK_FILES: [&str; 2] = ["Gemfile.lock", "gems.locked"];

/// A lock file or, failing that, a Gemfile and gemspecs.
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

/// A gem in a lock file, which lists it once for each platform.
#[derive(Debug, PartialEq)]
pub(super) struct Locked {
    pub(super) name: String,
    /// With any platform after it.
    pub(super) version: String,
    pub(super) origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Origin {
    Registry,
    Git { revision: String },
    Folder(String),
}

impl Manifest {
    /// `None` if `root` is in no package.
    pub(crate) fn find(root: &Path, bounds: &Root, trail: &mut Trail) -> Option<Self> {
        for folder in root.ancestors().take_while(|folder| bounds.contains(folder)) {
            let here = Self { folder: folder.to_owned(), ..Self::default() };
            for lock in LOCK_FILES.map(|name| folder.join(name)) {
                if let Some(text) = text(&lock, bounds, trail) {
                    return Some(Self { lock: Some(lock), ..here.with_lock(&text) });
                }
            }
            trail.folder(folder);
            let mut manifests = gemspecs(folder);
            manifests.extend(Some(folder.join("Gemfile")).filter(|file| file.is_file()));
            if !manifests.is_empty() {
                let texts: Vec<_> =
                    manifests.iter().filter_map(|it| text(it, bounds, trail)).collect();
                return Some(Self {
                    names: sorted(texts.iter().flat_map(|it| declared(it))),
                    ..here
                });
            }
            if folder.join(".git").exists() {
                break;
            }
        }
        None
    }

    /// Each section starts with an unindented title. A resolved gem is indented by four spaces.
    fn with_lock(mut self, lock: &str) -> Self {
        let (mut section, mut origin) = ("", Origin::Registry);
        for line in lock.lines() {
            let text = line.trim();
            match (section, line.len() - line.trim_start().len(), text.split_once(' ')) {
                (_, 0, _) if !text.is_empty() => (section, origin) = (text, Origin::Registry),
                ("GIT", 2, Some(("revision:", it))) => origin = Origin::Git { revision: it.into() },
                ("PATH", 2, Some(("remote:", it))) => origin = Origin::Folder(it.into()),
                ("RUBY VERSION", _, Some(("ruby", it))) => self.ruby = Some(it.into()),
                ("GEM" | "GIT" | "PATH", 4, Some((name, version))) => self.locked.push(Locked {
                    name: name.into(),
                    version: version.trim_matches(['(', ')']).into(),
                    origin: origin.clone(),
                }),
                _ => {}
            }
        }
        self.names = sorted(self.locked.iter().map(|gem| gem.name.as_str()));
        self
    }
}

impl Locked {
    pub(super) fn minor_version(&self) -> Option<(u32, u32)> {
        let mut numbers = self.version.split(['.', '-']).map(str::parse);
        Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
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
    let bytes = files::read(file).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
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
    fn a_lock_file_gives_resolved_gems_and_their_origins() {
        let lock = "GIT\r\n  remote: x\r\n  revision: abc\r\n  specs:\r\n    rack (3.1.0)\r\n      base64 (>= 0)\r\n\r\nGEM\r\n  specs:\r\n    nokogiri (1.0-java)\r\n\r\nDEPENDENCIES\r\n  rails (~> 8)\r\n\r\nRUBY VERSION\r\n   ruby 3.3.1p55";
        let manifest = Manifest::default().with_lock(lock);
        assert_eq!(manifest.names, ["nokogiri", "rack"]);
        assert_eq!(manifest.ruby.as_deref(), Some("3.3.1p55"));
        let found = manifest.locked.iter().map(|gem| (gem.minor_version(), gem.origin.clone()));
        let from_git = Origin::Git { revision: "abc".into() };
        assert!(found.eq([(Some((3, 1)), from_git), (Some((1, 0)), Origin::Registry)]));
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
