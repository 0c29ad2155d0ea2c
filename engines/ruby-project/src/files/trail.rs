//! All that a search has depended on, so that its result can be kept until some of that changes.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::fs::{self, FileType};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;

use super::{Stamp, Watch, is_script};

const IGNORE_FILES: [&str; 2] = [".gitignore", ".ignore"];

/// The paths that searches have looked at. The default records nothing.
#[derive(Debug, Default)]
pub(crate) struct Trail {
    began: Option<SystemTime>,
    steps: Vec<(PathBuf, Step)>,
    /// How many of the first steps a [`Watch`] speaks for.
    watched: usize,
    /// The links that were not followed, since they lead out of bounds.
    pub(crate) outside: BTreeSet<PathBuf>,
}

#[derive(Debug)]
enum Step {
    Exists(bool),
    File(Stamp),
    /// Saving by rename changes a folder's stamp, and leaves its listing as it was.
    Folder(Stamp, Option<Listing>),
    /// Whether it is Ruby by its first line, which most edits leave as it was.
    Script(Stamp, Option<bool>),
}

type Listing = Vec<(OsString, FileType)>;

impl Trail {
    pub(crate) fn recording() -> Self {
        Self { began: Some(SystemTime::now()), ..Self::default() }
    }

    /// Whether `path` exists, which the search now depends on.
    pub(crate) fn exists(&mut self, path: &Path) -> bool {
        let exists = path.exists();
        self.record(path, |_| Step::Exists(exists));
        exists
    }

    /// The search depends on what `path` holds, or on where it leads.
    pub(crate) fn file(&mut self, path: &Path) {
        self.record(path, |began| Step::File(Stamp::of(path, began)));
    }

    /// The search depends on whether `path` has a Ruby shebang.
    pub(crate) fn script(&mut self, path: &Path) {
        self.record(path, |began| {
            let (is_ruby, stamp) = (is_script(path), Stamp::of(path, began));
            Step::Script(stamp, stamp.is_settled().then_some(is_ruby))
        });
    }

    /// The search depends on the names in `folder`, and on its ignore files.
    pub(crate) fn folder(&mut self, folder: &Path) {
        let Some(began) = self.began else { return };
        let (names, stamp) = (listing(folder), Stamp::of(folder, began));
        for (name, _) in names.iter().flatten() {
            if IGNORE_FILES.iter().any(|known| name == known) {
                self.file(&folder.join(name));
            } else if name == ".git" {
                self.repository(folder);
            }
        }
        // The search has read the folder by itself, and may have seen another listing.
        self.record(folder, |_| Step::Folder(stamp, names.filter(|_| stamp.is_settled())));
    }

    /// The search depends on the ignore files in the folders that hold `folder`.
    pub(crate) fn above(&mut self, folder: &Path) {
        for above in folder.ancestors().skip(1).filter(|_| self.began.is_some()).collect::<Vec<_>>()
        {
            IGNORE_FILES.iter().for_each(|name| self.file(&above.join(name)));
            if self.exists(&above.join(".git")) {
                self.repository(above);
            }
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.steps.len()
    }

    /// Has `watch` tell of changes to the searched folders, which it returns, and to their scripts.
    pub(crate) fn watch(&mut self, watch: &Watch) -> HashSet<PathBuf> {
        let mut folders = HashSet::new();
        for (path, step) in &self.steps {
            match step {
                Step::Folder(..) if folders.insert(path.clone()) => watch.folder(path),
                Step::Script(..) => watch.file(path),
                _ => {}
            }
        }
        // Only its folder tells that a name leads elsewhere, and nothing tells that of a link.
        let is_watched = |(path, step): &(PathBuf, Step)| {
            matches!(step, Step::Folder(..) | Step::Script(..))
                && path.parent().is_some_and(|it| folders.contains(it))
                && !path.is_symlink()
        };
        let (watched, others): (Vec<_>, _) = self.steps.drain(..).partition(is_watched);
        (self.watched, self.steps) = (watched.len(), watched);
        self.steps.extend(others);
        folders
    }

    /// Whether the same searches would find what they found.
    pub(crate) fn holds(&mut self) -> bool {
        self.holds_under(None, false)
    }

    /// The same with the trail's `watch`. If that `was_quiet`, what it speaks for is not looked at.
    pub(crate) fn holds_under(&mut self, watch: Option<&Watch>, was_quiet: bool) -> bool {
        let now = SystemTime::now();
        let steps = &mut self.steps[if was_quiet { self.watched } else { 0 }..];
        // What has changed may be another file by the same name, and so is watched anew.
        steps.par_iter_mut().with_min_len(128).all(|(path, step)| match step {
            Step::Exists(existed) => *existed == path.exists(),
            Step::File(stamp) => stamp.holds(Stamp::of(path, now)),
            Step::Folder(stamp, names) => {
                let earlier = std::mem::replace(stamp, Stamp::of(path, now));
                earlier.holds(*stamp) || {
                    watch.inspect(|watch| watch.folder(path));
                    names.is_some() && earlier.is_of_same_file(*stamp) && *names == listing(path)
                }
            }
            Step::Script(stamp, is_ruby) => {
                std::mem::replace(stamp, Stamp::of(path, now)).holds(*stamp) || {
                    watch.inspect(|watch| watch.file(path));
                    *is_ruby == Some(is_script(path))
                }
            }
        })
    }

    fn repository(&mut self, top: &Path) {
        self.file(&common_git_folder(top).join("info/exclude"));
    }

    fn record(&mut self, path: &Path, step: impl FnOnce(SystemTime) -> Step) {
        self.steps.extend(self.began.map(|began| (path.to_owned(), step(began))));
    }
}

fn listing(folder: &Path) -> Option<Listing> {
    let entry = |entry: fs::DirEntry| Some((entry.file_name(), entry.file_type().ok()?));
    let entries = fs::read_dir(folder).ok()?.map(|it| entry(it.ok()?));
    let mut names: Listing = entries.collect::<Option<_>>()?;
    names.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Some(names)
}

/// In a linked worktree `.git` is a file that names a folder, whose `commondir` names another.
fn common_git_folder(top: &Path) -> PathBuf {
    let follow = |folder: &Path, file: &str, prefix: &str| {
        let text = fs::read_to_string(folder.join(file)).ok()?;
        Some(folder.join(text.strip_prefix(prefix)?.trim_end()))
    };
    let own = follow(top, ".git", "gitdir: ").unwrap_or_else(|| top.join(".git"));
    follow(&own, "commondir", "").unwrap_or(own)
}
