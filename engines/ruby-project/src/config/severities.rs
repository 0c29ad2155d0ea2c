//! The severity of each rule, once profile, overrides and `disable` have had their say.

use std::collections::BTreeMap;

use rigor_ruby_analysis::{Profile, Rule, Severity};

use super::{Config, Override};

/// In a test, a nil fails the test itself, and a variable may be there only to name a record.
const NOT_FOR_TESTS: [&str; 2] = ["call.possible-nil-receiver", "flow.dead-assignment"];

#[derive(Debug)]
pub(crate) struct Severities {
    table: BTreeMap<Rule, Option<Severity>>,
    /// The rules that nobody has asked to have in tests.
    off_in_tests: Vec<Rule>,
}

impl Severities {
    pub(crate) fn new(config: &Config) -> Self {
        let profile = config.severity_profile.unwrap_or_default();
        let mut table: BTreeMap<_, _> =
            Rule::all().map(|rule| (rule, rule.severity(profile))).collect();

        let mut off_in_tests: Vec<_> = NOT_FOR_TESTS.into_iter().flat_map(Rule::matching).collect();
        off_in_tests.retain(|_| profile != Profile::Strict);

        let mut overrides: Vec<_> = config.severity_overrides.iter().collect();
        overrides.sort_by_key(|entry| entry.specificity());
        let overridden = overrides.iter().map(|entry| (&entry.rules, entry.severity));
        let disabled = config.disable.iter().flatten().map(|rules| (rules, None));
        for (rules, severity) in overridden.chain(disabled) {
            let rules = Rule::matching(rules);
            off_in_tests.retain(|rule| !rules.contains(rule));
            table.extend(rules.into_iter().map(|rule| (rule, severity)));
        }
        Self { table, off_in_tests }
    }

    /// `None` if the rule is off. A diagnostic with no rule is always an error.
    pub(crate) fn of(&self, rule: Option<Rule>, is_test: impl Fn() -> bool) -> Option<Severity> {
        let Some(rule) = rule else { return Some(Severity::Error) };
        self.table[&rule].filter(|_| !(self.off_in_tests.contains(&rule) && is_test()))
    }
}

impl Override {
    /// An id beats a family, which beats `all`.
    fn specificity(&self) -> u8 {
        match self.rules.as_str() {
            "all" => 0,
            name if Rule::all().any(|rule| rule.family() == name) => 1,
            _ => 2,
        }
    }
}
