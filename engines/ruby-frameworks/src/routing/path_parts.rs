//! The parts of a route's path, such as `:id`, that its helpers must be given.

use std::collections::{BTreeMap, BTreeSet};

use rigor_ruby_index::{Builder, Inquiry, Owner};
use rigor_ruby_infer::{Complaint, Fault, Message, Review};
use rigor_ruby_routes::{Route, Target};
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::{Data, Type};

use super::helpers::{module, route_of};
use crate::action_view::{key_of, views};

/// The scope of the tags that list, for each named route, the parts that it requires.
fn required_parts() -> Name {
    name!("parts that the route requires")
}

/// The scope of the tags that list, for each `controller/action`, the words in its paths.
fn available_parts() -> Name {
    name!("parts in the path of the action")
}

pub(super) fn record(builder: &mut Builder<'_>, routes: &[Route]) {
    let symbols = |parts: &mut dyn Iterator<Item = &str>| {
        Type::tuple(parts.map(|it| Type::symbol(Name::new(it))))
    };
    let mut required: BTreeMap<&str, &[String]> = BTreeMap::new();
    let mut available: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for route in routes {
        if let Some(name) = &route.name {
            let fewest = required.entry(name).or_insert(&route.required);
            *fewest = std::cmp::min_by_key(*fewest, &route.required, |it| it.len());
        }
        if let Target::Action { controller: Some(controller), action: Some(action) } = &route.target
        {
            let words = route
                .path
                .iter()
                .flat_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_'));
            available.entry(format!("{controller}/{action}")).or_default().extend(words);
        }
    }
    for (name, parts) in required {
        builder.tag(
            required_parts(),
            Name::new(name),
            symbols(&mut parts.iter().map(String::as_str)),
        );
    }
    for (action, parts) in available {
        builder.tag(available_parts(), Name::new(&action), symbols(&mut parts.into_iter()));
    }
}

/// Warns of a helper that is not given a part that it needs. Rails takes such a part from the
/// request, so this is judged only in an action's own template. Another action may render that too.
pub(super) fn review(index: &Inquiry<'_>, message: &Message<'_>, review: &mut Review) {
    let parts = |scope, key: &str| match index.tag(scope, Name::new(key))?.data() {
        Data::Tuple { items, .. } => Some(items),
        _ => None,
    };
    if message.is_on_self
        && message.written.is_empty()
        && let Some(route) = route_of(message.name.as_str())
        && let Some(available) = key_of(message.path).and_then(|key| parts(available_parts(), key))
        && let Some(last) = parts(required_parts(), route).and_then(|it| it.last())
        && !available.contains(last)
        && last.as_name().is_some_and(|it| it.as_str().ends_with("id"))
        && index
            .dispatch(Owner::instance(views()), true, message.name)
            .methods
            .iter()
            .all(|it| it.owner.class == module())
    {
        let complaint = Complaint::new(
            Fault::Count,
            format!("`{}` needs a value for {last}, which this action's path lacks", message.name),
        );
        review.complaints.push((message.expr, Complaint { is_sure: false, ..complaint }));
    }
}
