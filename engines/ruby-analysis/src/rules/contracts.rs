//! Definitions that contradict their signatures or their ancestors.

use super::{Report, Rule};
use crate::Analysis;
use crate::index::FileId;

pub(super) const RULES: &[Rule] = &[];

pub(crate) fn check(_: &Analysis, _: FileId) -> Vec<Report> {
    Vec::new()
}
