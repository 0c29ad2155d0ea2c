//! Which methods the build of a hierarchy has looked at.
//!
//! Nothing in a hierarchy can rest on a method that was never looked at, so such a method can come
//! and go without another build.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rigor_ruby_syntax::{Name, name};
use rustc_hash::FxHashSet;

use crate::ids::Owner;

/// Copies add to the same record.
#[derive(Clone)]
pub(crate) struct MethodWatch {
    pub(crate) is_on: bool,
    seen: Arc<Mutex<SeenMethods>>,
    /// The id of the name that was noted last, since a search asks each ancestor for the same one.
    latest: Arc<AtomicU32>,
}

#[derive(Default)]
struct SeenMethods {
    names: FxHashSet<Name>,
    /// Those whose whole table was listed.
    owners: FxHashSet<Owner>,
    is_everything: bool,
}

impl MethodWatch {
    pub(crate) fn started() -> Self {
        Self { is_on: true, seen: Arc::default(), latest: Arc::new(u32::MAX.into()) }
    }

    /// Whether anything but its own entry may rest on this method, or on its absence.
    pub(crate) fn covers(&self, owner: Owner, name: Name) -> bool {
        let seen = self.seen();
        // These two bear on every other name.
        [name!("method_missing"), name!("const_missing")].contains(&name)
            || seen.is_everything
            || seen.names.contains(&name)
            || seen.owners.contains(&owner)
    }

    #[inline]
    pub(crate) fn note(&self, name: Name) {
        if self.is_on && self.latest.load(Ordering::Relaxed) != name.id() {
            self.seen().names.insert(name);
            self.latest.store(name.id(), Ordering::Relaxed);
        }
    }

    pub(super) fn note_owner(&self, owner: Owner) {
        if self.is_on {
            self.seen().owners.insert(owner);
        }
    }

    pub(super) fn note_everything(&self) {
        if self.is_on {
            self.seen().is_everything = true;
        }
    }

    fn seen(&self) -> MutexGuard<'_, SeenMethods> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
