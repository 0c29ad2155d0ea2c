//! The tables of methods. They are private, so that no look at them passes the [`MethodWatch`] by chance.

use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::Name;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::dispatch::Callable;
use super::watch::MethodWatch;
use crate::ids::Owner;

/// One owner's methods.
#[derive(Clone, Default)]
pub(crate) struct MethodTable(FxHashMap<Name, MethodEntry>);

/// All definitions of one name in one owner. With none, it only sets an inherited method's visibility.
#[derive(Clone, PartialEq)]
pub(crate) struct MethodEntry {
    pub(crate) callables: SmallVec<[Callable; 1]>,
    pub(crate) visibility: Visibility,
    pub(crate) tentative: bool,
}

/// For each method name, the project's owners that define it.
#[derive(Clone, Default)]
pub(crate) struct Definers(FxHashMap<Name, SmallVec<[Owner; 2]>>);

impl MethodTable {
    #[inline]
    pub(super) fn get(&self, name: Name, watch: &MethodWatch) -> Option<&MethodEntry> {
        watch.note(name);
        self.0.get(&name)
    }

    /// For a caller that has told the watch, or that compares hierarchies which are built.
    pub(crate) fn unwatched(&self) -> &FxHashMap<Name, MethodEntry> {
        &self.0
    }

    pub(super) fn unwatched_mut(&mut self) -> &mut FxHashMap<Name, MethodEntry> {
        &mut self.0
    }
}

impl MethodEntry {
    /// Takes in a later definition of the same name.
    pub(super) fn absorb(&mut self, later: Self) {
        for callable in later.callables {
            if !self.callables.contains(&callable) {
                self.callables.push(callable);
            }
        }
        self.visibility = self.visibility.min(later.visibility);
        self.tentative &= later.tentative;
    }
}

impl Definers {
    #[inline]
    pub(super) fn of(&self, name: Name, watch: &MethodWatch) -> &[Owner] {
        watch.note(name);
        self.0.get(&name).map_or(&[], SmallVec::as_slice)
    }

    pub(super) fn all(&self, watch: &MethodWatch) -> impl Iterator<Item = (Name, &[Owner])> {
        watch.note_everything();
        self.0.iter().map(|(&name, owners)| (name, owners.as_slice()))
    }

    pub(super) fn add(&mut self, name: Name, owner: Owner) {
        self.0.entry(name).or_default().push(owner);
    }

    pub(super) fn take(&mut self, name: Name) -> SmallVec<[Owner; 2]> {
        self.0.remove(&name).unwrap_or_default()
    }
}
