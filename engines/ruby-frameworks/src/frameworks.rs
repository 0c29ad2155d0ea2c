//! The list of packs, and those of them that one project uses.

use std::sync::LazyLock;

use rigor_ruby_index::{
    Builder, Dependencies, Dialect, Dispatch, Hierarchy, Inquiry, Method, Weight,
};
use rigor_ruby_infer::{BlockRole, CallHooks, Message, Redirect, Review, Typing};
use rigor_ruby_syntax::{Memo, Name};
use rigor_ruby_types::Type;
use rustc_hash::FxHashSet;

use crate::convention::{ArgumentRole, Candidate, Convention, Naming, OtherSpelling, Reliance};
use crate::pack::{Pack, Suspect};
use crate::project::Project;
use crate::{
    action_mailer, action_pack, action_view, active_job, active_model, active_record,
    active_support, declared, devise, gems, i18n, rails, routing, rspec, test_data,
};

/// In the order in which they are asked.
const PACKS: &[&dyn Pack] = &[
    &active_support::Concerns,
    &declared::Macros,
    &rails::Common,
    &active_support::CurrentAttributes,
    &action_view::ActionView,
    &active_support::ActiveSupport,
    &active_model::ActiveModel,
    &routing::Routing,
    &action_pack::ActionPack,
    &action_mailer::ActionMailer,
    &active_job::ActiveJob,
    &i18n::Translations,
    &rspec::RSpec,
    &test_data::TestData,
    &devise::Devise,
    &gems::GemMacros,
    &active_record::ActiveRecord,
];

/// What all packs together tell the outline of a file.
pub const DIALECT: Dialect = Dialect {
    is_macro: |name| {
        static NAMES: LazyLock<FxHashSet<Name>> = LazyLock::new(|| {
            PACKS.iter().flat_map(|pack| pack.macros()).map(|it| Name::new(it)).collect()
        });
        NAMES.contains(&name)
    },
    block_scope: |call| PACKS.iter().find_map(|pack| pack.block_scope(call)),
    module_given_by: |receiver, name| {
        PACKS.iter().find_map(|pack| pack.module_given_by(receiver, name))
    },
};

/// The packs that a project uses.
pub struct Frameworks {
    pub project: Project,
    packs: Vec<&'static dyn Pack>,
    reviewed: Memo<Name, bool>,
}

impl Frameworks {
    /// Finds the packs in use, and adds their built-in libraries to the `dependencies`.
    pub fn detect(dependencies: &mut Dependencies<'_>) -> Self {
        let project = Project::detect(dependencies);
        Self {
            packs: PACKS.iter().copied().filter(|pack| pack.is_used(&project)).collect(),
            project,
            reviewed: Memo::new(),
        }
    }

    /// Whether both have the same packs, which act in the same way.
    pub fn act_like(&self, other: &Self) -> bool {
        self.project == other.project
    }

    pub fn expand(&self, builder: &mut Builder<'_>) {
        self.packs.iter().for_each(|pack| pack.expand(builder, &self.project));
    }

    /// Whether a method of this name, such as `config`, gives an object that answers to any name.
    pub fn gives_settings(&self, name: Name) -> bool {
        self.packs.iter().any(|pack| pack.gives_settings(name.as_str()))
    }

    /// Whether a pack knows all names like this one, so that an unknown gem is no excuse for it.
    pub fn knows_all_like(&self, index: &Hierarchy, name: Name) -> bool {
        self.packs.iter().any(|pack| pack.knows_all_like(index, name.as_str()))
    }

    /// The strongest doubt that any pack has.
    pub fn doubt(&self, suspect: &Suspect<'_>) -> Option<Weight> {
        self.packs.iter().filter_map(|pack| pack.doubt(&self.project, suspect)).max()
    }

    /// How a framework depends on the name of a definition. A use comes before any other way.
    pub fn reliance(&self, candidate: &Candidate<'_>) -> Option<Reliance> {
        self.conventions().filter_map(|it| it.reliance(candidate)).min_by_key(|it| !it.is_use)
    }

    /// What a symbol or a string means in this place of a call, if a framework says.
    pub fn naming(&self, call: Name, role: ArgumentRole<'_>) -> Option<Naming> {
        self.conventions().find_map(|it| it.naming(call, role))
    }

    /// The other words by which the project may mean a method or a class of this name.
    pub fn spellings(&self, name: Name) -> Vec<OtherSpelling> {
        self.conventions().flat_map(|it| it.spellings(name)).collect()
    }

    fn conventions(&self) -> impl Iterator<Item = &'static Convention> {
        self.packs.iter().flat_map(|pack| pack.conventions())
    }

    /// `None` if there is no pack to ask.
    pub fn call_hooks(&self) -> Option<&dyn CallHooks> {
        self.packs.iter().any(|pack| pack.sees_calls()).then_some(self)
    }
}

impl CallHooks for Frameworks {
    fn block_role(
        &self,
        index: &Inquiry<'_>,
        receiver: Type,
        name: Name,
        subject: Option<Name>,
    ) -> Option<BlockRole> {
        self.packs.iter().find_map(|pack| pack.block_role(index, receiver, name, subject))
    }

    fn redirect(
        &self,
        index: &Inquiry<'_>,
        message: &Message<'_>,
        own: &Dispatch,
    ) -> Option<Redirect> {
        self.packs.iter().find_map(|pack| pack.redirect(index, message, own))
    }

    fn reviews(&self, name: Name) -> bool {
        self.reviewed.get(name, || self.packs.iter().any(|pack| pack.reviews(name.as_str())))
    }

    fn review(&self, index: &Inquiry<'_>, message: &Message<'_>, review: &mut Review) {
        self.packs.iter().for_each(|pack| pack.review(index, message, review));
    }

    fn type_call(
        &self,
        index: &Inquiry<'_>,
        message: &Message<'_>,
        method: &Method,
    ) -> Option<Typing> {
        self.packs.iter().find_map(|pack| pack.type_call(index, message, method))
    }
}
