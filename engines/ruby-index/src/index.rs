//! The hierarchy, together with who sets each instance variable.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use rigor_ruby_syntax::Name;

use crate::files::Files;
use crate::hierarchy::{Callable, Hierarchy, Members};
use crate::ids::Owner;
use crate::spelling;
use crate::spelling::Slip;
use crate::variables::{VariableWriters, Variables};

/// A [`Hierarchy`], whose methods it offers too, and who sets each instance variable.
pub struct Index {
    pub(crate) hierarchy: Arc<Hierarchy>,
    pub(crate) variables: Variables,
}

impl Deref for Index {
    type Target = Hierarchy;

    fn deref(&self) -> &Hierarchy {
        &self.hierarchy
    }
}

impl Index {
    pub fn new(hierarchy: Hierarchy, files: &Files) -> Self {
        Self { variables: Variables::new(&hierarchy, files), hierarchy: Arc::new(hierarchy) }
    }

    /// The index of files that differ from this one's only in the variables that they set.
    pub fn with_variables_of(&self, files: &Files) -> Self {
        Self { variables: Variables::new(self, files), hierarchy: self.hierarchy.clone() }
    }

    /// Who may set the instance variable `name` of an object that has `owner`'s methods.
    pub fn variable(&self, owner: Owner, name: Name) -> &VariableWriters {
        self.variables.answers.get_ref((owner, name), || {
            let (chain, family) = (self.chain(owner), self.family(owner));
            let all_writers = self.variables.writers.get(&name).map_or(&[][..], Vec::as_slice);
            let related = |writer: &Owner| chain.contains(writer) || family.links.contains(writer);
            let mut writers: Vec<_> = if all_writers.len() <= chain.len() + family.links.len() {
                all_writers.iter().copied().filter(related).collect()
            } else {
                let position = |&link| self.variables.positions.get(&(name, link));
                let found: BTreeSet<_> =
                    chain.iter().chain(&family.links).filter_map(position).collect();
                found.into_iter().map(|&position| all_writers[position]).collect()
            };
            let anywhere = self.variables.of_loose_modules.get(&name).into_iter().flatten();
            writers.extend(anywhere.filter(|module| !related(module)));
            let (reader, setter) = accessors(name);
            let has_setter = writers
                .iter()
                .filter_map(|&writer| self.members(writer)?.methods.get(&setter))
                .any(|entry| entry.callables.contains(&Callable::Writer(name)));
            let is_open = |it: &Members| it.open_variables.matches(name) || it.open.matches(setter);
            let open = owner.is_universal()
                || self.variables.unplaced.contains(&name)
                || self.unplaced.variables.contains(&name)
                || family.open_variables.matches(name)
                || chain.iter().filter_map(|&link| self.members(link)).any(is_open)
                || chain
                    .iter()
                    .any(|link| *link == Owner::unknown() || self.is_unread_library(link.class));
            let readers = self.dispatch(owner, false, reader);
            let exposed =
                readers.methods.iter().any(|method| method.callable == Callable::Reader(name))
                    || chain
                        .iter()
                        .chain(&family.links)
                        .filter_map(|&link| self.members(link))
                        .any(|members| members.exposed_variables.contains(&name));
            let misspelt =
                all_writers.is_empty() && !open && self.sets_variable_like(name, related);
            let (setter, shared) = (has_setter.then_some(setter), self.builds_on_library(owner));
            VariableWriters { writers, setter, exposed, open, shared, misspelt }
        })
    }

    fn sets_variable_like(&self, name: Name, related: impl Fn(&Owner) -> bool) -> bool {
        let stem = |name: &Name| name.as_str().trim_start_matches('@');
        self.variables.writers.iter().any(|(other, writers)| {
            spelling::slip_of(stem(&name), [stem(other)])
                .and_then(|meant| spelling::edit(stem(&name), meant))
                .is_some_and(Slip::is_unnatural)
                && writers.iter().any(&related)
        })
    }

    /// A library's class is mostly Ruby code, with instance variables of its own. A framework keeps
    /// to names that applications do not use.
    fn is_unread_library(&self, class: Name) -> bool {
        self.is_from_gem(class)
            || !self.classes.get(&class).is_some_and(|class| class.declared)
                && self
                    .builtin(class)
                    .is_some_and(|it| !it.is_core() && !it.is_module() && !it.is_of_framework())
    }
}

/// The names of a variable's reader and writer.
fn accessors(variable: Name) -> (Name, Name) {
    let stem = variable.as_str().trim_start_matches('@');
    (Name::new(stem), Name::new(&format!("{stem}=")))
}
