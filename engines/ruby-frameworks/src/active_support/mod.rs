//! Active Support: concerns, class macros, `try` and durations.

mod accessors;
mod calls;
mod concern;
mod current;
mod delegate;
mod patches;

use std::sync::LazyLock;

pub(crate) use concern::Concerns;
pub(crate) use current::{CurrentAttributes, holds_current_attributes};
pub use patches::is_active_support_method;
use rigor_ruby_index::{Builder, Callable, Inquiry, Method, Owner, Weight};
use rigor_ruby_infer::{Message, Typing};
use rigor_ruby_signatures::RailsPart;

use crate::expander::expand_each;
use crate::pack::{Pack, Suspect};
use crate::project::Project;

pub(crate) struct ActiveSupport;

impl Pack for ActiveSupport {
    fn is_used(&self, project: &Project) -> bool {
        project.has(RailsPart::ActiveSupport)
    }

    fn macros(&self) -> &'static [&'static str] {
        static NAMES: LazyLock<Vec<&str>> =
            LazyLock::new(|| [accessors::MACROS, delegate::MACROS].concat());
        &NAMES
    }

    fn expand(&self, builder: &mut Builder<'_>, _: &Project) {
        expand_each(builder, accessors::MACROS, accessors::expand);
        expand_each(builder, delegate::MACROS, delegate::expand);
    }

    fn type_call(
        &self,
        index: &Inquiry<'_>,
        message: &Message<'_>,
        method: &Method,
    ) -> Option<Typing> {
        match method.callable {
            Callable::Builtin(it) if it.is_of_framework() => {
                calls::of_extension(index, message, method.name)
                    .or_else(|| calls::with_block(message, method))
            }
            Callable::Builtin(_) => calls::with_duration(message).map(Typing::from),
            _ => None,
        }
    }

    fn doubt(&self, _: &Project, suspect: &Suspect<'_>) -> Option<Weight> {
        let class = Owner::of(suspect.receiver?)?.class;
        let is_core = suspect.refused_by.is_some_and(|it| !suspect.index.is_own(it.class));
        (is_core && patches::is_redefined(class.as_str(), suspect.name.as_str()))
            .then_some(Weight::Covers)
    }
}
