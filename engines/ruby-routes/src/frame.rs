//! The state of a body while it is followed.

use crate::definitions::Code;
use crate::value::Value;

/// The variables of one run of a body.
pub(crate) struct Frame {
    pub(crate) code: Code,
    /// `None` until assigned.
    pub(crate) locals: Vec<Option<Value>>,
    /// What `yield` calls.
    pub(crate) block: Value,
}
