//! What all parts of Rails share: callbacks, and the macros that make no method or only names.

mod callbacks;
mod conventions;
mod doubts;
mod inflection;
mod load_hooks;
mod receivers;

use std::sync::LazyLock;

pub(crate) use callbacks::is_callback;
pub(crate) use inflection::inflector;
pub(crate) use receivers::{classes_below, instances_of, is_of_rails};
use rigor_ruby_index::{BlockCall, BlockScope, Builder, Inquiry, Macro, Weight};
use rigor_ruby_infer::{BlockRole, Message, Review};
use rigor_ruby_syntax::Name;
use rigor_ruby_types::Type;

use crate::convention::Convention;
use crate::expander::{expand_each, has_framework_macro};
use crate::named_macros::NamedMacro;
use crate::pack::{Pack, Suspect};
use crate::project::Project;

/// Class methods of Rails that make methods, and so are understood only where a pack says which.
#[rustfmt::skip]
const DEFINING_PREFIXES: &[&str] = &[
    "accepts_", "add_", "alias_", "attr_internal", "attribute_method_", "belongs_to", "composed_of",
    "concern", "define_", "delegate", "enum", "has_", "redefine_", "scope", "store",
];

static NAMED: LazyLock<Vec<NamedMacro<'static>>> =
    LazyLock::new(|| NamedMacro::table(include_str!("macros.txt")));

pub(crate) struct Common;

impl Pack for Common {
    fn is_used(&self, project: &Project) -> bool {
        project.rails.is_some()
    }

    fn macros(&self) -> &'static [&'static str] {
        static NAMES: LazyLock<Vec<&str>> =
            LazyLock::new(|| NAMED.iter().map(|it| it.name).collect());
        &NAMES
    }

    fn expand(&self, builder: &mut Builder<'_>, _: &Project) {
        for used in builder.macros() {
            let (Some(owner), Macro { call, within, .. }) = (used.owner, used.written) else {
                continue;
            };
            let hierarchy = builder.hierarchy();
            let is_of_rails = |name| has_framework_macro(hierarchy, owner.class, name);
            let may_define = DEFINING_PREFIXES.iter().any(|it| call.name.as_str().starts_with(it));
            if within.is_some_and(is_of_rails) || !may_define && is_of_rails(call.name) {
                builder.understand(used);
            }
        }
        expand_each(builder, self.macros(), |call| {
            NAMED.iter().find(|it| it.name == call.name).inspect(|it| it.expand(call)).is_some()
        });
    }

    fn block_scope(&self, call: &BlockCall) -> Option<BlockScope> {
        load_hooks::scope(call)
    }

    fn block_role(
        &self,
        index: &Inquiry<'_>,
        receiver: Type,
        name: Name,
        _: Option<Name>,
    ) -> Option<BlockRole> {
        callbacks::role(index, receiver, name)
    }

    fn reviews(&self, name: &str) -> bool {
        callbacks::names_methods(name)
    }

    fn review(&self, index: &Inquiry<'_>, message: &Message<'_>, review: &mut Review) {
        callbacks::review(index, message, review);
    }

    fn conventions(&self) -> &'static [Convention] {
        conventions::CONVENTIONS
    }

    fn gives_settings(&self, name: &str) -> bool {
        matches!(name, "config" | "configuration" | "config_for" | "credentials" | "secrets")
    }

    fn doubt(&self, project: &Project, suspect: &Suspect<'_>) -> Option<Weight> {
        doubts::weigh(project.rails?, suspect)
    }
}
