//! What a call may hold.

use crate::{CoordinationError, Result};

const MAX_ID_BYTES: usize = 200;
const MAX_TEXT_BYTES: usize = 1 << 20;
pub(crate) const MAX_MESSAGE_BYTES: usize = 4096;
pub(crate) const MAX_PATH_BYTES: usize = 4096;
pub(crate) const MAX_PATTERNS: usize = 1000;
pub(crate) const MAX_FILES: usize = 100_000;

pub(crate) fn id(what: &'static str, id: &str) -> Result<()> {
    filled(what, id)?;
    require(what, id.trim() == id, "starts or ends with a space")?;
    require(what, !id.contains(char::is_control), "holds a control character")?;
    at_most(what, id.len(), MAX_ID_BYTES, "bytes")
}

/// A text that must say something.
pub(crate) fn filled(what: &'static str, value: &str) -> Result<()> {
    require(what, !value.trim().is_empty(), "is empty")?;
    text(what, value)
}

pub(crate) fn text(what: &'static str, value: &str) -> Result<()> {
    at_most(what, value.len(), MAX_TEXT_BYTES, "bytes")
}

/// A text that goes into another agent's inbox.
pub(crate) fn message(what: &'static str, value: &str) -> Result<()> {
    at_most(what, value.len(), MAX_MESSAGE_BYTES, "bytes")
}

pub(crate) fn percentage(what: &'static str, value: f64) -> Result<()> {
    let problem = format!("is {value}, but must be from 0 to 100");
    require(what, (0.0..=100.0).contains(&value), &problem)
}

pub(crate) fn at_most(what: &'static str, size: usize, limit: usize, unit: &str) -> Result<()> {
    require(what, size <= limit, &format!("has {size} {unit}, and the limit is {limit}"))
}

pub(crate) fn require(what: &'static str, holds: bool, problem: &str) -> Result<()> {
    let refusal = || CoordinationError::InvalidValue { what, problem: problem.to_owned() };
    holds.then_some(()).ok_or_else(refusal)
}
