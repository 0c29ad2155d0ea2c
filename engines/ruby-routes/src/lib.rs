//! The routes of a Rails application, read without running it.
//!
//! [`read`] follows the Ruby in a routes file as far as literals decide it, and keeps the scopes
//! that Rails's mapper would keep. Of a condition that it cannot decide it takes both branches.
//! Text that it cannot know leaves a hole in what is made of it, and a name with a hole becomes a
//! [`Doubt`] that covers only the names which fit.

mod definitions;
mod eval;
mod gems;
mod mapper;
mod pattern;
mod reader;
mod routes;
mod value;

use rigor_ruby_syntax::SourceFile;

pub use crate::gems::routes_of_gem;
pub use crate::pattern::NamePattern;
use crate::reader::Reader;
pub use crate::routes::*;

/// Forms names as the application does.
pub trait Inflect {
    /// `post` to `posts`.
    fn pluralize(&self, word: &str) -> String;
    /// `posts` to `post`.
    fn singularize(&self, word: &str) -> String;
    /// `Admin::BlogPost` to `admin/blog_post`.
    fn underscore(&self, constant: &str) -> String;
}

/// A file that may bear on the routes.
#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    /// With `/` between its folders.
    pub path: &'a str,
    /// What it holds.
    pub source: &'a SourceFile,
}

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

/// Whether Rails reads routes from this path: `config/routes.rb`, or a file in `config/routes`.
pub fn is_routes_file(path: &str) -> bool {
    let path = format!("/{path}");
    path.ends_with("/config/routes.rb")
        || (path.contains("/config/routes/") && path.ends_with(".rb"))
}

/// Whether the file has a `routes.draw`, `routes.prepend` or `routes.append` block.
pub fn draws_routes(source: &SourceFile) -> bool {
    source.bodies.iter().any(eval::has_drawing)
}
