//! Active Record: columns, associations, scopes and queries.

mod associations;
mod attributes;
mod columns;
mod enums;
mod queries;
mod relation;
mod schema;
mod scopes;
mod tables;
mod targets;

pub use relation::{is_model, records};
pub use schema::{is_migration, schema_version};

use std::sync::LazyLock;

use rigor_ruby_index::{Builder, Dispatch, Inquiry, Method};
use rigor_ruby_infer::{Message, Redirect, Typing};
use rigor_ruby_signatures::RailsPart;

use crate::expander::expand_each;
use crate::pack::Pack;
use crate::project::Project;
use tables::TableSettings;

pub(crate) struct ActiveRecord;

impl Pack for ActiveRecord {
    fn is_used(&self, project: &Project) -> bool {
        project.has(RailsPart::ActiveRecord)
    }

    fn macros(&self) -> &'static [&'static str] {
        static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
            [associations::MACROS, attributes::MACROS, tables::MACROS, &["enum", "scope"]].concat()
        });
        &NAMES
    }

    fn expand(&self, builder: &mut Builder<'_>, _: &Project) {
        expand_each(builder, attributes::MACROS, attributes::expand);
        expand_each(builder, &["enum"], enums::expand);
        expand_each(builder, &["scope"], scopes::expand);
        let hierarchy = builder.hierarchy();
        let mut models = hierarchy.sorted_classes();
        models.retain(|&class| is_model(hierarchy, class));
        let declared = associations::expand(builder);
        let settings = TableSettings::read(builder);
        targets::add_readers(builder, &declared, &models);
        columns::add(builder, &settings, &models);
    }

    fn redirect(
        &self,
        index: &Inquiry<'_>,
        message: &Message<'_>,
        own: &Dispatch,
    ) -> Option<Redirect> {
        queries::to_model(index, message, own)
    }

    fn type_call(
        &self,
        index: &Inquiry<'_>,
        message: &Message<'_>,
        method: &Method,
    ) -> Option<Typing> {
        queries::type_call(index, message, method)
    }
}
