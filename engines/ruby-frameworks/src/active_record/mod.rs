//! Active Record: columns, associations, scopes and queries.

mod association_checks;
mod associations;
mod attributes;
mod column_places;
mod columns;
mod conventions;
mod database;
mod declared_names;
mod doubts;
mod enums;
mod keys;
mod members;
mod migrations;
mod queries;
mod relation;
mod roles;
mod schema;
mod scopes;
mod structure;
mod tables;
mod tags;
mod targets;

use std::sync::LazyLock;

pub use column_places::column_place;
pub use database::SchemaSource;
pub use declared_names::{MacroKind, columns_of, is_taken_by_relations};
pub use migrations::is_migration;
pub(crate) use relation::records;
pub use relation::{is_model, model_of};
use rigor_ruby_index::{Builder, Dispatch, GivenModule, Inquiry, Method, Weight};
use rigor_ruby_infer::{BlockRole, Message, Redirect, Review, Typing};
use rigor_ruby_signatures::RailsPart;
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::Type;
use tables::TableSettings;
pub(crate) use tags::tables_scope;

use crate::convention::Convention;
use crate::expander::expand_each;
use crate::pack::{Pack, Suspect};
use crate::project::Project;
use crate::rails::inflector;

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
        let inflector = inflector(builder);
        expand_each(builder, &["enum"], |call| enums::expand(call, &inflector));
        scopes::expand(builder);
        let hierarchy = builder.hierarchy();
        let mut models = hierarchy.sorted_classes();
        models.retain(|&class| is_model(hierarchy, class));
        let declared = associations::expand(builder, &inflector);
        let settings = TableSettings::read(builder, &inflector);
        targets::add_readers(builder, &declared, &models, &inflector);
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

    fn block_role(
        &self,
        index: &Inquiry<'_>,
        receiver: Type,
        name: Name,
        _: Option<Name>,
    ) -> Option<BlockRole> {
        scopes::role(index, receiver, name)
    }

    fn module_given_by(&self, receiver: Option<Name>, name: Name) -> Option<GivenModule> {
        (receiver == Some(name!("Migration")) && name == name!("[]"))
            .then_some(GivenModule::Receiver)
    }

    fn reviews(&self, name: &str) -> bool {
        roles::role_of(name).is_some()
            || associations::MACROS.contains(&name)
            || migrations::fewest_arguments(name).is_some()
    }

    fn review(&self, index: &Inquiry<'_>, message: &Message<'_>, review: &mut Review) {
        keys::review(index, message, review);
        association_checks::review(index, message, review);
        migrations::review(index, message, review);
    }

    fn conventions(&self) -> &'static [Convention] {
        conventions::CONVENTIONS
    }

    fn doubt(&self, _: &Project, suspect: &Suspect<'_>) -> Option<Weight> {
        doubts::weigh(suspect)
    }
}
