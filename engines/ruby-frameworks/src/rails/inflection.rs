//! The application's plurals.

use rigor_ruby_index::Builder;
use rigor_ruby_inflector::{Inflector, inflections};
use rigor_ruby_syntax::name;

/// Active Support's rules, and after them those that the project declares.
pub(crate) fn inflector(builder: &mut Builder<'_>) -> Inflector {
    let files = builder.files_calling(name!("inflections"));
    files.into_iter().flat_map(|(_, file)| inflections(&file.syntax)).collect()
}
