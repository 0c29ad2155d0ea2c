//! Who sets each instance variable.
//!
//! Edits to method bodies often change this and nothing else, so it is kept apart from the hierarchy.

use std::collections::BTreeSet;
use std::sync::Arc;

use rigor_ruby_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Callable, FileId, Hierarchy, Index, Members, Owner};
use crate::file::RubyFile;
use crate::memo::Memo;
use crate::outline::{Definition, MethodSource};
use crate::spelling::{self, Edit};

/// Where an instance variable may get its value.
#[derive(PartialEq)]
pub(crate) struct Variable {
    pub(crate) writers: Vec<Owner>,
    /// The `attr_writer` that sets it, if there is one.
    pub(crate) setter: Option<Name>,
    /// An `attr_reader` hands its value to anybody.
    pub(crate) exposed: bool,
    /// Code that we cannot read may set it too.
    pub(crate) open: bool,
    /// Rails may set it too, as it does those of a controller for its helpers.
    pub(crate) shared: bool,
    /// Nothing at all sets it, and its name is a slip of one that this class sets.
    pub(crate) misspelt: bool,
}

pub(super) struct Variables {
    /// For each variable, the owners whose code sets it.
    pub(super) writers: FxHashMap<Name, Vec<Owner>>,
    /// Where each owner stands in that list.
    positions: FxHashMap<(Name, Owner), usize>,
    /// Those that are set on objects that we could not identify.
    pub(super) strays: FxHashSet<Name>,
    /// The writers that are mixed into objects that we could not identify.
    of_loose_modules: FxHashMap<Name, Vec<Owner>>,
    answers: Memo<(Owner, Name), Variable>,
}

impl Variables {
    pub(super) fn new(hierarchy: &Hierarchy, files: &[Arc<RubyFile>]) -> Self {
        let (mut writers, mut strays) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
        let mut positions = FxHashMap::default();
        let mut of_loose_modules = FxHashMap::<_, Vec<_>>::default();
        let supplement = hierarchy.files[files.len()..].iter().map(|placed| &placed.outline);
        let outlines = files.iter().map(|file| &file.outline).chain(supplement);
        for (file, outline) in (0..).map(FileId).zip(outlines).filter(|it| !hierarchy.is_gem(it.0))
        {
            for (target, definition) in &outline.definitions {
                match (hierarchy.target(file, *target), definition) {
                    (Some(owner), _) => {
                        for &name in set_by(definition) {
                            let list = writers.entry(name).or_default();
                            if *positions.entry((name, owner)).or_insert(list.len()) == list.len() {
                                list.push(owner);
                                if hierarchy.is_loose(owner) {
                                    of_loose_modules.entry(name).or_default().push(owner);
                                }
                            }
                        }
                    }
                    (
                        None,
                        Definition::WritesVariable(name) | Definition::ExposesVariable(name),
                    ) => {
                        strays.insert(*name);
                    }
                    (None, _) => {}
                }
            }
        }
        Self { writers, positions, strays, of_loose_modules, answers: Memo::new() }
    }
}

fn set_by(definition: &Definition) -> &[Name] {
    match definition {
        Definition::WritesVariable(name)
        | Definition::Method { source: MethodSource::Writer(name), .. } => {
            std::slice::from_ref(name)
        }
        Definition::Method { source: MethodSource::Record(record), .. } => &record.members,
        _ => &[],
    }
}

impl Index {
    /// Who may set the instance variable `name` of an object that has `owner`'s methods.
    pub(crate) fn variable(&self, owner: Owner, name: Name) -> &Variable {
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
                || self.variables.strays.contains(&name)
                || self.strays.variables.contains(&name)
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
            Variable { writers, setter, exposed, open, shared, misspelt }
        })
    }

    fn sets_variable_like(&self, name: Name, related: impl Fn(&Owner) -> bool) -> bool {
        let stem = |name: &Name| name.as_str().trim_start_matches('@');
        self.variables.writers.iter().any(|(other, writers)| {
            spelling::slip_of(stem(&name), [stem(other)])
                .and_then(|meant| spelling::edit(stem(&name), meant))
                .is_some_and(Edit::is_unnatural)
                && writers.iter().any(&related)
        })
    }

    /// A library's class is mostly Ruby code, with instance variables of its own. Rails keeps to
    /// names that applications do not use.
    fn is_unread_library(&self, class: Name) -> bool {
        self.is_from_gem(class)
            || !self.classes.get(&class).is_some_and(|class| class.declared)
                && self
                    .builtin(class)
                    .is_some_and(|it| !it.is_core() && !it.is_module() && !it.is_rails())
    }
}

/// The names of a variable's reader and writer.
fn accessors(variable: Name) -> (Name, Name) {
    let stem = variable.as_str().trim_start_matches('@');
    (Name::new(stem), Name::new(&format!("{stem}=")))
}
