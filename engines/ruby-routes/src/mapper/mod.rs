//! The methods of Rails's routing language.

mod mount;
mod path;
mod resource;
mod resource_routes;
mod route;
mod scope;

pub(crate) use self::path::{normalize, required_parts};
use self::resource::Number;
use self::scope::Level;
pub(crate) use self::scope::Scope;
use crate::eval::Use;
use crate::reader::Reader;
use crate::value::{Arguments, Hash, Value, flatten, join};

impl Reader<'_> {
    /// Reads a call, if Rails has a routing method of that name.
    pub(crate) fn routing_method(&mut self, name: &str, mut arguments: Arguments) -> bool {
        let (first, all) = (arguments.first(), arguments.values.clone());
        let mut options = arguments.take_options();
        let Arguments { values, block } = arguments;
        match name {
            "get" | "post" | "put" | "patch" | "delete" | "options" | "connect" => {
                options.set("via", Value::Symbol(name.into()));
                self.match_paths(values, options);
            }
            "match" => self.match_paths(values, options),
            "root" => self.root(values, options),
            "mount" => self.mount(values, options),
            "resources" => self.resources(Number::Plural, &values, &options, &block),
            "resource" => self.resources(Number::Singular, &values, &options, &block),
            "member" | "collection" | "new" | "nested" => {
                match Level::named(name).and_then(|level| self.scope.at(level)) {
                    Some(scope) => self.yield_within(scope, &block),
                    None => self.doubt_scope(),
                }
            }
            "scope" | "with_default_scope" => {
                if !values.is_empty() {
                    options.set("path", Value::String(join(&values, "/")));
                }
                self.yield_within(self.scope.clone().with(options), &block);
            }
            "namespace" => self.yield_within(self.scope.namespace(&first, options), &block),
            "controller" | "defaults" | "constraints" => {
                self.yield_with_option(name, first, &block)
            }
            "shallow" => self.yield_with_option(name, Value::Bool(true), &block),
            "resources_path_names" => self.scope.path_names.merge(options),
            "concern" => {
                self.concerns.insert(first.text(), all.get(1).cloned().unwrap_or(block));
            }
            "concerns" => self.apply_concerns(&values, &options),
            "direct" => self.add_helper(first.text()),
            // It gives a class a URL, and makes neither a route nor a helper.
            "resolve" => {}
            "default_url_options" | "default_url_options=" => {
                if let Some(set) = self.set.clone() {
                    self.url_defaults.entry(set).or_default().merge(first.hash());
                }
            }
            _ => return false,
        }
        true
    }

    fn yield_within(&mut self, scope: Scope, block: &Value) {
        self.within(scope, |this| this.yield_to(block));
    }

    fn yield_with_option(&mut self, key: &str, value: Value, block: &Value) {
        let mut options = Hash::default();
        options.set(key, value);
        self.yield_within(self.scope.clone().with(options), block);
    }

    fn apply_concerns(&mut self, names: &[Value], options: &Hash) {
        for name in flatten(names) {
            let concern = self.concerns.get(&name.text()).cloned().unwrap_or(Value::Unknown);
            let mut values = vec![Value::Hash(options.clone())];
            // A concern's block takes the options, and a callable takes the mapper before them.
            if matches!(concern, Value::Block(closure) if self.arity(closure) > 1) {
                values.insert(0, Value::Mapper(Hash::default()));
            }
            self.call_block(&concern, values, Use::Statement);
        }
    }
}
