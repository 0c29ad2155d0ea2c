//! Who defines which method.

use std::collections::hash_map::Entry;

use rigor_ruby_syntax::Name;

use super::model::Hierarchy;
use super::tables::MethodEntry;
use crate::ids::Owner;

impl Hierarchy {
    /// Whether the owner itself has a method of this name.
    pub fn defines(&self, owner: Owner, name: Name) -> bool {
        self.entry(owner, name).is_some()
    }

    /// Whether the project has a method of this name.
    pub fn project_defines(&self, name: Name) -> bool {
        !self.definers(name).is_empty()
    }

    /// The project's owners that have a method of this name.
    pub fn definers(&self, name: Name) -> &[Owner] {
        self.definers.of(name, &self.watch)
    }

    pub(crate) fn entry(&self, owner: Owner, name: Name) -> Option<&MethodEntry> {
        self.watch.note(name);
        self.members(owner)?.methods.unwatched().get(&name)
    }

    /// The owner's own methods, in no order.
    pub(crate) fn entries(&self, owner: Owner) -> impl Iterator<Item = (Name, &MethodEntry)> {
        self.watch.note_owner(owner);
        let entries = self.members(owner).into_iter().flat_map(|it| it.methods.unwatched());
        entries.map(|(&name, entry)| (name, entry))
    }

    /// The place of a method in its owner's table, to change.
    pub(crate) fn slot(&mut self, owner: Owner, name: Name) -> Entry<'_, Name, MethodEntry> {
        self.watch.note(name);
        self.members_mut(owner).methods.unwatched_mut().entry(name)
    }

    pub(crate) fn add_method(&mut self, owner: Owner, name: Name, entry: MethodEntry) {
        match self.slot(owner, name) {
            Entry::Occupied(earlier) => earlier.into_mut().absorb(entry),
            Entry::Vacant(place) => {
                place.insert(entry);
                self.definers.add(name, owner);
            }
        }
    }

    /// Takes the methods of this name out of all owners.
    pub(crate) fn remove_methods(&mut self, name: Name) {
        for owner in self.definers.take(name) {
            if let Entry::Occupied(entry) = self.slot(owner, name) {
                entry.remove();
            }
        }
    }
}
