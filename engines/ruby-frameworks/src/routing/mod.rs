//! The routes: the helpers that they make, and the actions that they lead to.

mod actions;
mod helpers;
mod landmarks;
mod path_parts;
mod reading;

use rigor_ruby_index::{Builder, GivenModule, Hierarchy, Inquiry, Owner, Weight};
use rigor_ruby_infer::{Message, Review};
use rigor_ruby_signatures::RailsPart;
use rigor_ruby_syntax::{Name, name};

use crate::active_record::model_of;
use crate::convention::{Classes, Convention, Methods};
use crate::pack::{Pack, Suspect};
use crate::project::Project;
use crate::rails::inflector;

pub(crate) struct Routing;

impl Pack for Routing {
    fn is_used(&self, project: &Project) -> bool {
        project.has(RailsPart::Application)
    }

    fn expand(&self, builder: &mut Builder<'_>, project: &Project) {
        let inflector = inflector(builder);
        let (reading, files) = reading::read(builder, &inflector);
        helpers::add(builder, project, &reading, &files);
        path_parts::record(builder, &reading.routes.routes);
        actions::expect(builder, &reading, &files, &inflector);
        landmarks::add(builder, &reading, &files, &inflector);
    }

    fn conventions(&self) -> &'static [Convention] {
        &[Convention::Calls(
            Classes::Matching(|hierarchy, class| {
                hierarchy.is_below(class, name!("ActionController::Metal"))
                    && landmarks::has_unread_routes(hierarchy, class)
            }),
            Methods::Public,
            "a route that could not be read may lead to it",
        )]
    }

    fn module_given_by(&self, _: Option<Name>, name: Name) -> Option<GivenModule> {
        (name == name!("url_helpers")).then(|| GivenModule::MadeUp(helpers::module()))
    }

    fn reviews(&self, name: &str) -> bool {
        helpers::route_of(name).is_some()
    }

    fn review(&self, index: &Inquiry<'_>, message: &Message<'_>, review: &mut Review) {
        path_parts::review(index, message, review);
    }

    fn knows_all_like(&self, index: &Hierarchy, name: &str) -> bool {
        helpers::route_of(name).is_some_and(|route| !helpers::may_be_of_gem(index, route))
    }

    /// Any object may be the routes of some engine, or have been given the application's.
    fn doubt(&self, _: &Project, suspect: &Suspect<'_>) -> Option<Weight> {
        let Suspect { index, name, .. } = *suspect;
        let route = helpers::route_of(name.as_str()).filter(|_| suspect.refused_by.is_none())?;
        let Some(receiver) = suspect.receiver else { return Some(Weight::Covers) };
        let owner = Owner::of(receiver)?;
        let is_route = index.defines(Owner::instance(helpers::module()), name);
        let is_open = index.is_mixin(owner)
            || index.builds_on_library(owner) && model_of(index, receiver).is_none();
        (is_route && is_open || helpers::may_be_unread(index, route, &suspect.file.path))
            .then_some(Weight::Covers)
    }
}
