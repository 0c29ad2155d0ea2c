//! Plurals and cases of names, as Active Support forms them.
//!
//! Rails derives the names of tables, classes and route helpers this way. The default rules are a
//! static table, so an [`Inflector`] costs nothing to make.
//!
//! ```
//! use rigor_ruby_inflector::{Inflection, Inflector};
//!
//! let inflector = Inflector::from_iter([Inflection::Acronym("API".into())]);
//! assert_eq!(inflector.pluralize("sales_person"), "sales_people");
//! assert_eq!(inflector.camelize("api/access_token"), "API::AccessToken");
//! ```

mod case;
mod defaults;
mod inflection;
mod inflector;
mod read;
mod rule;

pub use inflection::{Inflection, Pattern, RuleKind};
pub use inflector::Inflector;
pub use read::inflections;
