//! What all parts of Rails share: the macros that make no method, or only names.

mod inflection;

pub(crate) use inflection::{plural, singular};

use std::sync::LazyLock;

use rigor_ruby_index::{Builder, Macro};

use crate::expander::{expand_each, has_framework_macro};
use crate::named_macros::NamedMacro;
use crate::pack::Pack;
use crate::project::Project;

/// Class methods of Rails that make methods, and so are understood only where a pack says which.
#[rustfmt::skip]
const DEFINING_PREFIXES: &[&str] = &[
    "accepts_", "add_", "alias_", "attr_internal", "attribute_method_", "belongs_to", "composed_of",
    "concern", "define_", "delegate", "enum", "has_", "redefine_", "scope", "store",
];

static NAMED: LazyLock<Vec<NamedMacro<'static>>> =
    LazyLock::new(|| NamedMacro::table(include_str!("macros.txt")));

pub(crate) struct Macros;

impl Pack for Macros {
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
}
