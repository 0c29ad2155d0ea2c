//! What Rails, RSpec and common gems do to a Ruby program.
//!
//! Each framework is a pack: one folder that implements the hooks of `Pack`, and one line in
//! `frameworks.rs`.

#![expect(missing_docs, reason = "a layer of the engine, whose names explain themselves")]

mod action_mailer;
mod action_pack;
mod action_view;
mod active_job;
mod active_model;
mod active_record;
mod active_support;
mod convention;
mod declared;
mod devise;
mod expander;
mod frameworks;
mod gem_reading;
mod gems;
mod i18n;
mod named_macros;
mod pack;
mod project;
mod rails;
mod routing;
mod rspec;
mod test_data;

pub use active_record::{
    MacroKind, SchemaSource, column_place, columns_of, is_migration, is_model,
    is_taken_by_relations, model_of,
};
pub use active_support::is_active_support_method;
pub use convention::{ArgumentRole, Candidate, Naming, OtherSpelling, Reliance};
pub use frameworks::{DIALECT, Frameworks};
pub use gem_reading::reading_of;
pub use pack::Suspect;
pub use project::{Project, Rails, Release};
