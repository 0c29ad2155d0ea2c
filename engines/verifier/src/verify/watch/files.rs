//! The files of a scratch folder at one moment.
//!
//! A file that nothing has touched since it was copied is never read: the template has its content.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::{self, Metadata, Permissions};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use walkdir::WalkDir;

use super::change::{Change, Kind, Place, is_interpreters};
use super::edit::{self, Edit};
use super::git_index;
use super::sqlite::{self, Database};

const MAX_ENTRIES: usize = 500_000;
const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_HELD_BYTES: u64 = 128 << 20;

#[derive(Clone, Default)]
pub(in crate::verify) struct Files {
    labels: Arc<Labels>,
    /// By path from the root.
    entries: Arc<BTreeMap<PathBuf, Entry>>,
}

/// Where things are. All but the first two count from the root.
#[derive(Default)]
pub(in crate::verify) struct Labels {
    pub(in crate::verify) root: PathBuf,
    pub(in crate::verify) template: PathBuf,
    pub(in crate::verify) mirror: PathBuf,
    pub(in crate::verify) work: PathBuf,
    pub(in crate::verify) home: PathBuf,
    pub(in crate::verify) temporary: PathBuf,
}

#[derive(PartialEq)]
enum Entry {
    Folder(Access),
    Link(PathBuf),
    File(Stamp, Content),
    Special,
}

#[derive(PartialEq)]
struct Stamp {
    length: u64,
    access: Access,
    modified: Option<SystemTime>,
    /// The inode and its change time, which a program cannot set back.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

#[derive(PartialEq)]
struct Access {
    permissions: Permissions,
    #[cfg(unix)]
    owner: (u32, u32),
}

#[derive(PartialEq)]
enum Content {
    AsInTemplate,
    Held(Vec<u8>),
    Unread,
}

impl Files {
    /// The files of a copy that has just been made.
    pub(in crate::verify) fn pristine(labels: Arc<Labels>) -> io::Result<Self> {
        Self::walk(labels, |_, _| Content::AsInTemplate)
    }

    /// The same folder now. `self` must be pristine.
    pub(in crate::verify) fn again(&self) -> io::Result<Self> {
        let mut budget = MAX_HELD_BYTES;
        Self::walk(self.labels.clone(), |path, stamp| match self.entries.get(path) {
            Some(Entry::File(pristine, _)) if pristine == stamp => Content::AsInTemplate,
            _ if stamp.length > MAX_FILE_BYTES.min(budget) => Content::Unread,
            _ => {
                budget -= stamp.length;
                read(&self.labels.root.join(path)).map_or(Content::Unread, Content::Held)
            }
        })
    }

    /// Whether nothing at all was written between the two.
    pub(in crate::verify) fn is_as(&self, other: &Self) -> bool {
        self.entries == other.entries
    }

    /// Whether two copies have the same names, links, sizes, permissions and times.
    pub(in crate::verify) fn is_copy_of(&self, other: &Self) -> bool {
        let is_alike = |pair: (&Entry, &Entry)| match pair {
            (Entry::File(a, _), Entry::File(b, _)) => {
                (a.length, &a.access, a.modified) == (b.length, &b.access, b.modified)
            }
            (a, b) => a == b,
        };
        self.entries.keys().eq(other.entries.keys())
            && self.entries.values().zip(other.entries.values()).all(is_alike)
    }

    pub(in crate::verify) fn changes(&self, after: &Self) -> Vec<Change> {
        let created: Vec<_> = after.missing_from(self).collect();
        let arrived: HashSet<_> = created.iter().filter_map(|path| after.content(path)).collect();
        let is_moved = |path| self.content(path).is_some_and(|it| arrived.contains(&it));
        let deleted = self.missing_from(after).map(|path| match is_moved(path) {
            true => (path, Kind::Moved.into()),
            false => (path, Kind::Deleted.into()),
        });
        let edited = self.entries.iter().filter_map(|(path, old)| {
            let new = after.entries.get(path).filter(|new| *new != old)?;
            Some((path.as_path(), self.edit(after, path, old, new)?))
        });
        let created = created.iter().map(|path| (*path, Kind::Created.into()));
        let mut edits: Vec<(&Path, Edit)> = created.chain(deleted).chain(edited).collect();
        self.look_into_databases(after, &mut edits);
        let changes = edits.into_iter().filter_map(|(path, edit)| {
            let [old, new] = [self, after].map(|files| files.content(path).unwrap_or_default());
            let (label, place) = self.labels.describe(path);
            let is_empty = old.is_empty() && new.is_empty();
            (!is_housekeeping(&label, place, &edit.kind, is_empty))
                .then(|| Change::new(label, place, edit, &old, &new))
        });
        changes.collect()
    }

    /// The SQLite databases among the files, as far as they can be read.
    pub(in crate::verify) fn databases(&self) -> impl Iterator<Item = Database> {
        let is_database = |path: &&PathBuf| {
            let mut start = [0; 16];
            let file = fs::File::open(self.labels.template.join(path));
            file.and_then(|mut it| it.read_exact(&mut start)).is_ok() && sqlite::is_database(&start)
        };
        let data = self.entries.keys().filter(|path| path.starts_with(&self.labels.mirror));
        data.filter(is_database).filter_map(|path| self.database(path))
    }

    /// Puts the rows that differ in the place of the edits to a database and its write-ahead log.
    fn look_into_databases<'a>(&self, after: &Self, edits: &mut Vec<(&'a Path, Edit)>) {
        let main = |path: &'a Path| path.to_str().and_then(|it| it.strip_suffix("-wal"));
        let main = |path: &'a Path| main(path).map_or(path, Path::new);
        let is_about_content = |edit: &Edit| edit.kind != Kind::Permissions;
        let is_database =
            |path: &&Path| after.content(path).is_some_and(|it| sqlite::is_database(&it));
        let touched = edits.iter().filter(|it| is_about_content(&it.1)).map(|it| main(it.0));
        let databases: BTreeSet<_> = touched.filter(is_database).collect();
        for (path, edit) in edits.iter_mut() {
            if let Some(kind) = self.in_unread_database(after, path) {
                *edit = kind.into();
            }
        }
        for path in databases {
            let Some((old, new)) = self.database(path).zip(after.database(path)) else { continue };
            edits.retain(|(edited, _)| main(edited) != path);
            let differences = old.differences(&new);
            if !self.entries.contains_key(path) {
                edits.push((path, Edit { kind: Kind::Created, differences }));
            } else if !differences.is_empty() {
                edits.push((path, Edit { kind: edit::kind_of(&differences), differences }));
            }
        }
    }

    /// One that is not there is empty.
    fn database(&self, path: &Path) -> Option<Database> {
        let bytes = |path: &Path| match self.entries.contains_key(path) {
            true => self.content(path),
            false => Some(Cow::default()),
        };
        Database::read(&bytes(path)?, &bytes(Path::new(&format!("{}-wal", path.to_str()?)))?)
    }

    fn walk(
        labels: Arc<Labels>,
        mut content: impl FnMut(&Path, &Stamp) -> Content,
    ) -> io::Result<Self> {
        let mut entries = BTreeMap::new();
        // The server is running, so any file may go between being listed and being looked at.
        for found in WalkDir::new(&labels.root).min_depth(1).into_iter().flatten() {
            let Ok(metadata) = found.metadata() else { continue };
            let path = found.path().strip_prefix(&labels.root).map_err(io::Error::other)?;
            let entry = if metadata.is_dir() {
                Entry::Folder(Access::of(&metadata))
            } else if metadata.is_file() {
                let stamp = Stamp::of(&metadata);
                let content = content(path, &stamp);
                Entry::File(stamp, content)
            } else {
                fs::read_link(found.path()).map_or(Entry::Special, Entry::Link)
            };
            entries.insert(path.to_owned(), entry);
            if entries.len() > MAX_ENTRIES {
                return Err(io::Error::other(format!("it has grown past {MAX_ENTRIES} files")));
            }
        }
        Ok(Self { labels, entries: Arc::new(entries) })
    }

    /// The paths that `other` lacks. A folder counts only if it is empty: else its files tell more.
    fn missing_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Path> {
        let next = self.entries.keys().skip(1).map(Some).chain([None]);
        let leaves = self.entries.keys().zip(next).filter(|(path, next)| {
            !other.entries.contains_key(*path) && !next.is_some_and(|it| it.starts_with(path))
        });
        leaves.map(|(path, _)| path.as_path())
    }

    fn edit(&self, after: &Self, path: &Path, old: &Entry, new: &Entry) -> Option<Edit> {
        let (old_stamp, new_stamp) = match (old, new) {
            (Entry::File(old, _), Entry::File(new, _)) => (old, new),
            (Entry::Folder(_), Entry::Folder(_)) => return Some(Kind::Permissions.into()),
            (Entry::Link(_), _) => return Some(Kind::Reworked.into()),
            _ => return Some(Kind::Deleted.into()),
        };
        let is_retimed = old_stamp.modified != new_stamp.modified;
        let has_other_access = old_stamp.access != new_stamp.access;
        let kind = match self.content(path).zip(after.content(path)) {
            None if old_stamp.length != new_stamp.length => Kind::Reworked,
            None if has_other_access && !is_retimed => Kind::Permissions,
            None => Kind::Touched,
            Some((old, new)) if old == new && has_other_access => Kind::Permissions,
            Some((old, new)) if old == new => is_retimed.then_some(Kind::Rewritten)?,
            Some((old, new)) => match git_index::staged(&old).zip(git_index::staged(&new)) {
                Some((old, new)) => (old != new).then_some(Kind::Reworked)?,
                None => return Some(edit::classify(&old, &new)),
            },
        };
        Some(kind.into())
    }

    /// What can be said without the rows. A write-ahead log grows for a `DELETE` too.
    fn in_unread_database(&self, after: &Self, path: &Path) -> Option<Kind> {
        let is_filled = |files: &Self, path: &str| {
            let entry = files.entries.get(Path::new(path));
            matches!(entry, Some(Entry::File(stamp, _)) if stamp.length > 0)
        };
        let path = path.to_str()?;
        match path.strip_suffix("-wal") {
            Some(database) if !is_filled(after, database) => None,
            Some(_) if is_filled(after, path) => Some(Kind::Binary),
            Some(_) => Some(Kind::Checkpointed),
            None => (is_filled(self, &format!("{path}-wal")) && is_filled(after, path))
                .then_some(Kind::Checkpointed),
        }
    }

    fn content(&self, path: &Path) -> Option<Cow<'_, [u8]>> {
        match self.entries.get(path)? {
            Entry::File(_, Content::Held(bytes)) => Some(bytes.into()),
            Entry::File(stamp, Content::AsInTemplate) if stamp.length <= MAX_FILE_BYTES => {
                read(&self.labels.template.join(path)).ok().map(Cow::Owned)
            }
            _ => None,
        }
    }
}

impl Labels {
    fn describe(&self, path: &Path) -> (String, Place) {
        let places = [
            (&self.work, "", Place::Work),
            (&self.home, "~/", Place::Home),
            (&self.temporary, "$TMPDIR/", Place::Temporary),
            (&self.mirror, "/", Place::Work),
        ];
        let found = places.into_iter().find_map(|(folder, prefix, place)| {
            Some((format!("{prefix}{}", path.strip_prefix(folder).ok()?.display()), place))
        });
        let (label, place) = found.unwrap_or_else(|| (path.display().to_string(), Place::Work));
        let is_git = label.split('/').any(|name| name == ".git");
        (if label.is_empty() { ".".into() } else { label }, if is_git { Place::Git } else { place })
    }
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            length: metadata.len(),
            access: Access::of(metadata),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

impl Access {
    fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            permissions: metadata.permissions(),
            #[cfg(unix)]
            owner: (metadata.uid(), metadata.gid()),
        }
    }
}

/// What interpreters, npm, SQLite and git write even for a program that changes nothing.
fn is_housekeeping(label: &str, place: Place, kind: &Kind, is_empty: bool) -> bool {
    let is_gits_own = || {
        *kind == Kind::Rewritten || label.contains(".git/logs/") || label.ends_with("/ORIG_HEAD")
    };
    is_interpreters(label)
        // A server that npx has downloaded may keep its data beside its code.
        || label.starts_with("~/.npm/") && !label.starts_with("~/.npm/_npx/")
        || label.ends_with("-shm")
        || is_empty && ["-wal", "-journal"].iter().any(|ending| label.ends_with(ending))
        || place == Place::Git && is_gits_own()
}

/// The limit holds even for a file that is still growing.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
