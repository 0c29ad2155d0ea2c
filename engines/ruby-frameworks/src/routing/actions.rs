//! The actions that routes lead to.

use rigor_ruby_index::{Builder, ExpectedCall, FileId};
use rigor_ruby_inflector::Inflector;
use rigor_ruby_routes::{Origin, Reading, Route, RouteSet, Target};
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
        let Target::Action { action: Some(action), .. } = &route.target else { continue };
        let Some(class) = controller_of(route, inflector) else { continue };
        let hierarchy = builder.hierarchy();
        if route.origin == Origin::Written
            && hierarchy.is_own(class)
            && !has_template(hierarchy, class, action)
        {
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

/// The class that answers a route, if that is known.
pub(super) fn controller_of(route: &Route, inflector: &Inflector) -> Option<Name> {
    let Target::Action { controller: Some(path), .. } = &route.target else { return None };
    // An engine's routes may lie in a namespace that its class declares.
    let is_whole = route.set == RouteSet::Application || path.contains('/');
    is_whole.then(|| Name::new(&inflector.camelize(&format!("{path}_controller"))))
}
