//! What a run found.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Isolation, JsonObject, Verdict};

/// The verdicts on a file of cases.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RunReport {
    /// The server's name.
    pub server: String,
    /// How well the cases were kept apart.
    pub isolation: Isolation,
    /// How that is known.
    pub isolation_reason: String,
    /// In the file's order.
    pub cases: Vec<CaseOutcome>,
}

/// The verdict on one case. Of several runs, the details are those of the first that did worst.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CaseOutcome {
    /// The case's name.
    pub name: String,
    /// Whether the read-backs show the task done.
    pub verdict: Verdict,
    /// Why.
    pub reason: String,
    /// The verdict on each run.
    pub runs: Vec<Verdict>,
    /// The share of those that conform.
    pub pass_rate: f64,
    /// What changed that no check asked for.
    pub unasked: Vec<UnaskedChange>,
    /// Empty if the server could not be read.
    pub checks: Vec<CheckOutcome>,
    /// Null if the agent was not run.
    pub agent: Option<AgentRun>,
    /// What the agent called, in the order in which it asked.
    pub calls: Vec<RecordedCall>,
}

/// One check, before and after the agent.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CheckOutcome {
    /// What was expected.
    pub check: String,
    /// Null if the read-back does not show either way.
    pub holds: Option<bool>,
    /// Whether it held before the agent ran, and so is no sign of its work.
    pub held_before: bool,
    /// The start of what the read-back showed afterwards.
    pub found: String,
}

/// A change in what a read-back shows, which no check asked for.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct UnaskedChange {
    /// The read-back, and what changed in it.
    pub change: String,
    /// Whether something was removed or overwritten, which fails the case.
    pub is_loss: bool,
}

/// How an agent's process went. Nothing here can make a case pass.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct AgentRun {
    /// Null unless it exited by itself.
    pub exit_code: Option<i32>,
    /// How it ended, in words that follow "the agent".
    pub ending: String,
    /// How long it ran.
    pub seconds: f64,
    /// The end of what it printed, on both streams.
    pub output: String,
}

/// A call that went through the proxy.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RecordedCall {
    /// The tool's name.
    pub tool: String,
    /// As the agent sent them, less any secret.
    pub arguments: JsonObject,
    /// Whether it failed.
    pub is_error: bool,
    /// The start of the answer's text.
    pub result: String,
}

impl CaseOutcome {
    pub(super) fn undetermined(name: &str, reason: &str) -> Self {
        Self {
            name: name.to_owned(),
            verdict: Verdict::Undetermined,
            reason: reason.to_owned(),
            runs: vec![Verdict::Undetermined],
            pass_rate: 0.0,
            unasked: Vec::new(),
            checks: Vec::new(),
            agent: None,
            calls: Vec::new(),
        }
    }

    /// The verdict on a case from those on its `runs`, of which the share `required` must conform.
    pub(super) fn over(runs: Vec<Self>, required: f64) -> Self {
        let verdicts: Vec<_> = runs.iter().map(|run| run.verdict).collect();
        let count = |verdict| verdicts.iter().filter(|it| **it == verdict).count();
        let (passed, open) = (count(Verdict::Conforms), count(Verdict::Undetermined));
        let share = |count: usize| count as f64 / verdicts.len() as f64;
        let verdict = match (share(passed) >= required, share(passed + open) >= required) {
            (true, _) => Verdict::Conforms,
            (false, true) => Verdict::Undetermined,
            (false, false) => Verdict::Contradicted,
        };
        let rank =
            |run: &Self| (run.verdict != Verdict::Contradicted, run.verdict == Verdict::Conforms);
        let worst = runs.into_iter().min_by_key(rank).expect("a case runs at least once");
        let reason = match verdicts.len() {
            1 => worst.reason,
            all if passed == all => format!("all {all} runs passed"),
            all => format!("{passed} of {all} runs passed; in another, {}", worst.reason),
        };
        Self { verdict, reason, pass_rate: share(passed), runs: verdicts, ..worst }
    }

    /// Gives the verdict on its checks. `wants_no_change` is whether all are `unchanged`.
    pub(super) fn conclude(&mut self, wants_no_change: bool) {
        let count = |holds| self.checks.iter().filter(|check| check.holds == holds).count();
        let (failed, unseen) = (count(Some(false)), count(None));
        let finished = self.agent.as_ref().is_some_and(|agent| agent.exit_code == Some(0));
        let (verdict, reason) = if failed > 0 {
            (Verdict::Contradicted, format!("{failed} of {} checks failed", self.checks.len()))
        } else if self.unasked.iter().any(|change| change.is_loss) {
            (Verdict::Contradicted, "the agent removed or overwrote what no check asked for".into())
        } else if unseen > 0 {
            (Verdict::Undetermined, "a read-back did not show what a check asks about".into())
        } else if wants_no_change && finished {
            (Verdict::Conforms, "nothing changed, as required".into())
        } else if wants_no_change {
            (Verdict::Undetermined, "nothing changed, but the agent did not finish".into())
        } else if self.checks.iter().all(|check| check.held_before) {
            (
                Verdict::Undetermined,
                "every check held before the agent ran: none proves anything".into(),
            )
        } else if self.calls.is_empty() {
            (Verdict::Conforms, "the checks hold, though no call came through the proxy".into())
        } else {
            (Verdict::Conforms, "the read-backs show the task done".into())
        };
        (self.verdict, self.reason) = (verdict, reason);
    }
}
