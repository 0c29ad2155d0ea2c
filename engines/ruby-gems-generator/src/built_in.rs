//! What Ruby and Rails define, and a gem therefore only reopens.

use std::sync::LazyLock;

use rigor_ruby_signatures::{Builtins, Libraries, RailsPart, RubyVersion, Side};

/// The oldest Ruby and the newest, each with all its libraries and Rails.
static RUBIES: LazyLock<[Builtins; 2]> = LazyLock::new(|| {
    let mut libraries = Libraries::all();
    libraries.add_rails(RailsPart::Application);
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

/// Whether the class has this method in every version.
pub(crate) fn has_method(path: &str, name: &str) -> bool {
    RUBIES.iter().all(|ruby| {
        let has = |side| ruby.method(ruby.class(path)?, side, name);
        has(Side::Instance).or_else(|| has(Side::Singleton)).is_some()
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
    Libraries::core().require(feature)
        || RAILS.iter().any(|it| it.eq_ignore_ascii_case(&top.replace('_', "")))
}
