//! The installed gems of a project. Each file is outlined once; its code is parsed again only if a
//! call leads into it.

use std::fmt;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rigor_ruby_signatures::RubyVersion;
use rigor_ruby_syntax::{Name, on_workers};
use rustc_hash::FxHashSet;

use crate::file::{RubyFile, Source};
use crate::numbering::Numbering;
use crate::outline::{Definition, Dialect, Outline};

/// What an analysis takes from an installed gem.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Reading {
    /// Nothing: Rigor has the gem built in.
    Nothing,
    /// The names of its methods: Rigor has another version of it built in.
    Names,
    /// Its classes, methods and signatures.
    #[default]
    Source,
}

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

pub struct GemFile {
    source: Source,
    ruby: RubyVersion,
    dialect: Dialect,
    pub outline: Arc<Outline>,
    pub numbering: Arc<Numbering>,
    pub is_of_partial_gem: bool,
    whole: OnceLock<RubyFile>,
}

impl InstalledGems {
    /// Outlines the gems, on every core.
    pub fn read(gems: Vec<Gem>, ruby: RubyVersion, dialect: Dialect) -> Self {
        let _span = tracing::info_span!("read gems").entered();
        if gems.is_empty() {
            return Self::default();
        }
        let outline = |gem: &Gem| -> Vec<_> {
            gem.files
                .par_iter()
                .map(|source| GemFile::read(source, gem.is_partial, ruby, dialect))
                .collect()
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

    pub fn provides(&self, feature: &str) -> bool {
        self.0.as_ref().is_some_and(|installed| installed.features.contains(feature))
    }

    /// Whether a gem of which only names were taken has such a method.
    pub(crate) fn names_method(&self, name: Name) -> bool {
        self.0.as_ref().is_some_and(|installed| installed.methods.contains(&name))
    }

    pub fn files(&self) -> &[GemFile] {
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
    fn read(source: &Source, is_of_partial_gem: bool, ruby: RubyVersion, dialect: Dialect) -> Self {
        let code = if is_rbs(source) { Arc::default() } else { source.bytes.clone() };
        let outline =
            Arc::new(Outline::of(&rigor_ruby_syntax::parse(code, ruby.numbers()), dialect));
        let file = Self {
            source: source.clone(),
            ruby,
            dialect,
            numbering: Arc::new(Numbering::in_order(&outline)),
            outline,
            is_of_partial_gem,
            whole: OnceLock::new(),
        };
        // Every index needs the signatures, so they are parsed now, beside the other files.
        file.signatures();
        file
    }

    pub(crate) fn whole(&self) -> &RubyFile {
        self.whole.get_or_init(|| RubyFile::read(self.source.clone(), self.ruby, self.dialect))
    }

    /// The file, if it is RBS.
    pub fn signatures(&self) -> Option<&RubyFile> {
        is_rbs(&self.source).then(|| self.whole())
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    /// Its methods, and those that a macro such as `attribute :name` is likely to make.
    fn methods(&self) -> impl Iterator<Item = Name> {
        self.outline.definitions.iter().flat_map(|(_, definition)| match definition {
            Definition::Macro(written) => {
                let forms = |name| ["", "=", "?"].map(|end| Name::new(&format!("{name}{end}")));
                written.call.symbols().flat_map(forms).collect()
            }
            _ => Vec::from_iter(definition.method()),
        })
    }
}

fn is_rbs(source: &Source) -> bool {
    source.path.ends_with(".rbs")
}
