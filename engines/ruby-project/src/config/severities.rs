//! The severity of each rule, once profile, overrides and `disable` have had their say.

use std::collections::BTreeMap;

use rigor_ruby_analysis::{Rule, Severity};

use super::Config;

/// One entry of `severity_overrides`.
#[derive(Debug, Clone)]
pub(crate) struct Override {
    /// An id, short id, alias, family or `all`.
    pub(crate) rules: String,
    /// `None` turns the rules off.
    pub(crate) severity: Option<Severity>,
}

#[derive(Debug)]
pub(crate) struct Severities(BTreeMap<Rule, Option<Severity>>);

impl Severities {
    pub(crate) fn new(config: &Config) -> Self {
        let profile = config.severity_profile.unwrap_or_default();
        let mut table: BTreeMap<_, _> =
            Rule::all().map(|rule| (rule, rule.severity(profile))).collect();

        let mut overrides: Vec<_> = config.severity_overrides.iter().collect();
        overrides.sort_by_key(|entry| entry.specificity());
        let overridden = overrides.iter().map(|entry| (&entry.rules, entry.severity));
        let disabled = config.disable.iter().flatten().map(|rules| (rules, None));
        for (rules, severity) in overridden.chain(disabled) {
            table.extend(Rule::matching(rules).into_iter().map(|r| (r, severity)));
        }
        Self(table)
    }

    /// `None` if the rule is off. A diagnostic with no rule is always an error.
    pub(crate) fn of(&self, rule: Option<Rule>) -> Option<Severity> {
        rule.map_or(Some(Severity::Error), |rule| self.0[&rule])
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
