//! Built-in knowledge of Ruby's core and standard library, and of Rails.
//!
//! A table made by reflection says what exists, and our RBS says what it takes and returns. The
//! build script joins the two into static data. Every class name in a type is fully qualified,
//! with no leading `::`.
//!
//! ```
//! use rigor_ruby_signatures::{Builtins, Libraries, RubyVersion, Side};
//!
//! let mut libraries = Libraries::core();
//! libraries.require("time");
//! let ruby = Builtins::new(RubyVersion::default(), libraries);
//! let time = ruby.class("Time").unwrap();
//! assert!(ruby.method(time, Side::Singleton, "parse").is_some());
//! ```

mod builtins;
mod data;
mod handles;
mod layout;
mod libraries;
mod version;

pub use builtins::Builtins;
pub use handles::{Arity, Class, Constant, Method, Side, Visibility};
pub use libraries::{Libraries, RailsPart};
pub use rigor_rbs as rbs;
pub use version::{RailsVersion, RubyVersion, UnsupportedVersion};

/// The parameters and definition of a type alias, such as `int` or `FileUtils::paths`.
pub fn type_alias(name: &str) -> Option<(&'static [rbs::TypeParam], &'static rbs::Type)> {
    let (params, ty) = data::ALIASES.get(data::ALIAS_NAMES.find(name)?.value)?;
    Some((params, ty))
}

/// The names of the methods of an interface, such as `_ToStr`.
pub fn interface(name: &str) -> Option<&'static [&'static str]> {
    data::INTERFACES.get(data::INTERFACE_NAMES.find(name)?.value).map(Vec::as_slice)
}

/// The type of a global variable, whose name keeps its `$`.
pub fn global(name: &str) -> Option<&'static rbs::Type> {
    data::TYPES.get(data::GLOBAL_NAMES.find(name)?.value)
}
