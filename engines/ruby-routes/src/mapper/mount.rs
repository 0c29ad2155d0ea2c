//! `mount`, and the name that it gives an engine.

use crate::Target;
use crate::pattern::HOLE;
use crate::reader::Reader;
use crate::value::{Hash, Value};

impl Reader<'_> {
    pub(super) fn mount(&mut self, mut apps: Vec<Value>, mut options: Hash) {
        // In `mount Blog::Engine => "/blog"`, the application is a key.
        let pair = options.entries.iter().position(|(key, _)| !matches!(key, Value::Symbol(_)));
        let (app, path) = match (apps.pop(), pair) {
            (Some(app), _) => (app, options.take("at").unwrap_or(Value::Unknown)),
            (None, Some(index)) => options.entries.remove(index),
            (None, None) => return self.doubt_scope(),
        };
        let class = if let Value::Constant(class) = app { Some(class) } else { None };
        let name =
            options.take("as").or_else(|| Some(Value::String(self.mount_name(class.as_ref()?))));
        options.set("as", name.unwrap_or_default());
        options.set("to", Value::Unknown);
        options.set_if_absent("format", Value::Bool(false));

        let count = self.reading.routes.routes.len();
        self.match_paths(vec![Value::String(path.text())], options);
        if let (Some(route), Some(class)) = (self.reading.routes.routes.get_mut(count), class) {
            route.target = Target::Mount(class);
        }
    }

    fn mount_name(&mut self, class: &str) -> String {
        let Some(namespace) = class.strip_suffix("::Engine") else { return self.snake_name(class) };
        let bodies = self.wanted_module(class);
        if let Some(name) = self.settings(&bodies, "engine_name").pop() {
            return name.text();
        }
        match self.settings(&bodies, "isolate_namespace").pop() {
            Some(Value::Constant(module)) => self.snake_name(&module),
            Some(_) => HOLE.into(),
            None if !bodies.is_empty() => self.snake_name(class),
            // Most engines isolate their own namespace. The others' names start like it too.
            None => {
                let outermost = self.snake_name(namespace.split("::").next().unwrap_or(namespace));
                self.doubt(&self.scope.full_name(Some(&format!("{outermost}{HOLE}"))));
                self.snake_name(namespace)
            }
        }
    }

    fn snake_name(&self, constant: &str) -> String {
        self.inflector.underscore(constant).replace('/', "_")
    }
}
