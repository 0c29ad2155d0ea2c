//! What the routes are read from.

use rigor_ruby_syntax::SourceFile;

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

/// Whether Rails reads routes from this path: `config/routes.rb`, or a file in `config/routes`.
pub fn is_routes_file(path: &str) -> bool {
    let path = format!("/{path}");
    path.ends_with("/config/routes.rb")
        || (path.contains("/config/routes/") && path.ends_with(".rb"))
}
