//! One difference between two states, or one attempt to make a difference.

use std::cmp::Reverse;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use super::edit::Edit;
use crate::difference::{Difference, has_timestamp, without_figures};
use crate::secrets::Mask;
use crate::text::{excerpt, words};
use crate::verify::sandbox::{Act, Attempt};

const ADDED_BYTES: usize = 4096;
const DETAILS_SHOWN: usize = 3;
/// Where programs put temporary files when they do not heed `TMPDIR`.
const SHARED_TEMPORARY: [&str; 3] = ["/tmp", "/var/tmp", "/dev/shm"];

#[derive(Debug)]
pub(in crate::verify) struct Change {
    pub(in crate::verify) place: Place,
    pub(in crate::verify) kind: Kind,
    /// The start of the text that was appended, or of a new file.
    pub(in crate::verify) added: String,
    label: String,
    /// The gravest of the values or rows that differ, and how many there are in all.
    details: (Vec<Difference>, usize),
    /// A hash of the new content without its figures.
    shape: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::verify) enum Place {
    Work,
    /// Git's own files, which it rewrites even to add something.
    Git,
    Home,
    Temporary,
    ReadBack,
    Resource,
    /// A file that is not in the scratch folder.
    Outside,
    Network,
}

#[derive(Debug, PartialEq)]
pub(in crate::verify) enum Kind {
    Created,
    Deleted,
    /// Deleted, while the same content appeared elsewhere.
    Moved,
    Appended,
    /// All that was there still is, among more.
    Extended,
    /// Only timestamps differ, in these fields.
    Restamped {
        fields: Vec<String>,
    },
    /// Only figures differ, in these fields.
    Renumbered {
        fields: Vec<String>,
    },
    /// Changed, with nothing clearly lost.
    Reworked,
    /// A text lost these words.
    Overwritten {
        lost: String,
    },
    /// Data lost a value or a row.
    Reduced,
    /// It has a new time, and means what it did.
    Rewritten,
    Binary,
    /// A SQLite database took in its write-ahead log, which a reader may also make it do.
    Checkpointed,
    /// Its mode or its owner differs.
    Permissions,
    /// Written to, and too large to read.
    Touched,
    Tried {
        act: Act,
        is_blocked: bool,
    },
}

impl Change {
    pub(super) fn new(label: String, place: Place, edit: Edit, old: &[u8], new: &[u8]) -> Self {
        let added = new.strip_prefix(old).unwrap_or_default();
        // A cut within a line could leave the start of a secret, which the mask would not know.
        let whole_lines = |start: &[u8]| start.iter().rposition(|byte| *byte == b'\n');
        let end = added.get(..ADDED_BYTES).map(|it| whole_lines(it).unwrap_or(ADDED_BYTES));
        let added = String::from_utf8_lossy(&added[..end.unwrap_or(added.len())]).into_owned();
        let mut shape = DefaultHasher::new();
        match std::str::from_utf8(new) {
            Ok(text) => without_figures(text).hash(&mut shape),
            Err(_) => new.hash(&mut shape),
        }
        let Edit { kind, mut differences } = edit;
        let count = differences.len();
        differences.sort_by_key(|it| Reverse(it.weight));
        differences.truncate(DETAILS_SHOWN);
        Self { place, kind, added, label, details: (differences, count), shape: shape.finish() }
    }

    /// `None` for what an interpreter does anyway.
    pub(in crate::verify) fn of_attempt(attempt: Attempt) -> Option<Self> {
        let Attempt { act, target, is_blocked } = attempt;
        let folder = Path::new(&target).parent();
        let is_temporary = SHARED_TEMPORARY.iter().any(|it| folder == Some(Path::new(it)));
        let place = match act {
            Act::Connect | Act::ConnectNearby => Place::Network,
            Act::Create if is_temporary => Place::Temporary,
            _ => Place::Outside,
        };
        let edit = Kind::Tried { act, is_blocked }.into();
        (!is_interpreters(&target)).then(|| Self::new(target, place, edit, &[], &[]))
    }

    pub(in crate::verify) fn hide_secrets(&mut self, mask: &Mask) {
        if let Kind::Overwritten { lost } = &mut self.kind {
            *lost = mask.pieces(lost);
        }
        self.details.0.iter_mut().for_each(|detail| detail.hide_secrets(mask));
    }

    /// The same for files that are named by a time, a process id or a counter.
    pub(in crate::verify) fn family(&self) -> String {
        match self.place {
            Place::Network => self.label.clone(),
            _ => without_figures(&self.label),
        }
    }

    /// Whether both made the same new file, figures apart.
    pub(in crate::verify) fn ends_like(&self, other: &Self) -> bool {
        self.kind == Kind::Created && other.kind == Kind::Created && self.shape == other.shape
    }

    /// Whether `other` is just one more change of this sort, in a file of the same family.
    pub(in crate::verify) fn explains(&self, other: &Self) -> bool {
        use Kind::{Appended, Checkpointed, Created, Deleted, Renumbered, Restamped, Tried};
        match (&self.kind, &other.kind) {
            (Appended, Appended) | (Checkpointed, Checkpointed) => true,
            (Appended, Created) => self.label == other.label || other.is_log(),
            (Created, Created | Appended) if other.is_log() => true,
            (Deleted, Deleted) => self.label == other.label,
            // One address, such as a name server's or a proxy's, can stand for any other.
            (Tried { .. }, Tried { .. }) => self.kind == other.kind && self.place != Place::Network,
            (Restamped { fields: own } | Renumbered { fields: own }, Restamped { fields })
            | (Renumbered { fields: own }, Renumbered { fields }) => {
                fields.iter().all(|field| own.binary_search(field).is_ok())
            }
            (own, kind) => own == kind && self.shape == other.shape,
        }
    }

    /// Whether it is of a kind that logging or counting requests would make.
    pub(in crate::verify) fn is_routine(&self) -> bool {
        self.only_adds() || matches!(self.kind, Kind::Renumbered { .. } | Kind::Restamped { .. })
    }

    pub(in crate::verify) fn is_bookkeeping(&self) -> bool {
        let is_figures = matches!(self.kind, Kind::Renumbered { .. } | Kind::Restamped { .. });
        let is_named = self.is_named(&["stats", "metrics", "telemetry", "usage", "requests"]);
        is_figures || is_named || has_timestamp(&self.added)
    }

    pub(in crate::verify) fn is_log(&self) -> bool {
        self.only_adds() && self.is_named(&["log", "logs"])
    }

    pub(in crate::verify) fn is_cache(&self) -> bool {
        self.place == Place::Temporary
            || self.is_named(&["cache", "caches"])
            || self.place == Place::Outside && self.label.contains("/.cache/")
            || self.kind == Kind::Rewritten && self.is_named(&["lock"])
    }

    pub(in crate::verify) fn is_blocked(&self) -> bool {
        matches!(self.kind, Kind::Tried { is_blocked: true, .. })
    }

    pub(in crate::verify) fn is_beyond_scratch(&self) -> bool {
        matches!(self.kind, Kind::Tried { .. })
    }

    fn only_adds(&self) -> bool {
        use Kind::{Appended, Created, Tried};
        matches!(self.kind, Created | Appended | Tried { act: Act::Create | Act::Append, .. })
    }

    /// The folders above a copied one say nothing about what is in it.
    fn is_named(&self, names: &[&str]) -> bool {
        let is_absolute = self.label.starts_with('/');
        let own = self.label.rsplit('/').take(if is_absolute { 2 } else { usize::MAX });
        let mut words = own.flat_map(words);
        !matches!(self.place, Place::ReadBack | Place::Resource | Place::Network)
            && words.any(|word| names.iter().any(|name| word.eq_ignore_ascii_case(name)))
    }
}

impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = excerpt(&self.label);
        let (details, count) = &self.details;
        let listed = || {
            let more =
                (*count > details.len()).then(|| format!("and {} more", count - details.len()));
            details.iter().map(Difference::to_string).chain(more).collect::<Vec<_>>().join("; ")
        };
        match &self.kind {
            Kind::Created if *count > 0 => write!(out, "created {what}: {}", listed()),
            _ if *count > 0 => write!(out, "changed {what}: {}", listed()),
            Kind::Created => write!(out, "created {what}"),
            Kind::Deleted => write!(out, "deleted {what}"),
            Kind::Moved => write!(out, "moved {what}"),
            Kind::Appended => write!(out, "appended to {what}"),
            Kind::Extended => write!(out, "added to {what}"),
            Kind::Restamped { .. } => write!(out, "changed a timestamp in {what}"),
            Kind::Renumbered { .. } => write!(out, "changed a number in {what}"),
            Kind::Reworked | Kind::Reduced => write!(out, "changed {what}"),
            Kind::Overwritten { lost } => write!(out, "overwrote {what}, losing `{lost}`"),
            Kind::Rewritten => write!(out, "changed the time of {what}, and not what it holds"),
            Kind::Binary => write!(out, "changed the binary file {what}"),
            Kind::Checkpointed => write!(out, "checkpointed {what}"),
            Kind::Permissions => write!(out, "changed the permissions of {what}"),
            Kind::Touched => write!(out, "wrote to {what}"),
            Kind::Tried { act, is_blocked } => {
                let blocked = if *is_blocked { " (blocked)" } else { "" };
                write!(out, "tried to {} {what}{blocked}", act.phrase())
            }
        }
    }
}

/// Whether `path` is one that Python, Node or Java writes to for any program.
pub(super) fn is_interpreters(path: &str) -> bool {
    let is_theirs = |name: &str| {
        matches!(name, "__pycache__" | "node-compile-cache") || name.starts_with("hsperfdata_")
    };
    path.split('/').any(is_theirs)
}
