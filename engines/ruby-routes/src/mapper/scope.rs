//! What the blocks around a route add to it.

use std::rc::Rc;

use super::normalize;
use super::resource::{Actions, Number, Resource};
use crate::value::{Hash, Value};

#[derive(Clone, Default)]
pub(crate) struct Scope {
    pub(crate) path: String,
    /// What `as:` puts before names.
    pub(crate) name: Option<String>,
    pub(crate) module: Option<String>,
    pub(super) controller: Option<String>,
    pub(super) action: Option<String>,
    pub(super) to: Value,
    pub(super) via: Value,
    pub(super) format: Value,
    /// Those of `defaults:`, and every option that means nothing else.
    pub(crate) defaults: Hash,
    pub(crate) path_names: Hash,
    pub(super) actions: Option<Actions>,
    pub(super) level: Level,
    /// The nearest resource around.
    pub(super) resource: Option<Rc<Resource>>,
    pub(super) is_shallow: bool,
    /// Whether that resource, or one around it, is shallow.
    pub(super) has_shallow_resource: bool,
    /// The path and the name, without what resources added to them.
    shallow_path: String,
    shallow_name: Option<String>,
    /// What `with_options` adds to each call.
    pub(crate) merged_options: Hash,
}

/// The part of a resource that a route is written in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Level {
    #[default]
    Outside,
    /// The block of `resources` or `resource` itself.
    Resource,
    Member,
    Collection,
    New,
    Nested,
    /// A `root` in the block of `resources`.
    Root,
}

impl Level {
    pub(super) fn named(name: &str) -> Option<Self> {
        match name {
            "member" => Some(Self::Member),
            "collection" => Some(Self::Collection),
            "new" => Some(Self::New),
            "nested" => Some(Self::Nested),
            _ => None,
        }
    }
}

impl Scope {
    pub(crate) fn under_path(mut self, path: &str) -> Self {
        self.path = normalize(&format!("{}/{path}", self.path));
        self
    }

    /// A text that is in the name of every route in this scope.
    pub(crate) fn common_name(&self) -> String {
        if self.is_shallow {
            return self.shallow_name.clone().unwrap_or_default();
        }
        let resource = self.resource.as_ref().filter(|_| self.level != Level::Nested);
        join_names([self.name.as_deref(), resource.map(|it| it.stem())])
    }

    /// The scope that `scope(options)` opens.
    pub(super) fn with(mut self, mut options: Hash) -> Self {
        let (path, name) = (options.take("path"), options.take("as"));
        let is_nested = self.level == Level::Nested;
        let shallow_path = options.take("shallow_path").or(path.clone().filter(|_| !is_nested));
        let shallow_name = options.take("shallow_prefix").or(name.clone().filter(|_| !is_nested));
        if let Some(path) = path {
            self = self.under_path(&path.text());
        }
        if let Some(path) = shallow_path {
            self.shallow_path = normalize(&format!("{}/{}", self.shallow_path, path.text()));
        }
        extend(&mut self.name, "_", name);
        extend(&mut self.shallow_name, "_", shallow_name);
        extend(&mut self.module, "/", options.take("module").filter(Value::may_be_true));
        self.controller = options.take_text("controller").or(self.controller);
        self.action = options.take_text("action").or(self.action);
        self.to = options.take("to").unwrap_or(self.to);
        self.via = options.take("via").unwrap_or(self.via);
        self.format = options.take("format").unwrap_or(self.format);
        self.is_shallow = options.take("shallow").map_or(self.is_shallow, |it| it.may_be_true());
        self.actions = Actions::take(&mut options).or(self.actions);
        self.path_names.merge(options.take("path_names").unwrap_or_default().hash());
        self.defaults.merge(options.take("defaults").unwrap_or_default().hash());
        options.take("constraints");
        self.defaults.merge(options);
        self
    }

    pub(super) fn namespace(&self, name: &Value, mut options: Hash) -> Self {
        let path = options.take("path").unwrap_or_else(|| name.clone());
        options.set_if_absent("module", name.clone());
        options.set_if_absent("as", name.clone());
        options.set_if_absent("shallow_path", path.clone());
        options.set_if_absent("shallow_prefix", options.get("as"));
        self.for_nesting().under_path(&path.text()).with(options)
    }

    /// The scope of a resource or namespace that is written here.
    pub(super) fn for_nesting(&self) -> Self {
        self.at(Level::Nested).unwrap_or_else(|| self.clone())
    }

    /// The scope of `member`, `collection` and the like; `None` unless in a resource's own block.
    pub(super) fn at(&self, level: Level) -> Option<Self> {
        let resource = self.resource.as_ref().filter(|_| self.level == Level::Resource)?;
        let mut scope = Self { level, ..self.clone() };
        let sheds_parents =
            level == Level::Member || (level == Level::Nested && self.has_shallow_resource);
        if sheds_parents && self.is_shallow && resource.number == Number::Plural {
            scope.path.clone_from(&self.shallow_path);
            scope.name.clone_from(&self.shallow_name);
        }
        if level == Level::Nested {
            extend(&mut scope.name, "_", Some(Value::String(resource.member_name.clone())));
        }
        let Resource { path, param, member_name, .. } = &**resource;
        Some(scope.under_path(&match (level, resource.number) {
            (Level::New, _) => format!("{path}/{}", self.path_of_action("new")),
            (Level::Member, Number::Plural) => format!("{path}/:{param}"),
            (Level::Nested, Number::Plural) => format!("{path}/:{member_name}_{param}"),
            _ => path.clone(),
        }))
    }

    pub(crate) fn path_of_action(&self, action: &str) -> String {
        self.path_names.get(action).given_text().unwrap_or_else(|| action.into())
    }

    /// Whether it is one of a resource's own actions, which add neither to its path nor to its name.
    pub(super) fn is_canonical(&self, action: &str) -> bool {
        matches!(self.level, Level::Member | Level::Collection | Level::New)
            && matches!(action, "index" | "create" | "new" | "show" | "update" | "destroy")
    }

    /// The full name of a route whose own is `own`.
    pub(super) fn full_name(&self, own: Option<&str>) -> String {
        let scope = self.name.as_deref();
        let member = self.resource.as_ref().map(|it| it.member_name.as_str());
        let collection = self.resource.as_ref().map(|it| it.collection_name.as_str());
        match self.level {
            Level::Nested => join_names([scope, own]),
            Level::Collection => join_names([own, scope, collection]),
            Level::New => join_names([own, Some("new"), scope, member]),
            Level::Member => join_names([own, scope, member]),
            Level::Root => join_names([scope, collection, own]),
            Level::Outside | Level::Resource => join_names([scope, member, own]),
        }
    }
}

fn extend(prefix: &mut Option<String>, separator: &str, more: Option<Value>) {
    *prefix = match (prefix.take(), more) {
        (Some(prefix), Some(more)) => Some(format!("{prefix}{separator}{}", more.text())),
        (prefix, more) => prefix.or_else(|| more?.given_text()),
    };
}

fn join_names<const N: usize>(parts: [Option<&str>; N]) -> String {
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_")
}
