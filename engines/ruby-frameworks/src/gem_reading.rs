//! How much of an installed gem is worth reading, given what is built in.

use rigor_ruby_index::{Reading, is_standard_gem};
use rigor_ruby_signatures::RailsPart;

use crate::project::Release;

/// What to take from an installed gem, whose major and minor `version` may be known.
pub fn reading_of(gem: &str, version: Option<(u32, u32)>) -> Reading {
    match (RailsPart::of(gem), Release::of(version)) {
        (Some(_), Release::Older | Release::Newer) => Reading::Names,
        (Some(_), _) => Reading::Nothing,
        (None, _) if is_standard_gem(gem) => Reading::Nothing,
        (None, _) => Reading::Source,
    }
}
