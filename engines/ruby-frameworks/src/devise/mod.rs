//! Devise, which gives controllers and views the record of whoever is signed in.

use rigor_ruby_index::{Builder, Owner};
use rigor_ruby_signatures::RailsPart;
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::{Bound, Type};

use crate::action_view::views;
use crate::active_record::is_model;
use crate::expander::NO_ARGUMENTS;
use crate::pack::Pack;
use crate::project::Project;
use crate::rails::inflector;

pub(crate) struct Devise;

impl Pack for Devise {
    fn is_used(&self, project: &Project) -> bool {
        project.has(RailsPart::Application) && project.gems.contains("devise")
    }

    fn expand(&self, builder: &mut Builder<'_>, _: &Project) {
        let (helpers, inflector) = (name!("Devise::<Helpers>"), inflector(builder));
        builder.add_class(helpers, None);
        for host in [name!("ActionController::Base"), name!("ActionController::API"), views()] {
            builder.include(Owner::instance(host), helpers);
        }
        for used in builder.macros().iter().filter(|it| it.written.call.name == name!("devise")) {
            let Some(model) =
                used.owner.map(|it| it.class).filter(|&it| is_model(builder.hierarchy(), it))
            else {
                continue;
            };
            let scope = inflector.underscore(model.as_str()).replace('/', "_");
            // The routes may give the scope of this name to another class.
            let record =
                Type::instance(model, Bound::Below).join(Type::EXCUSED_NIL).join(Type::UNSEEN);
            builder.generate(
                Owner::instance(helpers),
                Name::new(&format!("current_{scope}")),
                NO_ARGUMENTS,
                record,
            );
        }
    }
}
