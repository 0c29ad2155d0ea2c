//! Translations: the keys that the default locale has, and those that the code asks for.

mod keys;
mod locale;
mod lookups;

use rigor_ruby_index::{Builder, Inquiry};
use rigor_ruby_infer::{Message, Review};
use rigor_ruby_signatures::RailsPart;

use crate::pack::Pack;
use crate::project::Project;

pub(crate) struct Translations;

impl Pack for Translations {
    fn is_used(&self, project: &Project) -> bool {
        project.has(RailsPart::Application)
    }

    fn expand(&self, builder: &mut Builder<'_>, _: &Project) {
        locale::record(builder);
    }

    fn reviews(&self, name: &str) -> bool {
        lookups::is_lookup(name)
    }

    fn review(&self, index: &Inquiry<'_>, message: &Message<'_>, review: &mut Review) {
        lookups::review(index, message, review);
    }
}
