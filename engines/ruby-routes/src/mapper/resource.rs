//! `resources` and `resource`.

use std::rc::Rc;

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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Number {
    /// `resource`
    Singular,
    /// `resources`
    Plural,
}

pub(super) struct Resource {
    pub(super) number: Number,
    pub(super) path: String,
    pub(super) param: String,
    pub(super) member_name: String,
    pub(super) collection_name: String,
}

impl Resource {
    /// What its two names start with.
    pub(super) fn stem(&self) -> &str {
        let pairs = self.member_name.chars().zip(self.collection_name.chars());
        let shared = pairs.take_while(|(one, other)| one == other);
        &self.member_name[..shared.map(|(letter, _)| letter.len_utf8()).sum()]
    }
}

/// The options `only:` and `except:`.
#[derive(Clone, Default)]
pub(super) struct Actions {
    only: Value,
    except: Value,
}

impl Actions {
    pub(super) fn take(options: &mut Hash) -> Option<Self> {
        let [only, except] = ["only", "except"].map(|key| options.take(key).unwrap_or_default());
        (only.may_be_true() || except.may_be_true()).then_some(Self { only, except })
    }

    /// `None` if that depends on something computed.
    fn include(&self, action: &str, is_api_only: bool) -> Option<bool> {
        let has = |list: &Value| {
            let is_listed = list.items().iter().any(|item| item.text() == action);
            (is_listed || list.is_exact()).then_some(is_listed)
        };
        let is_available = match self.only {
            Value::Nil => Some(!(is_api_only && matches!(action, "new" | "edit"))),
            ref only => has(only),
        };
        match (is_available, has(&self.except)) {
            (Some(false), _) | (_, Some(true)) => Some(false),
            (is_available, is_excepted) => is_excepted.and(is_available),
        }
    }
}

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
