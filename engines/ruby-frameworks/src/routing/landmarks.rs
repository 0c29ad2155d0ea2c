//! Landmarks for `references` and `rename`: each line of the routes is marked as the definition of
//! its helpers, and as a call of its action.

use rigor_ruby_index::{Builder, FileId, Hierarchy, Landmark, Owner};
use rigor_ruby_inflector::Inflector;
use rigor_ruby_routes::{Place, Reading, Target};
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::Type;

use super::actions::controller_of;
use super::helpers;
use crate::project::ROUTE_ENDINGS;

pub(super) fn add(
    builder: &mut Builder<'_>,
    reading: &Reading,
    files: &[FileId],
    inflector: &Inflector,
) {
    let Reading { routes: table, places, .. } = reading;
    let landmark = |place: &Place, class, name: &str, is_definition| Landmark {
        file: files[place.file],
        span: place.span,
        owner: Owner::instance(class),
        name: Name::new(name),
        is_definition,
    };
    let routes = table.routes.iter().zip(&places.routes);
    let named = routes.clone().filter_map(|(route, place)| Some((route.name.as_ref()?, place)));
    for (name, place) in named.chain(table.helpers.iter().map(|it| &it.name).zip(&places.helpers)) {
        for ending in ROUTE_ENDINGS {
            builder.mark(landmark(place, helpers::module(), &format!("{name}{ending}"), true));
        }
    }
    let mut unread = Vec::new();
    for (route, place) in routes {
        let Target::Action { action, .. } = &route.target else { continue };
        let class = controller_of(route, inflector);
        match (class, action) {
            (Some(class), Some(action)) => builder.mark(landmark(place, class, action, false)),
            _ => unread.push(class.unwrap_or(any_controller())),
        }
    }
    unread.extend((files.is_empty() || !table.doubts.is_empty()).then(any_controller));
    unread.into_iter().for_each(|class| builder.tag(unread_actions(), class, Type::TRUE));
}

/// Whether a route that could not be read may lead to any action of the controller.
pub(super) fn has_unread_routes(hierarchy: &Hierarchy, controller: Name) -> bool {
    [controller, any_controller()].iter().any(|&it| hierarchy.tag(unread_actions(), it).is_some())
}

fn unread_actions() -> Name {
    name!("controller with unread routes")
}

fn any_controller() -> Name {
    name!("*")
}
