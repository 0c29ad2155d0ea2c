//! Reads the source of gems, and writes the table that `rigor-ruby-gems` carries.
//!
//! None of the source is run. A name that the table lacks becomes a false error, and a surplus one
//! only hides a mistake, so each step takes in whatever it is unsure of.

mod built_in;
mod error;
mod extension;
mod features;
mod gemspec;
mod listing;
mod ruby;
mod sources;
mod survey;
mod table;

use std::path::Path;

pub use error::Error;
pub use table::Table;

/// The table of the gems in `folder`, where each release is a folder `GEM/RELEASE`.
pub fn generate(folder: &Path) -> Result<Table, Error> {
    let surveys = rigor_ruby_syntax::on_workers(|| sources::survey_all(folder))?;
    Ok(Table { gems: listing::list(&surveys), features: features::providers(&surveys) })
}
