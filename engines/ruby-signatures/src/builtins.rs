//! What exists in one version of Ruby, with some libraries loaded.

use std::sync::Arc;

use crate::data::{CLASSES, CONSTANTS, MAIN_METHODS, METHOD_NAMES, METHODS, MIXINS};
use crate::layout::{SourceSet, Span};
use crate::{Class, Constant, Libraries, Method, RubyVersion, Side};

/// A view of the built-in table. It is cheap to make and to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Builtins {
    version: RubyVersion,
    libraries: Arc<Libraries>,
}

impl Builtins {
    /// What `version` defines once it has loaded `libraries`.
    pub fn new(version: RubyVersion, libraries: Libraries) -> Self {
        Self { version, libraries: Arc::new(libraries) }
    }

    /// The class or module with this qualified name, which has no leading `::`.
    /// Another name for it, such as `Mutex`, is only a [`constant`](Self::constant).
    pub fn class(&self, name: &str) -> Option<Class> {
        CLASSES.position(name).map(Class).filter(|class| self.has(class.row().sources))
    }

    /// Every class and module, by name.
    pub fn classes(&self) -> impl Iterator<Item = Class> {
        CLASSES.all().indices().map(Class).filter(|class| self.has(class.row().sources))
    }

    /// A class's own method or `undef`. Ancestors are not searched.
    pub fn method(&self, class: Class, side: Side, name: &str) -> Option<Method> {
        self.method_in(methods_of(class, side), name)
    }

    /// A class's own methods and `undef`s, by name.
    pub fn methods(&self, class: Class, side: Side) -> impl Iterator<Item = Method> {
        let methods = methods_of(class, side).indices().map(Method);
        first_of_each_name(methods.filter(|method| self.has(method.row().sources)), Method::name)
    }

    /// A singleton method of the top-level `self`, such as `include` or `using`.
    pub fn main_method(&self, name: &str) -> Option<Method> {
        self.method_in(MAIN_METHODS.get(0), name)
    }

    /// A class's own constant. Those of the top level are `Object`'s.
    pub fn constant(&self, class: Class, name: &str) -> Option<Constant> {
        let mut constants = CONSTANTS.named(class.row().constants, name).map(Constant);
        constants.find(|constant| self.has(constant.row().sources))
    }

    /// A class's own constants, by name.
    pub fn constants(&self, class: Class) -> impl Iterator<Item = Constant> {
        let constants = class.row().constants.indices().map(Constant);
        let present = constants.filter(|constant| self.has(constant.row().sources));
        first_of_each_name(present, Constant::name)
    }

    /// The modules between a class and its superclass in lookup order, indirect ones too.
    pub fn includes(&self, class: Class) -> impl Iterator<Item = Class> {
        self.mixins(class.row().includes)
    }

    /// The modules before a class in lookup order.
    pub fn prepends(&self, class: Class) -> impl Iterator<Item = Class> {
        self.mixins(class.row().prepends)
    }

    /// The modules of a class's singleton class in lookup order.
    pub fn extends(&self, class: Class) -> impl Iterator<Item = Class> {
        self.mixins(class.row().extends)
    }

    /// Whether a class may answer more than the table shows. Ask this of each ancestor.
    pub fn is_incomplete(&self, class: Class, side: Side) -> bool {
        self.has(match side {
            Side::Instance => class.row().incomplete_instance,
            Side::Singleton => class.row().incomplete_singleton,
        })
    }

    /// Whether a class may have more constants than the table shows. Ask this of each ancestor.
    pub fn has_hidden_constants(&self, class: Class) -> bool {
        self.has(class.row().hidden_constants)
    }

    /// Whether an instance may define a method over one that it inherits, as an `OpenStruct` with
    /// a field named `method` does. Ask this of each ancestor.
    pub fn overrides_per_instance(&self, class: Class) -> bool {
        self.has(class.row().overrides_per_instance)
    }

    /// Whether any class has a method of this name. With Rails, that includes classes that it makes
    /// as it runs, and those of the gems whose objects it hands out, such as Rack and Mail.
    pub fn defines_method_named(&self, name: &str) -> bool {
        METHOD_NAMES.find(name).is_some_and(|row| self.has(row.sources))
    }

    /// The names of all methods, sorted and each once.
    pub fn method_names(&self) -> impl Iterator<Item = &'static str> {
        let rows = METHOD_NAMES.rows(METHOD_NAMES.all());
        rows.filter(|row| self.has(row.sources)).map(|row| row.name.text())
    }

    fn has(&self, sources: SourceSet) -> bool {
        self.libraries.provide(sources, self.version)
    }

    fn method_in(&self, methods: Span, name: &str) -> Option<Method> {
        METHODS.named(methods, name).map(Method).find(|method| self.has(method.row().sources))
    }

    fn mixins(&self, mixins: Span) -> impl Iterator<Item = Class> {
        MIXINS.rows(mixins).filter(|row| self.has(row.sources)).map(|row| Class(row.module))
    }
}

fn methods_of(class: Class, side: Side) -> Span {
    match side {
        Side::Instance => class.row().instance_methods,
        Side::Singleton => class.row().singleton_methods,
    }
}

fn first_of_each_name<T: Copy>(
    sorted: impl Iterator<Item = T>,
    name: fn(T) -> &'static str,
) -> impl Iterator<Item = T> {
    let mut previous = None;
    sorted.filter(move |&item| previous.replace(name(item)) != previous)
}
