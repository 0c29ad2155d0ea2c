//! Diagnostics in the formats that CI services read.

mod github;
mod gitlab;
mod located;
mod sarif;
mod verdicts;
mod xml;

pub(crate) use github::github;
pub(crate) use gitlab::gitlab;
pub(crate) use located::repository_root;
pub(crate) use sarif::sarif;
pub(crate) use verdicts::{Trial, junit_verdicts};
pub(crate) use xml::{checkstyle, junit};
