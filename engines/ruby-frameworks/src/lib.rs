//! What Rails, RSpec and common gems do to a Ruby program.
//!
//! Each framework is a pack: one folder that implements the hooks of `Pack`, and one line in
//! `frameworks.rs`.

#![expect(missing_docs, reason = "a layer of the engine, whose names explain themselves")]

mod action_mailer;
mod action_pack;
mod active_job;
mod active_model;
mod active_record;
mod active_support;
mod catalogue;
mod expander;
mod frameworks;
mod named_macros;
mod pack;
mod project;
mod rails;
mod rspec;

pub use active_record::{is_migration, is_model, records, schema_version};
pub use active_support::{
    is_active_support_method, is_common_patch, is_redefined_by_active_support,
};
pub use catalogue::reading_of;
pub use frameworks::{DIALECT, Frameworks};
pub use project::{Project, Rails};
