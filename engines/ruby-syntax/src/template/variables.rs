//! The global variables that a translation makes up.

/// The variable that stands for the output: code whose value is written is assigned to it. An
/// assignment needs no closing bracket, so its value may open a block that a later tag ends.
pub(crate) const OUTPUT: &str = "$__template_output";

/// The same for the template's own text.
pub(crate) const TEXT: &str = "$__template_text";
