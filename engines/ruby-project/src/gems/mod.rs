//! A project's gems: which it depends on, and the source of those that are installed.

mod bundler_config;
mod collection;
mod extensions;
mod gemfile;
mod homes;
mod installed;
mod kept;
mod lock;
mod manifest;
mod reader;
mod ruby;
mod sources;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use gemfile::gemspecs;
use installed::{Contents, Stock};
pub(crate) use kept::KeptBundle;
use lock::{Locked, Origin};
pub(crate) use manifest::Manifest;
use rayon::prelude::*;
use reader::Reader;
use rigor_core::Root;
use rigor_ruby_analysis::{Gem, InstalledGems, RailsPart, Reading, Source, reading_of};
pub(crate) use ruby::{RubyRequirements, ruby_requirements};

use crate::files::{self, Trail};

/// A gem with more source than this is generated, or is data, and is not read.
const MAX_GEM_MEGABYTES: u64 = 8;
/// Past this much source, the gems that are left, which are the largest, are not read.
const MAX_BUNDLE_MEGABYTES: u64 = 96;

/// What was found of a project's gems.
#[derive(Debug, Default)]
pub(crate) struct Bundle {
    /// `None` if the project is in no package.
    pub(crate) manifest: Option<Manifest>,
    /// Each locked gem but the project's own.
    pub(crate) standings: BTreeMap<String, Standing>,
    /// The gems in the RBS collection, with how many files each has.
    pub(crate) collection: Vec<(String, usize)>,
    pub(crate) installed: InstalledGems,
    /// Those in the sources of its own native extensions.
    pub(crate) native_words: Arc<BTreeSet<String>>,
    /// What is wrong with Bundler's files.
    pub(crate) faults: Vec<String>,
    /// What is wrong with the lock file of the RBS collection.
    pub(crate) collection_faults: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    BuiltIn,
    Read,
    TooLarge,
    Missing,
}

/// A gem whose files are yet to be read.
struct Located {
    name: String,
    reading: Reading,
    contents: Contents,
}

impl Bundle {
    pub(crate) fn minor_versions(&self) -> BTreeMap<String, (u32, u32)> {
        let locked = self.manifest.iter().flat_map(|manifest| &manifest.locked);
        locked.filter_map(|gem| Some((gem.name.clone(), gem.minor_version()?))).collect()
    }

    /// The version of Rails, as the lock file has it.
    pub(crate) fn rails_version(&self) -> Option<&str> {
        self.rails().map(|gem| gem.version.as_str())
    }

    pub(crate) fn rails_minor_version(&self) -> Option<(u32, u32)> {
        self.rails()?.minor_version()
    }

    pub(crate) fn with_standing(&self, standing: Standing) -> impl Iterator<Item = &str> {
        self.standings.iter().filter(move |it| *it.1 == standing).map(|(name, _)| name.as_str())
    }

    fn rails(&self) -> Option<&Locked> {
        self.manifest.as_ref()?.locked.iter().find(|gem| RailsPart::of(&gem.name).is_some())
    }

    fn survey(root: &Path, own: &[PathBuf], bounds: &Root, trail: &mut Trail) -> (Self, Vec<Gem>) {
        let reader = &mut Reader::new(root, bounds, trail);
        let manifest = Manifest::read(own, reader);
        let mut bundle = Self::default();
        let located = manifest.as_ref().map(|it| bundle.locate(it, reader));
        let mut gems = bundle.read(located.unwrap_or_default());
        bundle.faults = std::mem::take(&mut reader.faults);
        bundle.native_words = Arc::new(extensions::words(own, reader));
        // A source that cannot be read is no fault of Bundler's files.
        reader.faults.clear();

        let folder = manifest.as_ref().map_or(root, |manifest| &manifest.package);
        let collected = collection::signatures(folder, reader);
        gems.extend(collected.into_iter().filter_map(|it| bundle.add_signatures(it)));
        bundle.collection_faults = std::mem::take(&mut reader.faults);
        (Self { manifest, ..bundle }, gems)
    }

    fn locate(&mut self, manifest: &Manifest, reader: &mut Reader<'_>) -> Vec<Located> {
        if manifest.locked.is_empty() {
            return Vec::new();
        }
        let homes = homes::homes(&manifest.folder, reader);
        let (root, bounds, trail) = (reader.root, reader.bounds, &mut *reader.trail);
        let stock = Stock::of(&homes, bounds, trail);
        let is_own = |gem: &&Locked| match &gem.origin {
            Origin::Folder(path) => {
                let folder = files::normalize(&manifest.folder.join(path));
                folder.starts_with(root) || root.starts_with(folder)
            }
            _ => false,
        };
        let mut located = Vec::new();
        for gem in manifest.locked.iter().filter(|gem| !is_own(gem)) {
            let standing = self.standings.entry(gem.name.clone()).or_insert(Standing::Missing);
            let reading = reading_of(&gem.name, gem.minor_version());
            if reading == Reading::Nothing {
                *standing = Standing::BuiltIn;
            } else if *standing == Standing::Missing
                && let Some(contents) = stock.contents(gem, &manifest.folder, trail)
            {
                *standing = Standing::Read;
                located.push(Located { name: gem.name.clone(), reading, contents });
            }
        }
        located
    }

    fn read(&mut self, located: Vec<Located>) -> Vec<Gem> {
        let size = |gem: &Located| -> u64 {
            gem.contents.files.iter().filter_map(|file| Some(file.metadata().ok()?.len())).sum()
        };
        let mut sized: Vec<_> = located.into_par_iter().map(|gem| (size(&gem), gem)).collect();
        sized.sort_by_key(|(size, _)| *size);
        let mut total = 0;
        sized.retain(|(size, gem)| {
            total += size;
            let fits = *size <= MAX_GEM_MEGABYTES << 20 && total <= MAX_BUNDLE_MEGABYTES << 20;
            if !fits {
                self.standings.insert(gem.name.clone(), Standing::TooLarge);
            }
            fits
        });
        let read = |(_, Located { name, reading, contents })| {
            let Contents { load_paths, files, is_native } = contents;
            let sources = sources(&files);
            Gem {
                name,
                reading,
                is_partial: is_native || sources.len() < files.len(),
                load_paths: load_paths.iter().map(|path| files::slashed(path)).collect(),
                files: sources,
            }
        };
        sized.into_par_iter().map(read).collect()
    }

    fn add_signatures(&mut self, (name, files): (String, Vec<PathBuf>)) -> Option<Gem> {
        // Those of Rails would contradict what is built in.
        (reading_of(&name, None) == Reading::Source).then(|| {
            self.collection.push((name.clone(), files.len()));
            Gem { name, files: sources(&files), ..Gem::default() }
        })
    }
}

/// Those of the files that can be read.
fn sources(paths: &[PathBuf]) -> Vec<Source> {
    let read = |path: &PathBuf| {
        Some(Source { path: files::slashed(path), bytes: files::read(path).ok()?.into() })
    };
    paths.par_iter().filter_map(read).collect()
}
