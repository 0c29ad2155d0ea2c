//! The traits that a verb implements.

use crate::declaration::Declaration;
use crate::{Confirmed, Context, Plan, Report, Result};

/// A clap struct or enum that is a verb or leads to verbs. Derive it; see the [crate] docs.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not declared as a verb or a group of verbs",
    label = "add `#[derive(Tool)]` to this type"
)]
pub trait Tool: 'static {
    #[doc(hidden)]
    fn declare() -> Declaration;

    #[doc(hidden)]
    fn mark_used(&self) {}
}

/// The handler of a `read_only`, `writes` or `terminal_only` verb.
pub trait Verb: Tool {
    /// What both surfaces report.
    type Output: Report;

    /// Does the work. Problems that the verb was asked to find belong in its output, with
    /// [`Report::exit`]; an error means that it could not look.
    fn run(self, cx: &Context) -> Result<Self::Output>;
}

/// The handler of a `guarded` verb, or of the `guarded` flag of a reading verb.
pub trait Guarded: Tool {
    /// What both surfaces report.
    type Output: Report;

    /// What `plan` hands to `apply` through [`Plan::with`], or `()`.
    type Prepared;

    /// Works out what would change, and changes nothing.
    fn plan(&self, cx: &Context) -> Result<Plan<Self::Prepared>>;

    /// Carries out the plan, which only the gate can confirm.
    fn apply(self, plan: Confirmed<Self::Prepared>, cx: &Context) -> Result<Self::Output>;
}

impl<T: Tool> Tool for Box<T> {
    fn declare() -> Declaration {
        T::declare()
    }
}
