//! How much speaks against a call that looks wrong. Each doubt has an owner, and is weighed here.

use rigor_ruby_frameworks::{Suspect, model_of};
use rigor_ruby_index::Absence;
use rigor_ruby_index::{FileId, Owner, ProjectKind, Weight};
use rigor_ruby_infer::Key;
use rigor_ruby_infer::{Finding, Problem};
use rigor_ruby_infer::{GivenLocal, TemplateLocal};
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::Name;
use rigor_ruby_types::{Bound, Type};

use crate::model::Model;

/// Working code that uses a name this often is more likely right than wrong.
const FAMILIAR: u32 = 3;
const VALUE_CLASSES: [&str; 7] =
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

    /// The strongest doubt that a receiver really lacks the method. A module's code has to work for each of its hosts.
    pub(super) fn doubt_of_all(self, receiver: Type, is_self: bool) -> Option<Weight> {
        let doubts: Vec<_> =
            receiver.members().map(|it| self.doubt_of_absence(it, is_self)).collect();
        let strongest = doubts.iter().copied().max().unwrap_or(Some(Weight::Covers));
        let is_unanimous = doubts.iter().all(|&it| it == strongest);
        if is_self && !is_unanimous && self.is_unheard_of() {
            Some(Weight::Weakens)
        } else {
            strongest
        }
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

    /// The strongest doubt that one member of a receiver really lacks the method.
    pub(super) fn doubt_of_absence(self, member: Type, is_self: bool) -> Option<Weight> {
        let Some(owner) = Owner::of(member) else { return Some(Weight::Covers) };
        let index = &self.model.index;
        let exact = member.bound() == Bound::Exact;
        let is_double = || index.definers(self.name).iter().any(|it| index.is_of_tests(it.class));
        if index.is_shadowed_in(owner.class, self.file)
            || self.is_in_test()
                && (index.is_reopened_by_tests(owner.class)
                    || self.is_stubbed(owner.class)
                    || !exact && !is_self && is_double())
        {
            return Some(Weight::Covers);
        }
        let is_native = index.world.may_be_native(self.name)
            && (index.is_written_here(owner.class) || index.is_own(owner.class));
        if is_native
            || index.is_written_here(owner.class)
                && index.world.is_method_of_host(owner.class, self.name)
        {
            return Some(Weight::Covers);
        }
        let patch = index
            .doubt_of_patch(owner, self.name)
            .filter(|_| !self.is_core_name() || index.builds_on_library(owner));
        // The table may be wrong about which classes a gem's patch lands on.
        let is_weak = index.is_added_by_gem(self.name)
            && !self.is_core_name()
            && !self.is_defined_by_project()
            || !exact && self.may_be_abstract(owner)
            || index.world.has_native_code
                && (index.is_own(owner.class) || owner.side == Side::Singleton)
                && !self.is_defined_by_project()
            || index.may_be_given_blindly(self.name, self.is_mentioned())
            || index.world.has_unknown_code
                && self.may_come_from_unknown_code(member, owner, is_self);
        self.doubt_of_class(owner, exact)
            .max(patch)
            .max(self.doubt_of_frameworks(Some(member), None))
            .max(is_weak.then_some(Weight::Weakens))
    }

    /// Whether a class of the tests is one that a test also makes by its name.
    fn is_stubbed(self, class: Name) -> bool {
        self.model.index.is_of_tests(class)
            && self.model.files.get(self.file).vocabulary.mentions(class) > 0
    }

    /// The doubt that a bare word in a template is not one of its locals.
    pub(super) fn doubt_of_local(self) -> Option<Weight> {
        let file = self.model.files.get(self.file);
        if !file.syntax.is_template || file.syntax.has_strict_locals {
            return None;
        }
        let own = Some(Name::new(&file.path));
        let is_given = |template, local| {
            self.model.facts().get(Key::Local(TemplateLocal { template, local })) != Type::BOT
        };
        let is_partial = file.path.rsplit('/').next().is_some_and(|name| name.starts_with('_'));
        let is_rendered_unseen = is_partial
            && (!is_given(own, GivenLocal::None)
                || self.model.index.world.kind == ProjectKind::Library);
        if is_given(own, GivenLocal::Unnamed) || is_rendered_unseen {
            return Some(if self.is_compound() && !self.is_mentioned() {
                Weight::Weakens
            } else {
                Weight::Covers
            });
        }
        (is_partial && is_given(None, GivenLocal::Unnamed) && self.is_mentioned())
            .then_some(Weight::Weakens)
    }

    /// Whether a host or a subclass out of our sight may be meant to supply the method.
    pub(super) fn may_be_abstract(self, owner: Owner) -> bool {
        let index = &self.model.index;
        let is_mixin = index.is_mixin(owner);
        let is_used_as_it_is = |it: &Owner| {
            it.side == Side::Singleton
                && (index.is_module(it.class) || index.world.kind == ProjectKind::Scripts)
        };
        let is_made = |it: &Owner| {
            is_used_as_it_is(it) || self.model.facts().get(Key::Made(it.class)) != Type::BOT
        };
        match index.world.kind {
            _ if index.builtin(owner.class).is_some() && !index.is_written_here(owner.class) => {
                is_mixin
            }
            _ if self.model.facts().get(Key::Subclassed(owner.class)) != Type::BOT => true,
            ProjectKind::Application => is_mixin && index.known_hosts(owner).is_none(),
            ProjectKind::Library if is_mixin => true,
            // A framework makes the instances of its subclasses.
            _ if !is_mixin && index.builds_on_library(owner) && index.heirs(owner).is_empty() => {
                false
            }
            ProjectKind::Scripts if !is_mixin && index.builds_on_library(owner) => false,
            _ => !is_made(&owner) && !index.heirs(owner).iter().any(is_made),
        }
    }

    fn may_come_from_unknown_code(self, member: Type, owner: Owner, is_self: bool) -> bool {
        let index = &self.model.index;
        if self.is_attribute
            || self.model.frameworks.knows_all_like(index, self.name) && !self.is_familiar()
        {
            return false;
        }
        if self.is_in_test() && !self.is_defined_by_project() && self.is_familiar() {
            return true;
        }
        // A gem has no reason to give one core class the method of another.
        if owner.side == Side::Instance && VALUE_CLASSES.contains(&owner.class.as_str()) {
            return !index.is_coined(self.name) && (is_self || !self.is_core_name());
        }
        let is_record = member.class().is_some() && model_of(index, member) == member.class();
        // A library's own code does not count on its plugins.
        let is_own = index.is_own(owner.class)
            || is_self
                && index.is_written_here(owner.class)
                && index.world.has_file_for(owner.class);
        let is_plain = is_own && (!index.builds_on_library(owner) || is_record && !is_self);
        !(self.is_compound() && (is_plain || self.is_defined_by_project())
            || index.is_coined(self.name))
    }
}
