//! A whole project, analysed.

use std::sync::{LazyLock, OnceLock};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rigor_ruby_signatures::RubyVersion;
use rigor_ruby_syntax::{Name, STACK_BYTES};
use rustc_hash::FxHashSet;

use crate::FileView;
use crate::declared;
use crate::file::RubyFile;
use crate::index::{FileId, Index};
use crate::infer::Context;
use crate::memo::Memo;
use crate::rules::Finding;
use crate::solve::{self, Facts};

/// One file of a project.
#[derive(Clone, Debug)]
pub struct Source {
    /// Relative to the project's root, with `/` between folders. `.rbs` files are signatures.
    pub path: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// What the files do not say of a project.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Decides which syntax and which built-in methods exist.
    pub target_ruby: RubyVersion,
    /// Standard libraries that are loaded though no file requires them.
    pub libraries: Vec<String>,
    /// The names of the gems that it depends on.
    pub gems: Vec<String>,
    /// Whether it has a Gemfile or a gemspec, and so may run beside code that it does not load.
    pub packaged: bool,
    /// The folders that hold its tests.
    pub test_paths: Vec<String>,
}

/// Follows an analysis while it runs. `()` does nothing.
pub trait Observer: Sync {
    /// Whether to give up.
    fn cancelled(&self) -> bool;
    /// `done` of `total` steps are finished.
    fn progress(&self, done: usize, total: usize);
}

impl Observer for () {
    fn cancelled(&self) -> bool {
        false
    }

    fn progress(&self, _: usize, _: usize) {}
}

/// The [`Observer`] asked to stop.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the analysis was cancelled")]
pub struct Cancelled;

/// The types and diagnostics of a project.
pub struct Analysis {
    pub(crate) settings: Settings,
    /// Sorted by path.
    pub(crate) files: Vec<RubyFile>,
    pub(crate) index: Index,
    pub(crate) facts: Facts,
    /// By the file that they point into.
    pub(crate) findings: Vec<Vec<Finding>>,
    words: OnceLock<Vec<&'static str>>,
    uses: Memo<Name, u32>,
    mentions: Memo<Name, bool>,
    /// For a method name that nothing defines, the one that it is probably a slip of.
    pub(crate) typos: Memo<Name, Option<&'static str>>,
}

impl Analysis {
    /// Parses and infers all the sources, on every core.
    pub fn new(
        mut sources: Vec<Source>,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Self, Cancelled> {
        sources.sort_by(|a, b| a.path.cmp(&b.path));
        on_workers(|| {
            let read = |source| {
                (!observer.cancelled())
                    .then(|| RubyFile::read(source, settings.target_ruby))
                    .ok_or(Cancelled)
            };
            let files: Vec<RubyFile> =
                sources.into_par_iter().map(read).collect::<Result<_, _>>()?;
            let index = declared::index(&files, settings);
            let solution = solve::solve(&index, &files, observer)?;
            let mut findings = vec![Vec::new(); files.len()];
            for finding in solution.runs.into_iter().flat_map(|run| run.findings) {
                findings[finding.body.file.0 as usize].push(finding);
            }
            Ok(Self {
                settings: settings.clone(),
                files,
                index,
                facts: solution.facts,
                findings,
                words: OnceLock::new(),
                uses: Memo::default(),
                mentions: Memo::default(),
                typos: Memo::default(),
            })
        })
    }

    /// The file at a [`Source::path`].
    pub fn file(&self, path: &str) -> Option<FileView<'_>> {
        let position = self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?;
        Some(FileView::new(self, FileId(position as u32)))
    }

    /// The required features that are neither Ruby's nor the project's.
    pub fn unknown_requires(&self) -> Vec<String> {
        self.index.world.unknown_requires.iter().cloned().collect()
    }

    pub(crate) fn ruby(&self, file: FileId) -> &RubyFile {
        &self.files[file.0 as usize]
    }

    /// For inferring a body once more, to look at its types. Use it [`on_workers`].
    pub(crate) fn context(&self) -> Context<'_> {
        Context::new(&self.index, &self.files, &self.facts)
    }

    /// How often the project calls a method, or reads a constant, of this name.
    pub(crate) fn uses(&self, name: Name) -> u32 {
        self.uses.get(name, || self.files.iter().map(|file| file.vocabulary.uses(name)).sum())
    }

    /// Whether some symbol or string spells the name.
    pub(crate) fn mentions(&self, name: Name) -> bool {
        self.mentions.get(name, || self.files.iter().any(|file| file.vocabulary.mentions(name)))
    }

    /// Whether some file asks if the name is defined.
    pub(crate) fn tests_for(&self, name: Name) -> bool {
        self.files.iter().any(|file| file.vocabulary.tests_for(name))
    }

    /// Every name that is defined or used.
    pub(crate) fn words(&self) -> &[&'static str] {
        self.words.get_or_init(|| {
            let used = self.files.iter().flat_map(|file| file.vocabulary.used_names());
            used.chain(self.index.all_method_names())
                .collect::<FxHashSet<_>>()
                .into_iter()
                .collect()
        })
    }
}

/// Runs `work` on threads whose stacks hold the deepest tree that the parser accepts.
pub(crate) fn on_workers<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static WORKERS: LazyLock<ThreadPool> = LazyLock::new(|| {
        ThreadPoolBuilder::new()
            .stack_size(STACK_BYTES)
            .build()
            .expect("the system can start a thread")
    });
    WORKERS.install(work)
}
