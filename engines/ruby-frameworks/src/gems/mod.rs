//! The macros of common gems, and what gems that nothing is known of tend to add.

use rigor_ruby_gems::MACROS;
use rigor_ruby_index::{Builder, Weight};
use rustc_hash::FxHashMap;

use crate::active_support::is_active_support_method;
use crate::expander::MacroCall;
use crate::named_macros::NamedMacro;
use crate::pack::{Pack, Suspect};
use crate::project::Project;

/// How the names start that gems give to every object, for conversions and for tests.
const CUSTOMARY_PREFIXES: [&str; 6] = ["must_", "wont_", "should", "to_", "as_", "pretty_"];

pub(crate) struct GemMacros;

impl Pack for GemMacros {
    fn is_used(&self, project: &Project) -> bool {
        project.has_libraries
    }

    fn sees_calls(&self) -> bool {
        false
    }

    /// The table may lack some of a macro's names, so the class stays open to others.
    fn expand(&self, builder: &mut Builder<'_>, project: &Project) {
        let sections = MACROS.split("\n[").filter_map(|section| section.split_once("]\n"));
        let used = sections.filter(|(gem, _)| project.gems.contains(*gem));
        let macros: FxHashMap<_, _> =
            used.flat_map(|(_, it)| NamedMacro::table(it)).map(|it| (it.name, it)).collect();
        for used in builder.macros().iter().filter(|it| it.written.is_in_class_body) {
            let name = used.written.call.name;
            if let Some(known) = macros.get(name.as_str())
                && !builder.is_understood(used)
            {
                known.expand(&mut MacroCall::new(builder, used));
                builder.provide(name);
            }
        }
    }

    fn doubt(&self, project: &Project, suspect: &Suspect<'_>) -> Option<Weight> {
        let name = suspect.name.as_str();
        let is_customary = || {
            CUSTOMARY_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
                || project.rails.is_none() && is_active_support_method(name)
        };
        (suspect.refused_by.is_none() && suspect.index.world.has_unknown_code && is_customary())
            .then_some(Weight::Covers)
    }
}
