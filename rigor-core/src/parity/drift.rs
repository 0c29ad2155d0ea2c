//! The differences that the legs find.

use std::fmt::{self, Display};

#[derive(Default)]
pub(super) struct Drift(Vec<(Leg, String)>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Leg {
    Listing,
    Arguments,
    Consent,
    Examples,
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
        self.0.is_empty()
    }
}

impl Log<'_> {
    pub(super) fn verb(&mut self, verb: &str, problem: impl Display) {
        self.push(format!("`{verb}`: {problem}"));
    }

    pub(super) fn argument(&mut self, verb: &str, argument: &str, problem: impl Display) {
        self.push(format!("`{verb}`, argument `{argument}`: {problem}"));
    }

    fn push(&mut self, line: String) {
        let found = (self.leg, line);
        if !self.drift.0.contains(&found) {
            self.drift.0.push(found);
        }
    }
}

impl Display for Drift {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut by_leg: Vec<_> = self.0.iter().collect();
        by_leg.sort_by_key(|(leg, _)| leg);
        (by_leg.iter()).try_for_each(|(leg, line)| writeln!(formatter, "[{leg:?}] {line}"))
    }
}
