//! Rules about code that runs, but not as its author seems to think.

use super::{Report, Rule};
use crate::Analysis;
use crate::index::FileId;

pub(super) const RULES: &[Rule] = &[];

pub(crate) fn check(_: &Analysis, _: FileId) -> Vec<Report> {
    Vec::new()
}
