//! What the project, its gems and Ruby know of one name.

use rigor_ruby_frameworks::Suspect;
use rigor_ruby_index::{Absence, FileId, Owner, Weight};
use rigor_ruby_infer::{Finding, Problem};
use rigor_ruby_syntax::Name;
use rigor_ruby_types::Type;

use crate::model::Model;

/// Working code that uses a name this often is more likely right than wrong.
const FAMILIAR: u32 = 3;
pub(super) const VALUE_CLASSES: [&str; 7] =
    ["Array", "Float", "Hash", "Integer", "NilClass", "String", "Symbol"];

const OTHER_RUNTIMES: [&str; 6] = ["jruby", "macruby", "mruby", "rbx", "rubinius", "truffleruby"];

/// What is known of one name, as it is used in one file.
#[derive(Clone, Copy)]
pub(super) struct Evidence<'a> {
    pub(super) model: &'a Model,
    pub(super) file: FileId,
    pub(super) name: Name,
    /// The use itself is a symbol, and so is no sign that something else makes the method.
    pub(super) is_symbol: bool,
    /// It names a part of the project's own data, which a gem adds to only where it is asked to.
    pub(super) is_attribute: bool,
}

impl<'a> Evidence<'a> {
    pub(super) fn new(model: &'a Model, file: FileId, name: Name) -> Self {
        Self { model, file, name, is_symbol: false, is_attribute: false }
    }

    pub(super) fn is_in_test(self) -> bool {
        self.model.index.is_test(self.file)
    }

    /// Whether any object at all may have the method, or the file asks before it calls.
    pub(super) fn is_excused(self) -> bool {
        let (index, name) = (&self.model.index, self.name);
        index.may_be_on_any_object(name)
            || self.is_for_other_runtime()
            || self.is_in_test() && index.is_added_by_gem(name) && !self.is_core_name()
            || self.is_in_test() && index.is_added_by_test(name)
            || self.model.files.get(self.file).vocabulary.tests_for(name)
    }

    /// Whether the file is named after another implementation of Ruby, which has classes of its own.
    pub(super) fn is_for_other_runtime(self) -> bool {
        let mut words = self.model.files.get(self.file).path.split(['/', '_', '.']);
        words.any(|word| OTHER_RUNTIMES.contains(&word))
    }

    /// Gems have methods such as `size` and `each` in their mixins, but give them to no other class.
    pub(super) fn is_core_name(self) -> bool {
        self.model.index.builtins_named(&VALUE_CLASSES, self.name).any(|method| method.is_core())
    }

    /// Whether code that this file can reach defines such a method, in whichever class.
    pub(super) fn is_defined_by_project(self) -> bool {
        let index = &self.model.index;
        index.definers(self.name).iter().any(|it| self.is_in_test() || !index.is_of_tests(it.class))
    }

    pub(super) fn is_mentioned(self) -> bool {
        let in_tests =
            if self.is_in_test() { self.model.test_usage.mentions(self.name) } else { 0 };
        self.model.usage.mentions(self.name) + in_tests > u32::from(self.is_symbol)
    }

    pub(super) fn is_familiar(self) -> bool {
        let in_tests = if self.is_in_test() { self.model.test_usage.count(self.name) } else { 0 };
        self.model.usage.count(self.name) + in_tests >= FAMILIAR
    }

    /// Whether many calls on known receivers fail to find it, which working code would not survive.
    pub(super) fn is_often_missing(self, receiver: Type) -> bool {
        let receivers = self.model.receivers_lacking(self.name);
        let is_alike = |it: &&Type| it.without_nil() == receiver.without_nil();
        receivers.iter().filter(is_alike).count() >= FAMILIAR as usize
            || receivers.len() >= 2 * FAMILIAR as usize
    }

    /// Whether there is no sign, anywhere, of a method with this name.
    pub(super) fn is_unheard_of(self) -> bool {
        let index = &self.model.index;
        !self.is_defined_by_project()
            && !index.is_defined_by_library(self.name)
            && !self.is_mentioned()
            && !self.is_familiar()
            && !index.is_doubted_anywhere(self.name)
            && !index.world.is_named_after_unknown(self.name)
    }

    /// Whether there is none even in the code that an object of unknown origin may come from.
    pub(super) fn is_unheard_of_anywhere(self) -> bool {
        let world = &self.model.index.world;
        self.is_unheard_of()
            && !world.may_be_native(self.name)
            && !world.may_be_of_optional_gem(self.name)
    }

    /// A name of several words is seldom chosen twice by chance.
    pub(super) fn is_compound(self) -> bool {
        self.name.as_str().trim_start_matches('_').contains('_')
    }

    pub(super) fn doubt_of_frameworks(
        self,
        receiver: Option<Type>,
        refused_by: Option<Owner>,
    ) -> Option<Weight> {
        let Model { index, files, usage, test_usage, frameworks, .. } = self.model;
        let file = files.get(self.file);
        let suspect = Suspect { index, files, usage, file, receiver, name: self.name, refused_by };
        let in_tests =
            self.is_in_test().then(|| frameworks.doubt(&Suspect { usage: test_usage, ..suspect }));
        frameworks.doubt(&suspect).max(in_tests.flatten())
    }

    /// Whether the file requires or names a library whose methods we do not know.
    pub(super) fn handles_foreign_objects(self) -> bool {
        let Model { index, files, solution, .. } = self.model;
        let is_foreign = |finding: &Finding| match finding.problem {
            Problem::MissingConstant { within: Some(scope), closed: false, .. } => {
                index.builtin(scope).is_some()
            }
            Problem::MissingConstant { name, .. } => index.world.resembles_unknown(name.as_str()),
            _ => false,
        };
        files.get(self.file).outline.features().any(|it| index.world.unknown_requires.contains(it))
            || solution.findings_in(self.file).any(is_foreign)
    }

    pub(super) fn doubt_of_class(self, owner: Owner, exact: bool) -> Option<Weight> {
        let symbol_in = self.is_symbol.then_some(self.file);
        let absence = Absence { name: self.name, is_mentioned: self.is_mentioned(), symbol_in };
        self.model.index.doubt_on(&self.model.files, owner, exact, absence)
    }
}
