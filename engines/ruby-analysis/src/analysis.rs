//! A whole project, analysed.

use std::sync::{Arc, LazyLock, OnceLock};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rigor_ruby_signatures::RubyVersion;
use rigor_ruby_syntax::{Name, STACK_BYTES};
use rustc_hash::FxHashSet;

use crate::declared;
use crate::file::RubyFile;
use crate::index::{FileId, Index};
use crate::infer::Context;
use crate::memo::Memo;
use crate::solve::{Edit, Facts, Reach, Solution};
use crate::vocabulary::Usage;
use crate::{Diagnostic, FileView, InstalledGems};

/// One file of a project.
#[derive(Clone, Debug, Hash)]
pub struct Source {
    /// Relative to the project's root, with `/` between folders. `.rbs` files are signatures.
    pub path: String,
    /// Its content.
    pub bytes: Arc<[u8]>,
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
    /// Those of them that are installed.
    pub installed: InstalledGems,
    /// The major and minor version of Rails, or of the part of it that is used, if that is locked.
    pub rails_version: Option<(u32, u32)>,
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

/// The types and diagnostics of a project, as of one moment. It never changes, so any number of
/// threads may ask it while an edit makes the next.
pub struct Analysis {
    pub(crate) settings: Settings,
    /// Sorted by path.
    pub(crate) files: Vec<Arc<RubyFile>>,
    pub(crate) index: Arc<Index>,
    pub(crate) solution: Solution,
    /// The diagnostics of each file, once they have been asked for.
    pub(crate) verdicts: Vec<OnceLock<Vec<Diagnostic>>>,
    pub(crate) usage: Usage,
    has_pending_migration: OnceLock<bool>,
    /// For a method name that nothing defines, the one that it is probably a slip of.
    pub(crate) typos: Memo<Name, Option<&'static str>>,
}

impl Analysis {
    /// Parses and infers all the sources, on every core.
    pub fn new(
        sources: Vec<Source>,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Self, Cancelled> {
        on_workers(|| {
            let files = read(sources, settings, observer)?;
            let mut usage = Usage::default();
            files.iter().for_each(|file| usage.add(&file.vocabulary));
            Self::solved(files, usage, settings, None, observer)
        })
    }

    /// The project once the `written` files are added or replaced, and the `removed` paths are gone.
    ///
    /// The result equals that of [`new`](Self::new). Only the written files are parsed. Unless a
    /// file, class, ancestor or signature comes or goes, only what depends on them is inferred again.
    pub fn edited(
        &self,
        written: Vec<Source>,
        removed: &[String],
        observer: &dyn Observer,
    ) -> Result<Self, Cancelled> {
        on_workers(|| {
            let written = read(written, &self.settings, observer)?;
            let (mut files, mut usage) = (self.files.clone(), self.usage.clone());
            let mut edit = Some(Edit::default());
            let removed: FxHashSet<&str> = removed.iter().map(String::as_str).collect();
            for gone in files.extract_if(.., |file| removed.contains(file.path.as_str())) {
                usage.remove(&gone.vocabulary);
                edit = None;
            }
            let known = files.len();
            for file in written {
                usage.add(&file.vocabulary);
                match files[..known].binary_search_by(|other| other.path.cmp(&file.path)) {
                    Ok(at) => {
                        usage.remove(&files[at].vocabulary);
                        if let Some(edit) = &mut edit {
                            edit.add(&self.index, FileId(at as u32), &files[at], &file);
                        }
                        files[at] = file;
                    }
                    Err(_) => {
                        files.push(file);
                        edit = None;
                    }
                }
            }
            files.sort_by(|a, b| a.path.cmp(&b.path));
            Self::solved(files, usage, &self.settings, edit.map(|edit| (self, edit)), observer)
        })
    }

    fn solved(
        files: Vec<Arc<RubyFile>>,
        usage: Usage,
        settings: &Settings,
        earlier: Option<(&Self, Edit)>,
        observer: &dyn Observer,
    ) -> Result<Self, Cancelled> {
        let index = match earlier.as_ref().map(|(earlier, edit)| (&earlier.index, edit.reach)) {
            Some((index, Reach::Nothing)) => index.clone(),
            Some((index, Reach::Variables)) => Arc::new(index.with_variables_of(&files)),
            _ => Arc::new(Index::new(Arc::new(declared::hierarchy(&files, settings)), &files)),
        };
        let earlier = earlier.and_then(|(earlier, edit)| {
            let Self { index: old, solution, .. } = earlier;
            match edit.reach {
                Reach::Nothing => Some((solution, edit)),
                _ => Some((solution, edit.reindexed(old, &index, solution)?)),
            }
        });
        Ok(Self {
            settings: settings.clone(),
            solution: Solution::new(&index, &files, earlier, observer)?,
            verdicts: vec![OnceLock::new(); files.len()],
            files,
            index,
            usage,
            has_pending_migration: OnceLock::new(),
            typos: Memo::default(),
        })
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How many times a method or class body was inferred to make this analysis.
    pub fn bodies_inferred(&self) -> usize {
        self.solution.inferred
    }

    /// The path of each file, in order.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &str> {
        self.files.iter().map(|file| file.path.as_str())
    }

    /// The path and content of each file, in order.
    pub fn sources(&self) -> impl Iterator<Item = (&str, &Arc<[u8]>)> {
        self.files.iter().map(|file| (file.path.as_str(), file.syntax.text.shared_bytes()))
    }

    /// Works out the diagnostics of these files on every core, for when they are asked for.
    pub fn judge<'a>(&self, paths: impl IntoIterator<Item = &'a str>) {
        let files = paths.into_iter().filter_map(|path| self.file(path));
        let due: Vec<_> = files.filter(|file| !file.is_judged()).collect();
        if due.len() > 1 {
            on_workers(|| due.par_iter().with_max_len(1).for_each(|file| _ = file.verdict()));
        }
    }

    /// The file at a [`Source::path`].
    pub fn file(&self, path: &str) -> Option<FileView<'_>> {
        let position = self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?;
        Some(FileView::new(self, FileId(position as u32)))
    }

    pub(crate) fn ruby(&self, file: FileId) -> &RubyFile {
        self.index.file(&self.files, file)
    }

    /// For inferring a body once more, to look at its types. Use it [`on_workers`].
    pub(crate) fn context(&self) -> Context<'_> {
        Context::new(&self.index, &self.files, self.facts())
    }

    /// How often the project calls a method, or reads a constant, of this name.
    pub(crate) fn uses(&self, name: Name) -> u32 {
        self.usage.count(name)
    }

    /// Whether some migration is newer than the schema.
    pub(crate) fn has_pending_migration(&self) -> bool {
        let is_pending = |file: &Arc<RubyFile>| {
            let digits = file.path.rsplit('/').next().and_then(|name| name.split('_').next());
            file.is_migration() && digits.and_then(|it| it.parse().ok()) > self.index.schema_version
        };
        *self.has_pending_migration.get_or_init(|| self.files.iter().any(is_pending))
    }

    pub(crate) fn facts(&self) -> &Facts {
        self.solution.facts()
    }
}

/// Parses the sources, and sorts them by path. Of two with one path, the last counts.
fn read(
    mut sources: Vec<Source>,
    settings: &Settings,
    observer: &dyn Observer,
) -> Result<Vec<Arc<RubyFile>>, Cancelled> {
    sources.reverse();
    sources.sort_by(|a, b| a.path.cmp(&b.path));
    sources.dedup_by(|a, b| a.path == b.path);
    let read = |source| match observer.cancelled() {
        true => Err(Cancelled),
        false => Ok(Arc::new(RubyFile::read(source, settings.target_ruby))),
    };
    sources.into_par_iter().with_max_len(1).map(read).collect()
}

/// Each thread reserves address space for its stack, and more than this gain little.
const MAX_THREADS: usize = 16;

/// Runs `work` on threads whose stacks hold the deepest tree that the parser accepts.
pub(crate) fn on_workers<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static WORKERS: LazyLock<ThreadPool> = LazyLock::new(|| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let wanted = std::env::var("RAYON_NUM_THREADS").ok().and_then(|it| it.parse().ok());
        ThreadPoolBuilder::new()
            .num_threads(wanted.filter(|&it| it > 0).unwrap_or(cores).min(MAX_THREADS))
            .stack_size(STACK_BYTES)
            .build()
            .expect("the system can start a thread")
    });
    WORKERS.install(work)
}
