//! Who sets each instance variable.
//!
//! Edits to method bodies often change this and nothing else, so it is kept apart from the hierarchy.

use rigor_ruby_syntax::{Memo, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::files::Files;
use crate::hierarchy::Hierarchy;
use crate::ids::{FileId, Owner};
use crate::outline::{Definition, MethodSource};

/// Where an instance variable may get its value.
#[derive(PartialEq)]
pub struct VariableWriters {
    pub writers: Vec<Owner>,
    /// The `attr_writer` that sets it, if there is one.
    pub setter: Option<Name>,
    /// An `attr_reader` hands its value to anybody.
    pub exposed: bool,
    /// Code that we cannot read may set it too.
    pub open: bool,
    /// A framework may set it too, as one does that hands variables from object to object.
    pub shared: bool,
    /// Nothing that we can think of sets it, so it is nil.
    pub is_never_set: bool,
}

pub(crate) struct Variables {
    /// For each variable, the owners whose code sets it.
    pub writers: FxHashMap<Name, Vec<Owner>>,
    /// Where each owner stands in that list.
    pub positions: FxHashMap<(Name, Owner), usize>,
    /// Those that are set on objects that we could not identify.
    pub unplaced: FxHashSet<Name>,
    /// The same in tests, which counts only for the classes of tests.
    pub of_tests: FxHashSet<Name>,
    /// The writers that are mixed into objects that we could not identify.
    pub of_loose_modules: FxHashMap<Name, Vec<Owner>>,
    pub answers: Memo<(Owner, Name), VariableWriters>,
}

impl Variables {
    pub(crate) fn new(hierarchy: &Hierarchy, files: &Files) -> Self {
        let (mut writers, mut unplaced) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
        let (mut positions, mut of_tests) = (FxHashMap::default(), FxHashSet::default());
        let mut of_loose_modules = FxHashMap::<_, Vec<_>>::default();
        let supplement = hierarchy.files[FileId::SUPPLEMENT.index()].as_ref();
        let supplement = supplement.map(|placed| (FileId::SUPPLEMENT, &placed.outline));
        for (file, outline) in files.iter().map(|(id, it)| (id, &it.outline)).chain(supplement) {
            for (target, definition) in &outline.definitions {
                match (hierarchy.target(file, *target), definition) {
                    (owner, _) if hierarchy.is_test_patch(file, owner) => {
                        of_tests.extend(set_by(definition))
                    }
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
                        unplaced.insert(*name);
                    }
                    (None, _) => {}
                }
            }
        }
        Self { writers, positions, unplaced, of_tests, of_loose_modules, answers: Memo::new() }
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
