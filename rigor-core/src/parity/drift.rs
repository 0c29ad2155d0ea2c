//! The differences that the legs find.

use std::fmt::{self, Display};

#[derive(Default)]
pub(super) struct Drift {
    found: Vec<(Leg, String)>,
    /// What could not be tried, and why.
    untried: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Leg {
    Listing,
    Arguments,
    Consent,
    Examples,
    Generated,
    Promises,
    Snapshot,
    Commands,
}

/// Where one leg writes. There is no way to report a difference without naming its verb.
pub(super) struct Log<'a> {
    drift: &'a mut Drift,
    leg: Leg,
}

impl Drift {
    pub(super) fn of(&mut self, leg: Leg) -> Log<'_> {
        Log { drift: self, leg }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub(super) fn untried(&self) -> &[String] {
        &self.untried
    }
}

impl Log<'_> {
    pub(super) fn verb(&mut self, verb: &str, problem: impl Display) {
        self.push(format!("`{verb}`: {problem}"));
    }

    pub(super) fn argument(&mut self, verb: &str, argument: &str, problem: impl Display) {
        self.push(format!("`{verb}`, argument `{argument}`: {problem}"));
    }

    /// Notes what the test could not try. That alone does not fail it.
    pub(super) fn untried(&mut self, verb: &str, gap: impl Display) {
        let line = format!("`{verb}`: {gap}");
        if !self.drift.untried.contains(&line) {
            self.drift.untried.push(line);
        }
    }

    fn push(&mut self, line: String) {
        let found = (self.leg, line);
        if !self.drift.found.contains(&found) {
            self.drift.found.push(found);
        }
    }
}

impl Display for Drift {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut by_leg: Vec<_> = self.found.iter().collect();
        by_leg.sort_by_key(|(leg, _)| leg);
        (by_leg.iter()).try_for_each(|(leg, line)| writeln!(formatter, "[{leg:?}] {line}"))
    }
}
