//! Diagnostics in the formats that CI services read.

mod github;
mod gitlab;
mod sarif;
mod verdicts;
mod xml;

pub(crate) use github::github;
pub(crate) use gitlab::gitlab;
pub(crate) use sarif::sarif;
pub(crate) use verdicts::{Trial, junit_verdicts};
pub(crate) use xml::{checkstyle, junit};
