//! `resources` and `resource`, and the routes that they imply.

use std::rc::Rc;

use super::resource::{Actions, Number, Resource};

use super::{Level, Scope};
use crate::Origin;
use crate::pattern::{HOLE, inflected};
use crate::reader::Reader;
use crate::value::{Hash, Value};

/// A resource's own routes in Rails's order: where each lies, its verb, and its action.
const PLURAL_ROUTES: &[(Level, &str, &str)] = &[
    (Level::Collection, "get", "index"),
    (Level::Collection, "post", "create"),
    (Level::New, "get", "new"),
    (Level::Member, "get", "edit"),
    (Level::Member, "get", "show"),
    (Level::Member, "patch", "update"),
    (Level::Member, "put", "update"),
    (Level::Member, "delete", "destroy"),
];

const SINGULAR_ROUTES: &[(Level, &str, &str)] = &[
    (Level::New, "get", "new"),
    (Level::Member, "get", "edit"),
    (Level::Member, "get", "show"),
    (Level::Member, "patch", "update"),
    (Level::Member, "put", "update"),
    (Level::Member, "delete", "destroy"),
    (Level::Collection, "post", "create"),
];

impl Reader<'_> {
    pub(super) fn resources(
        &mut self,
        number: Number,
        names: &[Value],
        options: &Hash,
        block: &Value,
    ) {
        for name in names {
            let mut options = options.clone();
            let concerns = options.take("concerns").unwrap_or_default();
            let own_actions = Actions::take(&mut options);
            let scope = self.resource_scope(number, &name.text(), options);
            let actions = own_actions.or_else(|| scope.actions.clone()).unwrap_or_default();
            self.within(scope, |this| {
                this.yield_to(block);
                this.apply_concerns(concerns.items(), &Hash::default());
                this.resource_routes(number, &actions);
            });
        }
    }

    fn resource_scope(&self, number: Number, name: &str, mut options: Hash) -> Scope {
        let [alias, controller, path, param] =
            ["as", "controller", "path", "param"].map(|key| options.take_text(key));
        let mut scope = self.scope.clone();
        scope.is_shallow |= options.get("shallow").may_be_true();
        let mut scope = scope.for_nesting().with(options);

        let own_name = alias.unwrap_or_else(|| name.into());
        let (member_name, collection_name, usual_controller) = match number {
            Number::Singular => {
                (own_name.clone(), own_name, inflected(name, |word| self.inflector.pluralize(word)))
            }
            Number::Plural => {
                let singular = inflected(&own_name, |word| self.inflector.singularize(word));
                let is_ambiguous = singular == own_name && !singular.ends_with(HOLE);
                (singular, own_name + if is_ambiguous { "_index" } else { "" }, name.into())
            }
        };
        scope.resource = Some(Rc::new(Resource {
            number,
            path: path.unwrap_or_else(|| name.into()),
            param: param.unwrap_or_else(|| "id".into()),
            member_name,
            collection_name,
        }));
        scope.controller = Some(controller.unwrap_or(usual_controller));
        scope.level = Level::Resource;
        scope.has_shallow_resource |= scope.is_shallow;
        scope
    }

    fn resource_routes(&mut self, number: Number, actions: &Actions) {
        let routes = if number == Number::Plural { PLURAL_ROUTES } else { SINGULAR_ROUTES };
        for &(level, verb, action) in routes {
            let add = |this: &mut Self| {
                let Some(scope) = this.scope.at(level) else { return };
                let mut options = Hash::default();
                options.set("via", Value::Symbol(verb.into()));
                this.map_route(&scope, &Value::Symbol(action.into()), options, Origin::Resource);
            };
            match actions.include(action, self.is_api_only) {
                Some(true) => add(self),
                Some(false) => {}
                None => self.maybe(add),
            }
        }
    }
}
