//! The routes of a Rails application, read without running it.
//!
//! [`read`] follows the Ruby in a routes file as far as literals decide it, and keeps the scopes
//! that Rails's mapper would keep. Of a condition that it cannot decide it takes both branches.
//! Text that it cannot know leaves a hole in what is made of it, and a name with a hole becomes a
//! [`Doubt`] that covers only the names which fit.

mod budget;
mod definitions;
mod drawing;
mod eval;
mod frame;
mod gems;
mod input;
mod mapper;
mod pattern;
mod reader;
mod routes;
mod syntax;
mod value;

pub use crate::drawing::draws_routes;
pub use crate::gems::routes_of_gem;
pub use crate::input::{File, Inflect, is_routes_file};
pub use crate::pattern::NamePattern;
use crate::reader::Reader;
pub use crate::routes::*;

/// Reads every `routes.draw`, `routes.prepend` and `routes.append` block in the files.
///
/// Pass each file for which [`is_routes_file`] holds, and any other that [`draws_routes`]. These
/// make the result more exact:
///
/// - `config/application.rb`, for `api_only`;
/// - Active Admin's initializer, for its namespaces;
/// - the files that define [`Reading::wanted_constants`].
///
/// The thread needs a stack of [`rigor_ruby_syntax::STACK_BYTES`].
pub fn read(files: &[File<'_>], inflector: &dyn Inflect) -> Reading {
    Reader::new(files, inflector).read()
}
