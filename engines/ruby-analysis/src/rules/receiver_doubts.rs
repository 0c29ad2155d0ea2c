//! The doubts that a receiver really lacks a method. Each has an owner, and is weighed here.

use rigor_ruby_frameworks::model_of;
use rigor_ruby_index::{Owner, ProjectKind, Weight};
use rigor_ruby_infer::{GivenLocal, Key, TemplateLocal};
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::Name;
use rigor_ruby_types::{Bound, Type};

use super::evidence::{Evidence, VALUE_CLASSES};

impl Evidence<'_> {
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

    /// The strongest doubt that one member of a receiver really lacks the method.
    pub(super) fn doubt_of_absence(self, member: Type, is_self: bool) -> Option<Weight> {
        let Some(owner) = Owner::of(member) else { return Some(Weight::Covers) };
        let (index, exact) = (&self.model.index, member.bound() == Bound::Exact);
        if index.is_shadowed_in(owner.class, self.file)
            || self.may_be_faked(owner, !exact && !is_self)
            || self.is_defined_out_of_sight(owner)
        {
            return Some(Weight::Covers);
        }
        let of_class = self.doubt_of_class(owner, exact);
        if of_class == Some(Weight::Covers) {
            return of_class;
        }
        let of_patch = index
            .doubt_of_patch(owner, self.name)
            .filter(|_| !self.is_core_name() || index.builds_on_library(owner));
        let is_weakened = || {
            !exact && self.may_be_abstract(owner)
                || self.may_be_misfiled(owner)
                || index.may_be_given_blindly(self.name, self.is_mentioned())
                || index.world.has_unknown_code
                    && self.may_come_from_unknown_code(member, owner, is_self)
        };
        let strongest = of_class.max(of_patch).max(self.doubt_of_frameworks(Some(member), None));
        strongest.or_else(|| is_weakened().then_some(Weight::Weakens))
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

    /// Whether a test may have given the class the method, made another of its name, or passed a double.
    fn may_be_faked(self, owner: Owner, may_be_double: bool) -> bool {
        let index = &self.model.index;
        let is_made_by_name = || {
            index.is_of_tests(owner.class)
                && self.model.files.get(self.file).vocabulary.mentions(owner.class) > 0
        };
        let is_of_double =
            || index.definers(self.name).iter().any(|it| index.is_of_tests(it.class));
        self.is_in_test()
            && (index.is_reopened_by_tests(owner.class)
                || is_made_by_name()
                || may_be_double && is_of_double())
    }

    /// Whether the project writes only a part of the class, and native code or a gem has the method.
    fn is_defined_out_of_sight(self, owner: Owner) -> bool {
        let (index, class) = (&self.model.index, owner.class);
        let is_written_here = index.is_written_here(class);
        (is_written_here || index.is_own(class)) && index.world.may_be_native(self.name)
            || is_written_here && index.world.is_method_of_host(class, self.name)
    }

    /// We may be wrong about where a gem's patch lands, and about how native code spells a name.
    fn may_be_misfiled(self, owner: Owner) -> bool {
        let index = &self.model.index;
        let may_be_native = index.world.has_native_code
            && (index.is_own(owner.class) || owner.side == Side::Singleton);
        let is_ours = index.is_own(owner.class) || index.is_written_here(owner.class);
        is_ours && index.world.has_unread_native_code()
            || (may_be_native || index.is_added_by_gem(self.name) && !self.is_core_name())
                && !self.is_defined_by_project()
    }

    fn may_come_from_unknown_code(self, member: Type, owner: Owner, is_self: bool) -> bool {
        let index = &self.model.index;
        if self.is_attribute
            || self.model.frameworks.knows_all_like(index, self.name) && !self.is_familiar()
        {
            return false;
        }
        if !self.is_defined_by_project()
            && (self.is_in_test() && self.is_familiar()
                || index.world.is_named_after_unknown(self.name))
        {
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
        let is_the_projects = self.is_compound() && (is_plain || self.is_defined_by_project())
            || index.is_coined(self.name);
        !is_the_projects
    }
}
