//! The list of all rules.

use super::rule::Rule;
use super::unknown_rule::UNKNOWN_RULE;
use super::{
    annotations, arguments, constants, contracts, failures, frameworks, lints, missing_method,
    nil_receiver, unknown_receiver, visibility,
};

/// The rules that judge findings.
const RULES: &[Rule] = &[
    missing_method::UNDEFINED_METHOD,
    missing_method::SELF_UNDEFINED_METHOD,
    missing_method::UNRESOLVED_TOPLEVEL,
    unknown_receiver::UNKNOWN_METHOD,
    arguments::WRONG_ARITY,
    arguments::WRONG_KEYWORD,
    arguments::ARGUMENT_TYPE_MISMATCH,
    arguments::UNLIKELY_ARGUMENTS,
    nil_receiver::POSSIBLE_NIL_RECEIVER,
    failures::RAISE_NON_EXCEPTION,
    constants::UNDEFINED,
    constants::UNKNOWN,
    frameworks::UNKNOWN_ATTRIBUTE,
    frameworks::MISSING_TEMPLATE,
    frameworks::MISSING_ACTION,
    frameworks::MISSING_TRANSLATION,
    failures::ALWAYS_RAISES,
    visibility::METHOD_VISIBILITY_MISMATCH,
    annotations::TYPE_MISMATCH,
    annotations::DUMP_TYPE,
    UNKNOWN_RULE,
];

impl Rule {
    /// Every rule.
    pub fn all() -> impl Iterator<Item = Self> {
        [RULES, lints::RULES, contracts::RULES].into_iter().flatten().copied()
    }

    /// The rules that an id, a short id, an alias, a family or `all` stands for.
    pub fn matching(token: &str) -> Vec<Self> {
        Self::all().filter(|rule| token == "all" || rule.entry().answers_to(token)).collect()
    }
}
