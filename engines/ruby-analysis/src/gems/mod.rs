//! The installed gems of a project. Each file is outlined once; its code is parsed again only if a
//! call leads into it.

mod catalogue;

use std::fmt;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rigor_ruby_signatures::RubyVersion;
use rigor_ruby_syntax::Name;
use rustc_hash::FxHashSet;

pub use catalogue::Reading;
pub(crate) use catalogue::leaves_models_alone;

use crate::Source;
use crate::analysis::on_workers;
use crate::file::RubyFile;
use crate::outline::Outline;

/// The files of one gem.
#[derive(Debug, Default, Hash)]
pub struct Gem {
    /// As the lock file has it.
    pub name: String,
    /// What to take from it.
    pub reading: Reading,
    /// Whether it has code that is not among `files`, such as a native extension.
    pub is_partial: bool,
    /// The folders that `require` searches, with `/` between their parts.
    pub load_paths: Vec<String>,
    /// Its Ruby and its RBS, by absolute paths.
    pub files: Vec<Source>,
}

/// Gems that have been read. Two are equal if one is a clone of the other, or both are empty.
#[derive(Clone, Default)]
pub struct InstalledGems(Option<Arc<Installed>>);

#[derive(Default)]
struct Installed {
    /// Those whose Ruby was read.
    names: FxHashSet<String>,
    features: FxHashSet<String>,
    files: Vec<GemFile>,
    /// What the gems define of which only names are taken.
    methods: FxHashSet<Name>,
}

pub(crate) struct GemFile {
    source: Source,
    ruby: RubyVersion,
    pub(crate) outline: Arc<Outline>,
    pub(crate) is_of_partial_gem: bool,
    whole: OnceLock<RubyFile>,
}

impl InstalledGems {
    /// Outlines the gems, on every core.
    pub fn read(gems: Vec<Gem>, ruby: RubyVersion) -> Self {
        if gems.is_empty() {
            return Self::default();
        }
        let outline = |gem: &Gem| -> Vec<_> {
            gem.files.par_iter().map(|source| GemFile::read(source, gem.is_partial, ruby)).collect()
        };
        let outlined: Vec<_> =
            on_workers(|| gems.par_iter().with_max_len(1).map(outline).collect());
        let mut installed = Installed::default();
        for (gem, files) in gems.into_iter().zip(outlined) {
            installed.features.extend(gem.features().map(str::to_owned));
            if gem.files.iter().any(|source| !is_rbs(source)) {
                installed.names.insert(gem.name);
            }
            match gem.reading {
                Reading::Names => installed.methods.extend(files.iter().flat_map(GemFile::methods)),
                _ => installed.files.extend(files),
            }
        }
        Self(Some(Arc::new(installed)))
    }

    /// Whether the Ruby of this gem was read.
    pub fn contains(&self, gem: &str) -> bool {
        self.0.as_ref().is_some_and(|installed| installed.names.contains(gem))
    }

    /// The source of the file at this path.
    pub fn source(&self, path: &str) -> Option<&[u8]> {
        let mut sources = self.files().iter().map(|file| &file.source);
        sources.find(|source| source.path == path).map(|source| &*source.bytes)
    }

    pub(crate) fn provides(&self, feature: &str) -> bool {
        self.0.as_ref().is_some_and(|installed| installed.features.contains(feature))
    }

    /// Whether a gem of which only names were taken has such a method.
    pub(crate) fn names_method(&self, name: Name) -> bool {
        self.0.as_ref().is_some_and(|installed| installed.methods.contains(&name))
    }

    pub(crate) fn files(&self) -> &[GemFile] {
        self.0.as_ref().map_or(&[], |installed| &installed.files)
    }
}

impl PartialEq for InstalledGems {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

impl Eq for InstalledGems {}

impl fmt::Debug for InstalledGems {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.0.iter().flat_map(|it| &it.names)).finish()
    }
}

impl Gem {
    fn features(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter_map(|file| {
            let inside =
                self.load_paths.iter().find_map(|it| file.path.strip_prefix(it.as_str()))?;
            inside.strip_prefix('/')?.strip_suffix(".rb")
        })
    }
}

impl GemFile {
    fn read(source: &Source, is_of_partial_gem: bool, ruby: RubyVersion) -> Self {
        let code = if is_rbs(source) { Arc::default() } else { source.bytes.clone() };
        let outline = Arc::new(Outline::of(&rigor_ruby_syntax::parse(code, ruby.numbers())));
        let file = Self {
            source: source.clone(),
            ruby,
            outline,
            is_of_partial_gem,
            whole: OnceLock::new(),
        };
        // Every index needs the signatures, so they are parsed now, beside the other files.
        file.signatures();
        file
    }

    pub(crate) fn whole(&self) -> &RubyFile {
        self.whole.get_or_init(|| RubyFile::read(self.source.clone(), self.ruby))
    }

    /// The file, if it is RBS.
    pub(crate) fn signatures(&self) -> Option<&RubyFile> {
        is_rbs(&self.source).then(|| self.whole())
    }

    fn methods(&self) -> impl Iterator<Item = Name> {
        self.outline.definitions.iter().flat_map(|(_, definition)| definition.methods())
    }
}

fn is_rbs(source: &Source) -> bool {
    source.path.ends_with(".rbs")
}
