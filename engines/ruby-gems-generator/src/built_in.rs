//! What Ruby and Rails define, and a gem therefore only reopens.

use std::sync::LazyLock;

use rigor_ruby_signatures::{Builtins, Libraries, RailsPart, RubyVersion, Side};

use crate::survey::{ANY_OBJECT, MINITEST, letters};

/// The oldest Ruby and the newest, each with all its libraries and Rails.
static RUBIES: LazyLock<[Builtins; 2]> = LazyLock::new(|| {
    let mut libraries = Libraries::all();
    libraries.add_rails(RailsPart::Application, None);
    [RubyVersion::V3_1, RubyVersion::default()].map(|it| Builtins::new(it, libraries.clone()))
});

/// The namespaces of Rails.
const RAILS: &[&str] = &[
    "AbstractController",
    "ActionCable",
    "ActionController",
    "ActionDispatch",
    "ActionMailbox",
    "ActionMailer",
    "ActionText",
    "ActionView",
    "ActiveJob",
    "ActiveModel",
    "ActiveRecord",
    "ActiveStorage",
    "ActiveSupport",
    "Arel",
    "Rails",
];

pub(crate) fn is_of_rails(root: &str) -> bool {
    RAILS.contains(&root)
}

/// The namespace of the classes that `ActiveSupport.on_load(hook)` runs its block in.
pub(crate) fn namespace_loaded_by(hook: &str) -> &'static str {
    if hook.ends_with("_test") || hook.ends_with("_test_case") {
        return MINITEST;
    }
    RAILS.iter().find(|it| letters(hook).starts_with(&letters(it))).unwrap_or(&ANY_OBJECT)
}

pub(crate) fn method_names() -> impl Iterator<Item = &'static str> {
    static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| RUBIES[1].method_names().collect());
    NAMES.iter().copied()
}

/// Whether some version has this class or module.
pub(crate) fn is_class(path: &str) -> bool {
    RUBIES.iter().any(|ruby| ruby.class(path).is_some())
}

/// Whether every version has this constant.
pub(crate) fn is_constant(path: &str) -> bool {
    let (owner, name) = path.rsplit_once("::").unwrap_or(("Object", path));
    RUBIES.iter().all(|ruby| {
        ruby.class(path).is_some()
            || ruby.class(owner).is_some_and(|owner| ruby.constant(owner, name).is_some())
    })
}

/// Whether the class has this method in every version that has the class.
pub(crate) fn has_method(path: &str, name: &str) -> bool {
    RUBIES.iter().filter_map(|ruby| Some((ruby, ruby.class(path)?))).all(|(ruby, class)| {
        [Side::Instance, Side::Singleton].iter().any(|&it| ruby.method(class, it, name).is_some())
    })
}

/// The methods that mixing in this module gives.
pub(crate) fn module_methods(path: &str) -> impl Iterator<Item = &'static str> {
    RUBIES.iter().flat_map(move |ruby| {
        let named = [path.to_owned(), format!("{path}::ClassMethods")].map(|it| ruby.class(&it));
        let modules = named.into_iter().flatten().filter(|it| it.is_module());
        let modules = modules.flat_map(|it| ruby.includes(it).chain([it]));
        modules.flat_map(|it| ruby.methods(it, Side::Instance)).map(|it| it.name())
    })
}

/// Whether `require feature` loads one of Ruby's libraries or a part of Rails.
pub(crate) fn is_feature(feature: &str) -> bool {
    let top = feature.split('/').next().unwrap_or(feature);
    Libraries::core().require(feature) || RAILS.iter().any(|it| letters(it) == letters(top))
}
