//! Which methods the build of a hierarchy has looked at.
//!
//! Nothing in a hierarchy can rest on a method that was never looked at, so such a method can come
//! and go without another build.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rigor_ruby_syntax::{Name, name};
use rustc_hash::FxHashSet;

use crate::ids::Owner;

/// Copies add to the same record.
#[derive(Clone)]
pub(crate) struct MethodWatch {
    pub(crate) is_on: bool,
    seen: Arc<Mutex<SeenMethods>>,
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
        Self { is_on: true, seen: Arc::default() }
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
        self.record(|seen| _ = seen.names.insert(name));
    }

    pub(super) fn note_owner(&self, owner: Owner) {
        self.record(|seen| _ = seen.owners.insert(owner));
    }

    pub(super) fn note_everything(&self) {
        self.record(|seen| seen.is_everything = true);
    }

    #[inline]
    fn record(&self, add: impl FnOnce(&mut SeenMethods)) {
        if self.is_on {
            add(&mut self.seen());
        }
    }

    fn seen(&self) -> MutexGuard<'_, SeenMethods> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
