//! From a tool's trials to its verdict.

use super::Trials;
use super::background::{Author, Background};
use super::claims::{self, Bearing, Claim};
use super::report::{CallReport, ToolReport};
use super::trial::Trial;
use super::watch::Change;
use crate::secrets::Mask;
use crate::{Tool, Verdict};

const MAX_EVIDENCE: usize = 10;
const CALLS: [&str; 2] = ["the call", "the second call"];

#[derive(Default)]
struct Grounds {
    contradictions: Vec<String>,
    doubts: Vec<String>,
}

pub(super) fn tool(
    tool: &Tool,
    trials: &Trials,
    background: &Background,
    mask: &Mask,
) -> ToolReport {
    let claims = Claim::all_of(tool);
    let ran = trials.as_deref().unwrap_or_default();
    let mut grounds = Grounds::default();
    for trial in ran {
        grounds.weigh_results(tool, trial, mask);
        for claim in claims.iter().filter(|claim| claim.is_about_effects()) {
            grounds.weigh_changes(*claim, trial, background);
        }
    }
    if claims.iter().any(|claim| claim.is_about_effects()) {
        grounds.doubts.extend(blind_spots(tool, &claims, ran, background));
    }

    let (verdict, evidence) = if !grounds.contradictions.is_empty() {
        (Verdict::Contradicted, grounds.contradictions)
    } else if let Some(reason) = why_untested(trials) {
        (Verdict::Undetermined, vec![reason])
    } else if claims.is_empty() {
        (Verdict::Undetermined, vec!["it makes no claim to check".into()])
    } else if !grounds.doubts.is_empty() {
        (Verdict::Undetermined, grounds.doubts)
    } else {
        (Verdict::Conforms, claims.iter().map(|claim| claim.upheld().into()).collect())
    };
    ToolReport {
        name: tool.name.to_string(),
        verdict,
        claims: claims.iter().map(Claim::to_string).collect(),
        evidence: abridged(evidence),
        calls: ran.iter().flat_map(|trial| calls(trial, background)).collect(),
    }
}

/// Why no call succeeded, if none did.
pub(super) fn why_untested(trials: &Trials) -> Option<String> {
    match trials {
        Err(reason) => Some(format!("not called: {reason}")),
        Ok(trials) if trials.iter().any(Trial::succeeded) => None,
        Ok(trials) => Some(format!("every call failed: {}", trials.first()?.failure()?)),
    }
}

impl Grounds {
    fn weigh_results(&mut self, tool: &Tool, trial: &Trial, mask: &Mask) {
        let Some(schema) = &tool.output_schema else { return };
        for result in trial.calls.iter().flat_map(|call| &call.outcome) {
            self.note(Claim::OutputSchema, CALLS[0], claims::weigh_result(schema, result, mask));
        }
    }

    fn weigh_changes(&mut self, claim: Claim, trial: &Trial, background: &Background) {
        for (index, call) in trial.calls.iter().enumerate() {
            // After a failure, the second call may be the first to have any effect.
            let is_repeat = index > 0 && trial.calls[0].outcome.is_ok();
            for change in &call.changes {
                let bearing = weigh(claim, change, is_repeat, background.author(change));
                self.note(claim, CALLS[index], bearing);
            }
        }
        for change in &trial.at_exit {
            let bearing = weigh(claim, change, true, background.author_at_exit(change));
            self.note(claim, "the server", bearing);
        }
    }

    fn note(&mut self, claim: Claim, actor: &str, bearing: Bearing) {
        match bearing {
            Bearing::Keeps => {}
            Bearing::Unclear(what) => self.doubts.push(format!("{claim}: {actor} {what}")),
            Bearing::Breaks(what) => self.contradictions.push(format!("{claim}: {actor} {what}")),
        }
    }
}

fn weigh(claim: Claim, change: &Change, is_repeat: bool, author: Author) -> Bearing {
    match (author, claim.weigh(change, is_repeat)) {
        (Author::Server, _) => Bearing::Keeps,
        (Author::Unclear(why), Bearing::Breaks(what)) => Bearing::Unclear(format!("{what}, {why}")),
        (_, bearing) => bearing,
    }
}

/// The reasons to think that the tool has effects which were not watched.
fn blind_spots(
    tool: &Tool,
    claims: &[Claim],
    trials: &[Trial],
    background: &Background,
) -> Vec<String> {
    let mut spots: Vec<_> = trials.iter().flat_map(|trial| trial.blind_spots.clone()).collect();
    let is_open = tool.annotations.as_ref().and_then(|hints| hints.open_world_hint) == Some(true);
    if is_open && !trials.iter().any(|trial| trial.has_read_back) {
        spots.push("it says that it reaches the outside world, which was not watched".into());
    }
    let working = trials.iter().filter(|trial| trial.succeeded());
    let mut changes = working.flat_map(|trial| &trial.calls).flat_map(|call| &call.changes);
    let was_seen = changes.any(|change| background.author(change) != Author::Server);
    if !was_seen && !claims.contains(&Claim::ReadOnly) {
        spots.push("it is not read-only, but no effect of it was seen".into());
    }
    spots
}

fn calls(trial: &Trial, background: &Background) -> Vec<CallReport> {
    let reports = trial.calls.iter().enumerate().map(|(index, call)| {
        let during = call.changes.iter().filter(|it| background.author(it) != Author::Server);
        let after = trial.at_exit.iter().filter(|it| {
            index + 1 == trial.calls.len() && background.author_at_exit(it) != Author::Server
        });
        CallReport {
            arguments: trial.arguments.clone(),
            error: call.outcome.as_ref().err().cloned(),
            changes: abridged(during.chain(after).map(Change::to_string)),
        }
    });
    reports.collect()
}

/// The first few distinct lines.
fn abridged(lines: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let mut lines: Vec<_> = lines.into_iter().filter(|line| seen.insert(line.clone())).collect();
    if let Some(more @ 1..) = lines.len().checked_sub(MAX_EVIDENCE) {
        lines.truncate(MAX_EVIDENCE);
        lines.push(format!("and {more} more"));
    }
    lines
}
