//! The hierarchy, together with who sets each instance variable.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::Name;

use crate::dependencies::ProjectKind;
use crate::files::Files;
use crate::hierarchy::{Callable, Hierarchy, Members};
use crate::ids::{FileId, Owner};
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

    /// The index of `files`, of which only the `edited` differ from this one's. `None` unless they
    /// differ only in methods that nothing else rests on, and in the variables that they set.
    pub fn with_methods_of(&self, files: &Files, edited: &[FileId]) -> Option<Self> {
        Some(Self::new(self.hierarchy.with_methods_of(files, edited)?, files))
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
                .filter_map(|&writer| self.entry(writer, setter))
                .any(|entry| entry.callables.contains(&Callable::Writer(name)));
            let is_open = |it: &Members| it.open_variables.matches(name) || it.open.matches(setter);
            let shared = self.builds_on_library(owner)
                || self.direct_hosts(owner).iter().any(|&it| self.builds_on_library(it));
            let is_set_blindly =
                self.variables.unplaced.contains(&name) || self.unplaced.variables.contains(&name);
            let is_unread =
                |link: &Owner| *link == Owner::unknown() || self.is_unread_library(link.class);
            let has_unread_ancestor = chain.iter().any(is_unread);
            let mut borrowed = self
                .lenders(owner)
                .map(|group| group.iter().map(|&lender| self.variable(lender, name)));
            let lent = borrowed.find(|group| group.clone().any(|it| !it.writers.is_empty()));
            writers.extend(
                lent.into_iter().flatten().flat_map(|it| &it.writers).filter(|it| !related(it)),
            );
            // What a framework's subclass sets itself, other code seldom sets to something else.
            let is_own_affair = shared && !writers.is_empty() && !self.is_from_gem(owner.class);
            let may_be_set_unseen = is_set_blindly
                || has_unread_ancestor
                || family.open_variables.matches(name)
                || chain.iter().filter_map(|&link| self.members(link)).any(is_open)
                || self.lenders(owner).flatten().any(|&lender| self.variable(lender, name).open);
            let open = owner.is_universal()
                || may_be_set_unseen && !is_own_affair
                || self.variables.of_tests.contains(&name) && self.is_of_tests(owner.class);
            let readers = self.dispatch(owner, false, reader);
            let exposed =
                readers.methods.iter().any(|method| method.callable == Callable::Reader(name))
                    || chain
                        .iter()
                        .chain(&family.links)
                        .filter_map(|&link| self.members(link))
                        .any(|members| members.exposed_variables.contains(&name));
            let has_other_lenders =
                self.lenders(owner).next().is_some() && all_writers.len() > writers.len();
            let may_be_replaced = may_be_set_unseen
                || has_other_lenders
                || self.world.kind != ProjectKind::Application
                || self.world.listed.patch(name);
            let is_never_set =
                writers.is_empty() && !open && !shared && self.sees_all_writers(owner, name);
            let setter = has_setter.then_some(setter);
            VariableWriters {
                writers,
                setter,
                exposed,
                open,
                shared: shared && may_be_replaced,
                is_never_set,
            }
        })
    }

    /// Whether the variable is set by a class whose place in the hierarchy is not known.
    pub fn is_set_by_unplaced_class(&self, name: Name) -> bool {
        let mut writers = self.variables.writers.get(&name).into_iter().flatten();
        writers.any(|&writer| self.chain(writer).contains(&Owner::unknown()))
    }

    /// The instance variables that the code of an owner and of its ancestors sets.
    pub fn variable_names(&self, owner: Owner) -> impl Iterator<Item = &'static str> {
        let is_related = move |writer: &Owner| self.chain(owner).contains(writer);
        let set = self.variables.writers.iter().filter(move |it| it.1.iter().any(is_related));
        set.map(|(name, _)| name.as_str())
    }

    /// Whether no library, and no host or subclass out of our sight, is likely to set the variable.
    fn sees_all_writers(&self, owner: Owner, name: Name) -> bool {
        let is_abstract = match self.is_module(owner.class) && owner.side == Side::Instance {
            true => self.known_hosts(owner).is_none(),
            false => self.world.kind == ProjectKind::Library,
        };
        let is_of_library = self.world.listed.patch(name);
        !is_abstract
            && !is_of_library
            && self.is_own(owner.class)
            && !self.is_of_tests(owner.class)
            && !self.family(owner).links.contains(&Owner::unknown())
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
