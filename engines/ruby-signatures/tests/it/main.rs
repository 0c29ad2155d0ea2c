//! The built-in knowledge, through its public API.

mod rails;
mod signatures;
mod table;

use rigor_ruby_signatures::{Builtins, Class, Libraries, Method, RubyVersion, Side};

fn ruby(version: &str, features: &[&str]) -> Builtins {
    let mut libraries = Libraries::core();
    for feature in features {
        assert!(libraries.require(feature), "{feature}");
    }
    Builtins::new(version.parse().unwrap(), libraries)
}

fn every_version(libraries: fn() -> Libraries) -> impl Iterator<Item = Builtins> {
    RubyVersion::ALL.iter().map(move |&version| Builtins::new(version, libraries()))
}

/// Looks up `Class#name` or `Class.name` among the class's own methods.
fn own(ruby: &Builtins, path: &str) -> Option<Method> {
    let (class, side, name) = split(ruby, path)?;
    ruby.method(class, side, name)
}

/// Looks up `Class#name` or `Class.name` as Ruby would.
fn inherited(ruby: &Builtins, path: &str) -> Option<Method> {
    let (class, side, name) = split(ruby, path)?;
    std::iter::successors(Some(class), |class| class.superclass()).find_map(|class| {
        let mixins: Vec<_> = match side {
            Side::Instance => ruby.includes(class).collect(),
            Side::Singleton => ruby.extends(class).collect(),
        };
        let mixed_in =
            || mixins.iter().find_map(|&module| ruby.method(module, Side::Instance, name));
        ruby.method(class, side, name).or_else(mixed_in)
    })
}

/// The class, its superclasses, and the mixins of their instances.
fn ancestors(ruby: &Builtins, class: Class) -> impl Iterator<Item = Class> {
    std::iter::successors(Some(class), |class| class.superclass())
        .flat_map(|class| ruby.prepends(class).chain([class]).chain(ruby.includes(class)))
}

fn split<'a>(ruby: &Builtins, path: &'a str) -> Option<(Class, Side, &'a str)> {
    let (class, name) = path.split_once(['#', '.']).unwrap();
    let side = if path.contains('#') { Side::Instance } else { Side::Singleton };
    Some((ruby.class(class)?, side, name))
}
