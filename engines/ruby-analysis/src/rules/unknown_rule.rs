//! A `# rigor:disable` comment that silences nothing.

use rigor_core::Explain;

use super::rule::{Rule, SUPPRESSION, WARNING};

/// A `# rigor:disable` comment names no rule, so it silences nothing.
///
/// # Fires when
///
/// - A word of the comment is no rule id, short id or family, nor `all`.
///
/// ```ruby
/// puts 1 # rigor:disable undefined-methd
/// ```
///
/// # Does not fire when
///
/// - The words follow ` -- ` or another `#`, and so give the reason.
///
/// ```ruby
/// "a".squish # rigor:disable undefined-method -- patched at boot
/// ```
#[derive(Explain)]
#[explain(id = "suppression.unknown-rule", severity = "warning", since = "0.1.0", suppression = SUPPRESSION)]
struct UnknownRule;
pub(super) const UNKNOWN_RULE: Rule = Rule::new::<UnknownRule>([WARNING, WARNING, WARNING]);
