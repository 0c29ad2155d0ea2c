//! The rules. Each is declared once, beside its check, and the examples in its doc comment are tests.
//!
//! Inference leaves findings. Whether one is worth reporting may depend on the whole project,
//! so the checks here decide that afterwards.

mod annotations;
mod arguments;
mod certainty;
mod constant_doubts;
mod constants;
mod contracts;
mod evidence;
mod failures;
mod file;
mod findings;
mod frameworks;
mod history;
mod lints;
mod missing_method;
mod nil_receiver;
mod receiver_doubts;
mod refusals;
mod registry;
mod report;
mod rule;
mod suppression;
mod unknown_receiver;
mod unknown_rule;
mod variables;
mod visibility;

pub(crate) use file::check;
pub(crate) use history::left_behind;
pub(crate) use report::Report;
pub use rule::{Profile, Rule, Severity};
pub(crate) use suppression::{MARKER, directive};
