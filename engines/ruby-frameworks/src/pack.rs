//! The seam between the engine and a framework.

use rigor_ruby_index::{
    BlockCall, BlockScope, Builder, Dispatch, Files, GivenModule, Hierarchy, Inquiry, Method,
    Owner, RubyFile, Usage, Weight,
};
use rigor_ruby_infer::{BlockRole, Message, Redirect, Review, Typing};
use rigor_ruby_syntax::Name;
use rigor_ruby_types::Type;

use crate::convention::Convention;
use crate::project::Project;

/// One framework, or one part of one. It has five hooks, and implements those that it needs.
#[expect(unused_variables, reason = "a hook that is not implemented does nothing")]
pub(crate) trait Pack: Sync {
    /// Whether the pack is on for the project.
    fn is_used(&self, project: &Project) -> bool;

    /// Whether it has any of the hooks that are asked about calls. Where no pack has, inference
    /// is quicker.
    fn sees_calls(&self) -> bool {
        true
    }

    /// Hook 1. Expands macros into methods. The builder has every macro that stands in a class body.
    fn expand(&self, builder: &mut Builder<'_>, project: &Project) {}

    /// The macros that hook 1 wants from anywhere else too: from a method, or with a receiver.
    fn macros(&self) -> &'static [&'static str] {
        &[]
    }

    /// Hook 1, for a call that gives a superclass or a mixin. It is asked in every project.
    fn module_given_by(&self, receiver: Option<Name>, name: Name) -> Option<GivenModule> {
        None
    }

    /// Hook 2, for a block that is a class body. It is asked in every project, file by file.
    fn block_scope(&self, call: &BlockCall) -> Option<BlockScope> {
        None
    }

    /// Hook 2, for a block that is a method. `subject` is the call's first argument, if a symbol.
    fn block_role(
        &self,
        index: &Inquiry<'_>,
        receiver: Type,
        name: Name,
        subject: Option<Name>,
    ) -> Option<BlockRole> {
        None
    }

    /// Hook 3. Adds the call that the framework makes in place of one that is written.
    fn redirect(
        &self,
        index: &Inquiry<'_>,
        message: &Message<'_>,
        own: &Dispatch,
    ) -> Option<Redirect> {
        None
    }

    /// Hook 4. Types a call, or checks its arguments.
    fn type_call(
        &self,
        index: &Inquiry<'_>,
        message: &Message<'_>,
        method: &Method,
    ) -> Option<Typing> {
        None
    }

    /// Hooks 3 and 4, for a call as a whole: the calls that its arguments name, the templates that
    /// it renders, and what is wrong with it. It is asked for each call that has keywords, and for
    /// those that [`reviews`](Self::reviews) picks.
    fn review(&self, index: &Inquiry<'_>, message: &Message<'_>, review: &mut Review) {}

    /// Whether [`review`](Self::review) wants the calls of this name that have no keywords.
    fn reviews(&self, name: &str) -> bool {
        false
    }

    /// Hook 3, for those who look for a name's uses: what the framework finds by name.
    fn conventions(&self) -> &'static [Convention] {
        &[]
    }

    /// Hook 5, for a method such as `config`, whose result answers to any name, whatever the receiver.
    fn gives_settings(&self, name: &str) -> bool {
        false
    }

    /// Hook 5, to lift a doubt: whether the pack knows all names like this one, as it does those of
    /// route helpers, so that an unknown gem is no excuse for it.
    fn knows_all_like(&self, index: &Hierarchy, name: &str) -> bool {
        false
    }

    /// Hook 5. Raises a doubt about a call that looks wrong.
    fn doubt(&self, project: &Project, suspect: &Suspect<'_>) -> Option<Weight> {
        None
    }
}

/// A call that a rule is about to report.
#[derive(Clone, Copy)]
pub struct Suspect<'a> {
    pub index: &'a Hierarchy,
    pub files: &'a Files,
    pub usage: &'a Usage,
    pub file: &'a RubyFile,
    /// One member of the receiver's type; `None` if that is unknown.
    pub receiver: Option<Type>,
    pub name: Name,
    /// The owner of the method that refuses the arguments; `None` if no method was found.
    pub refused_by: Option<Owner>,
}
