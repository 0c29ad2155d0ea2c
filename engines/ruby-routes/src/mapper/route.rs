//! `match`, the verbs' methods and `root`: the name, path and target of one route.

use super::resource::Number;
use super::{Level, Scope, normalize, path};
use crate::pattern::{HOLE, known};
use crate::reader::Reader;
use crate::value::{Hash, Value};
use crate::{Origin, Route, Target};

impl Reader<'_> {
    pub(super) fn match_paths(&mut self, mut paths: Vec<Value>, mut options: Hash) {
        // In `get "about" => "pages#about"`, the path is a key.
        if paths.is_empty() {
            let index =
                options.entries.iter().position(|(key, _)| !matches!(key, Value::Symbol(_)));
            let Some(index) = index else { return self.doubt_scope() };
            let (path, target) = options.entries.remove(index);
            let key = match &target {
                Value::Symbol(_) => "action",
                Value::String(text) if !text.contains('#') && !text.contains(HOLE) => "controller",
                _ => "to",
            };
            options.set(key, target);
            paths.push(path);
        }
        let level = match (options.take("on"), &self.scope.resource) {
            (Some(on), _) if on.is_exact() && on.may_be_true() => Level::named(&on.text()),
            (Some(on), _) if on.may_be_true() => return self.doubt_scope(),
            (_, Some(resource)) if resource.number == Number::Singular => Some(Level::Member),
            _ => Some(Level::Nested),
        };
        let scope =
            level.and_then(|level| self.scope.at(level)).unwrap_or_else(|| self.scope.clone());
        // Rails takes the strings first.
        paths.sort_by_key(|path| matches!(path, Value::Symbol(_)));
        for path in &paths {
            self.map_route(&scope, path, options.clone(), Origin::Written);
        }
    }

    pub(super) fn root(&mut self, mut targets: Vec<Value>, mut options: Hash) {
        if let Some(target) = targets.pop() {
            options.set("to", target);
        }
        options.set_if_absent("as", Value::Symbol("root".into()));
        options.set_if_absent("via", Value::Symbol("get".into()));
        let is_in_resources =
            self.scope.resource.as_ref().is_some_and(|it| it.number == Number::Plural);
        let scope = self.scope.at(Level::Root).filter(|_| is_in_resources);
        self.within(scope.unwrap_or_else(|| self.scope.clone()), |this| {
            this.match_paths(vec![Value::String("/".into())], options);
        });
    }

    /// Adds the route for a path, or for an action if `written` is a symbol.
    pub(super) fn map_route(
        &mut self,
        scope: &Scope,
        written: &Value,
        options: Hash,
        origin: Origin,
    ) {
        self.step(|this| {
            if let Some(route) = this.route(scope, written, options, origin) {
                this.add_route(route);
            }
        });
    }

    fn route(
        &self,
        scope: &Scope,
        written: &Value,
        mut options: Hash,
        origin: Origin,
    ) -> Option<Route> {
        let (text, is_action) = (written.text(), matches!(written, Value::Symbol(_)));
        let own_path = match options.take_text("path") {
            _ if !is_action => text.clone(),
            Some(path) => path,
            None if scope.is_canonical(&text) => String::new(),
            None => scope.path_of_action(&text),
        };
        let format = options.take("format").unwrap_or_default().or(&scope.format);
        let path = path::with_format(&format!("{}/{own_path}", scope.path), &format);
        let name =
            self.name(scope, options.take("as"), Some(&*text).filter(|it| path::is_plain(it)));
        let verbs = verbs(&options.take("via").unwrap_or_default().or(&scope.via));
        let target = target(scope, written, &mut options, &path);

        let mut defaults = scope.defaults.clone();
        defaults.merge(options.take("defaults").unwrap_or_default().hash());
        defaults.merge(options);
        let is_needed = |part: &&str| match *part {
            "action" => false,
            "controller" => scope.controller.is_none(),
            _ => matches!(defaults.get(part), Value::Nil | Value::Regexp),
        };
        Some(Route {
            set: self.set.clone()?,
            name,
            verbs,
            required: path::required_parts(&path).filter(is_needed).map(String::from).collect(),
            path: known(path),
            target,
            origin,
            is_conditional: self.is_conditional,
        })
    }

    /// `given` is the option `as:`. Without it, Rails derives a name and uses it if it is free.
    fn name(&self, scope: &Scope, given: Option<Value>, action: Option<&str>) -> Option<String> {
        let own = match &given {
            Some(given) => Some(given.given_text()?),
            None if scope.resource.is_some() && action.is_none() => return None,
            None => action.filter(|action| !scope.is_canonical(action)).map(String::from),
        };
        let own = own.map(|own| normalize(&own).trim_start_matches('/').replace(['-', '/'], "_"));
        let name = scope.full_name(own.as_deref());
        let is_usable = match given {
            Some(_) => !name.is_empty(),
            None => {
                name.starts_with(|it: char| {
                    it.is_ascii_alphabetic() || it == '_' || HOLE.contains(it)
                }) && !self.has_route_named(&name)
            }
        };
        is_usable.then_some(name)
    }
}

fn verbs(via: &Value) -> Vec<String> {
    let verbs: Vec<_> = via.items().iter().map(|verb| verb.text().to_uppercase()).collect();
    if via.is_exact() && verbs.iter().all(|verb| verb != "ALL") { verbs } else { Vec::new() }
}

fn target(scope: &Scope, written: &Value, options: &mut Hash, path: &str) -> Target {
    let text = written.text();
    let mut controller = options.take_text("controller").or_else(|| scope.controller.clone());
    let mut action = options.take_text("action");
    let mut to = options.take("to").unwrap_or_default().or(&scope.to);
    if let (Value::Nil, Some(controller), Some(action)) = (&to, &scope.controller, &scope.action) {
        to = Value::String(format!("{controller}#{action}"));
    }
    if to == Value::Nil && action.is_none() && !matches!(written, Value::Symbol(_)) {
        to = shorthand(&text).map_or(Value::Nil, Value::String);
    }
    match to {
        Value::Nil => {
            let derived =
                (path::is_plain(&text) && !text.contains('/')).then(|| text.replace('-', "_"));
            action = action.or_else(|| scope.action.clone()).or(derived);
        }
        Value::String(to) | Value::Symbol(to) => match to.split_once('#') {
            Some((left, right)) => (controller, action) = (Some(left.into()), Some(right.into())),
            None if to.contains(HOLE) => (controller, action) = (None, None),
            None => action = Some(to),
        },
        _ => return Target::Other,
    }
    let controller = controller.map(|name| match (&scope.module, name.strip_prefix('/')) {
        (Some(_), Some(absolute)) => absolute.to_owned(),
        (Some(module), None) => format!("{module}/{name}"),
        (None, _) => name,
    });
    let fixed = |key, value: Option<String>| {
        value.filter(|_| path::parts(path).all(|(part, _)| part != key)).and_then(known)
    };
    Target::Action { controller: fixed("controller", controller), action: fixed("action", action) }
}

/// `get "pages/about"` means `to: "pages#about"`.
fn shorthand(path: &str) -> Option<String> {
    let path = path.strip_suffix("(.:format)").unwrap_or(path);
    let path = path.strip_prefix('/').unwrap_or(path);
    let (first, rest) = path.split_once('/').filter(|_| path::is_plain(path))?;
    let (controller, action) =
        path.rsplit_once('/').filter(|_| !first.is_empty() && !rest.is_empty())?;
    Some(format!("{controller}#{action}").replace('-', "_"))
}
