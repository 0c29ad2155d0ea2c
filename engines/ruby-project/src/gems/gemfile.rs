//! Which Gemfile and lock file a project has.

use std::fs;
use std::path::{Path, PathBuf};

use super::bundler_config;
use super::reader::Reader;
use crate::files;

const GEMFILES: [&str; 2] = ["Gemfile", "gems.rb"];

/// Bundler's files for one package. A package of gemspecs alone has neither.
pub(crate) struct Gemfile {
    /// The top of the package.
    pub(crate) package: PathBuf,
    pub(crate) source: Option<PathBuf>,
    pub(crate) lock: Option<PathBuf>,
}

impl Gemfile {
    /// Those of the nearest package at or above the reader's root.
    pub(super) fn locate(reader: &mut Reader<'_>) -> Option<Self> {
        let (root, bounds) = (reader.root, reader.bounds);
        for folder in root.ancestors().take_while(|folder| bounds.contains(folder)) {
            let found = Self::chosen(folder, reader).or_else(|| Self::usual(folder, reader));
            if found.is_some() || folder.join(".git").exists() {
                return found;
            }
        }
        None
    }

    /// The folder that Bundler's relative paths count from.
    pub(super) fn folder(&self) -> &Path {
        self.source.as_deref().and_then(Path::parent).unwrap_or(&self.package)
    }

    fn chosen(folder: &Path, reader: &mut Reader<'_>) -> Option<Self> {
        let source = files::normalize(&folder.join(bundler_config::gemfile(folder, reader)?));
        if !reader.bounds.contains(&source) || !reader.trail.exists(&source) {
            let problem =
                "is named by BUNDLE_GEMFILE, but is not in the project. Correct the setting";
            reader.fault(&source, problem);
            return None;
        }
        let lock = Some(lock_of(&source)).filter(|lock| reader.trail.exists(lock));
        Some(Self { package: folder.to_owned(), source: Some(source), lock })
    }

    fn usual(folder: &Path, reader: &mut Reader<'_>) -> Option<Self> {
        let sources = GEMFILES.map(|name| folder.join(name));
        let lock = sources.iter().map(|it| lock_of(it)).find(|it| reader.trail.exists(it));
        let source = sources.into_iter().find(|it| reader.trail.exists(it));
        if lock.is_none() && source.is_none() {
            reader.trail.folder(folder);
            gemspecs(folder).first()?;
        }
        Some(Self { package: folder.to_owned(), source, lock })
    }
}

pub(crate) fn gemspecs(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let paths = entries.map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "gemspec")).collect()
}

fn lock_of(gemfile: &Path) -> PathBuf {
    match gemfile.ends_with("gems.rb") {
        true => gemfile.with_extension("locked"),
        false => gemfile.with_added_extension("lock"),
    }
}
