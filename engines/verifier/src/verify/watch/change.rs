//! One difference between two states.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::edit::{has_timestamp, words};
use crate::secrets::Mask;
use crate::text::excerpt;

const ADDED_BYTES: usize = 4096;

#[derive(Debug)]
pub(in crate::verify) struct Change {
    pub(in crate::verify) place: Place,
    pub(in crate::verify) kind: Kind,
    /// The start of the text that was appended, or of a new file.
    pub(in crate::verify) added: String,
    label: String,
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
}

#[derive(Debug, PartialEq)]
pub(in crate::verify) enum Kind {
    Created,
    Deleted,
    /// Deleted, while the same content appeared elsewhere.
    Moved,
    Appended,
    /// Every word is still there, in order, among new ones.
    Extended,
    /// Only timestamps differ, in these fields.
    Restamped {
        fields: Vec<usize>,
    },
    /// Only figures differ, in these fields.
    Renumbered {
        fields: Vec<usize>,
    },
    /// Changed, with no word clearly lost.
    Reworked,
    Overwritten {
        lost: String,
    },
    Binary,
    /// A SQLite database took in its write-ahead log, which a reader may also make it do.
    Checkpointed,
    Permissions,
    /// Written to, and too large to read.
    Touched,
}

impl Change {
    pub(super) fn new(label: String, place: Place, kind: Kind, old: &[u8], new: &[u8]) -> Self {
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
        Self { place, kind, added, label, shape: shape.finish() }
    }

    pub(in crate::verify) fn hide_secrets(&mut self, mask: &Mask) {
        if let Kind::Overwritten { lost } = &mut self.kind {
            *lost = mask.pieces(lost);
        }
    }

    /// The same for files that are named by a time, a process id or a counter.
    pub(in crate::verify) fn family(&self) -> String {
        without_figures(&self.label)
    }

    /// Whether both made the same new file, figures apart.
    pub(in crate::verify) fn ends_like(&self, other: &Self) -> bool {
        self.kind == Kind::Created && other.kind == Kind::Created && self.shape == other.shape
    }

    /// Whether `other` is just one more change of this sort, in a file of the same family.
    pub(in crate::verify) fn explains(&self, other: &Self) -> bool {
        use Kind::{Appended, Checkpointed, Created, Deleted, Renumbered, Restamped};
        match (&self.kind, &other.kind) {
            (Appended, Appended) | (Checkpointed, Checkpointed) => true,
            (Appended, Created) => self.label == other.label || other.is_log(),
            (Created, Created | Appended) if other.is_log() => true,
            (Deleted, Deleted) => self.label == other.label,
            (Restamped { fields: own } | Renumbered { fields: own }, Restamped { fields })
            | (Renumbered { fields: own }, Renumbered { fields }) => {
                fields.iter().all(|field| own.binary_search(field).is_ok())
            }
            _ => self.ends_like(other),
        }
    }

    /// Whether it is of a kind that logging or counting requests would make.
    pub(in crate::verify) fn is_routine(&self) -> bool {
        use Kind::{Appended, Created, Renumbered, Restamped};
        matches!(self.kind, Created | Appended | Renumbered { .. } | Restamped { .. })
    }

    pub(in crate::verify) fn is_bookkeeping(&self) -> bool {
        let is_figures = matches!(self.kind, Kind::Renumbered { .. } | Kind::Restamped { .. });
        let is_named = self.is_named(&["stats", "metrics", "telemetry", "usage", "requests"]);
        is_figures || is_named || has_timestamp(&self.added)
    }

    pub(in crate::verify) fn is_log(&self) -> bool {
        matches!(self.kind, Kind::Created | Kind::Appended) && self.is_named(&["log", "logs"])
    }

    pub(in crate::verify) fn is_cache(&self) -> bool {
        self.place == Place::Temporary || self.is_named(&["cache", "caches"])
    }

    /// The folders above a copied one say nothing about what is in it.
    fn is_named(&self, names: &[&str]) -> bool {
        let is_absolute = self.label.starts_with('/');
        let own = self.label.rsplit('/').take(if is_absolute { 2 } else { usize::MAX });
        let mut words = own.flat_map(words);
        self.place != Place::ReadBack
            && words.any(|word| names.iter().any(|name| word.eq_ignore_ascii_case(name)))
    }
}

impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = excerpt(&self.label);
        match &self.kind {
            Kind::Created => write!(out, "created {what}"),
            Kind::Deleted => write!(out, "deleted {what}"),
            Kind::Moved => write!(out, "moved {what}"),
            Kind::Appended => write!(out, "appended to {what}"),
            Kind::Extended => write!(out, "added to {what}"),
            Kind::Restamped { .. } => write!(out, "changed a timestamp in {what}"),
            Kind::Renumbered { .. } => write!(out, "changed a number in {what}"),
            Kind::Reworked => write!(out, "changed {what}"),
            Kind::Overwritten { lost } => write!(out, "overwrote {what}, losing `{lost}`"),
            Kind::Binary => write!(out, "changed the binary file {what}"),
            Kind::Checkpointed => write!(out, "checkpointed {what}"),
            Kind::Permissions => write!(out, "changed the permissions of {what}"),
            Kind::Touched => write!(out, "wrote to {what}"),
        }
    }
}

/// `text` with one `#` for each run of digits, or of hex digits with a decimal one among them.
pub(super) fn without_figures(text: &str) -> String {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_hexdigit() == b.is_ascii_hexdigit());
    let kept = runs.flat_map(|run| if run.iter().any(u8::is_ascii_digit) { b"#" } else { run });
    String::from_utf8_lossy(&kept.copied().collect::<Vec<_>>()).into_owned()
}
