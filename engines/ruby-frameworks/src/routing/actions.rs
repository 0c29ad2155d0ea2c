//! The actions that routes lead to.

use rigor_ruby_index::{Builder, ExpectedCall, FileId};
use rigor_ruby_inflector::Inflector;
use rigor_ruby_routes::{Origin, Reading, RouteSet, Target};
use rigor_ruby_syntax::Name;
use rigor_ruby_types::{Bound, Type};

use crate::action_view::has_template;

/// `resources` makes its routes whether or not anyone wants them, so only written ones count.
pub(super) fn expect(
    builder: &mut Builder<'_>,
    reading: &Reading,
    files: &[FileId],
    inflector: &Inflector,
) {
    for (route, place) in reading.routes.routes.iter().zip(&reading.places.routes) {
        let (
            Origin::Written,
            Target::Action { controller: Some(controller), action: Some(action) },
        ) = (route.origin, &route.target)
        else {
            continue;
        };
        let (class, hierarchy) = (
            Name::new(&inflector.camelize(&format!("{controller}_controller"))),
            builder.hierarchy(),
        );
        // An engine's routes may lie in a namespace that its class declares.
        let is_placed = route.set == RouteSet::Application || controller.contains('/');
        if is_placed && hierarchy.is_own(class) && !has_template(hierarchy, class, action) {
            builder.expect(ExpectedCall {
                file: files[place.file],
                span: place.span,
                receiver: Type::instance(class, Bound::Exact),
                name: Name::new(action),
                message: format!(
                    "{class} has neither a method nor a template for the action `{action}`"
                ),
            });
        }
    }
}
