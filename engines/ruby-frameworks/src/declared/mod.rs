//! The macros that the user declares in the config.

use rigor_ruby_index::Builder;

use crate::expander::MacroCall;
use crate::named_macros::NamedMacro;
use crate::pack::Pack;
use crate::project::Project;

pub(crate) struct Macros;

impl Pack for Macros {
    fn is_used(&self, project: &Project) -> bool {
        !project.declared_macros.is_empty()
    }

    fn sees_calls(&self) -> bool {
        false
    }

    fn expand(&self, builder: &mut Builder<'_>, project: &Project) {
        for used in builder.macros() {
            if let Some((name, forms)) =
                project.declared_macros.get_key_value(used.written.call.name.as_str())
            {
                NamedMacro::new(name, forms).expand(&mut MacroCall::new(builder, used));
                builder.understand(used);
                builder.provide(used.written.call.name);
            }
        }
    }
}
