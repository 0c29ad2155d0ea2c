//! A Ruby project on disk: its config, files and baseline.
//!
//! This crate does all the reading for the Ruby verbs, and writes nothing. [`Project::open`] finds
//! the config and the root, [`Workspaces::load`] reads and analyses the files, and the resulting
//! [`Workspace`] gives [`Finding`]s, which a [`Baseline`] filters and a [`Triage`] summarises.

mod baseline;
mod buffer;
mod changes;
mod config;
mod destination;
mod doctor;
mod earlier;
mod error;
mod files;
mod finding;
mod gems;
mod git;
mod inventory;
mod layout;
mod navigation;
mod pinned;
mod project;
mod selection;
mod settings;
mod sig_gen;
mod starter;
mod triage;
mod warm;
mod workspace;
mod yaml;

pub use baseline::{Baseline, Bucket, Drift, MatchMode};
pub use buffer::Buffer;
pub use changes::Changes;
pub use doctor::Checkup;
pub use error::{Position, ProjectError};
pub use files::{is_ruby, is_view, other_language, real};
pub use finding::{Finding, ReportedFile};
pub use project::Project;
pub use sig_gen::{Candidate, Classification, Edit, Proposal};
pub use starter::Starter;
pub use triage::{Hint, Triage};
pub use warm::Workspaces;
pub use workspace::Workspace;

type Result<T> = std::result::Result<T, ProjectError>;
