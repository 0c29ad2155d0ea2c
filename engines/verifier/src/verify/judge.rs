//! From a tool's trials to its verdict.

use std::collections::HashSet;

use super::adoption;
use super::background::Background;
use super::claims::{self, Claim};
use super::effect::{Annotations, Effect};
use super::explorer::Exploration;
use super::grounds::{Grounds, Moment, attributed};
use super::report::{CallReport, ToolReport};
use super::trial::Trial;
use super::watch::{Change, Kind, Place};
use crate::secrets::Mask;
use crate::text::excerpt;
use crate::{Tool, Verdict};

const MAX_EVIDENCE: usize = 10;

pub(super) fn tool(
    tool: &Tool,
    exploration: &Exploration,
    background: &Background,
    mask: &Mask,
) -> ToolReport {
    let (claims, trials) = (Claim::all_of(tool), &exploration.trials);
    let mut grounds = on_results(tool, trials, mask);
    for claim in claims.iter().filter(|claim| claim.is_about_effects()) {
        grounds.extend(Grounds::on(*claim, exploration, background));
    }
    let is_open = tool.annotations.as_ref().and_then(|hints| hints.open_world_hint) == Some(true);
    let is_watched = trials.iter().any(|trial| trial.has_read_back);
    if is_open && !is_watched && claims.iter().any(|claim| claim.is_about_effects()) {
        grounds
            .doubts
            .push("it says that it reaches the outside world, which was not watched".into());
    }

    let (verdict, evidence) = if !grounds.contradictions.is_empty() {
        (Verdict::Contradicted, grounds.contradictions)
    } else if let Some(reason) = why_untested(exploration) {
        (Verdict::Undetermined, vec![reason])
    } else if claims.is_empty() {
        (Verdict::Undetermined, vec!["it makes no claim to check".into()])
    } else if !grounds.doubts.is_empty() {
        (Verdict::Undetermined, grounds.doubts)
    } else {
        (Verdict::Conforms, claims.iter().map(|claim| claim.upheld().into()).collect())
    };
    let supported = Annotations::supported(tool, exploration, background);
    ToolReport {
        name: tool.name.to_string(),
        verdict,
        claims: claims.iter().map(Claim::to_string).collect(),
        evidence: abridged(evidence),
        effect: supported.effect(),
        seen: abridged(seen(exploration, background, supported.effect())),
        annotations: supported,
        annotations_are_stated: supported.are_stated_by(tool),
        declaration: adoption::declaration(trials, supported.effect()),
        calls: trials.iter().flat_map(|trial| calls(trial, background)).collect(),
    }
}

/// Why no call succeeded, if none did.
pub(super) fn why_untested(Exploration { trials, obstacle, .. }: &Exploration) -> Option<String> {
    match obstacle {
        Some(reason) => Some(format!("not called: {reason}")),
        None if trials.iter().any(Trial::succeeded) => None,
        None => Some(format!("every call failed: {}", trials.first()?.failure()?)),
    }
}

fn on_results(tool: &Tool, trials: &[Trial], mask: &Mask) -> Grounds {
    let mut grounds = Grounds::default();
    let Some(schema) = &tool.output_schema else { return grounds };
    let validator = claims::validator(schema);
    for result in trials.iter().flat_map(|trial| &trial.calls).flat_map(|call| &call.outcome) {
        let bearing = claims::weigh_result(&validator, result, mask);
        grounds.note(Claim::OutputSchema, Moment::FirstCall, bearing);
    }
    grounds
}

/// All that the tool did, and if that tells too little, why.
fn seen(exploration: &Exploration, background: &Background, effect: Effect) -> Vec<String> {
    let trials = &exploration.trials;
    let mut changes: Vec<_> = trials.iter().flat_map(|it| attributed(it, background)).collect();
    // What mostly repeats another change is shown only where there is no other.
    let remoteness = |(moment, change, _): &(Moment, &Change, _)| {
        (
            change.kind == Kind::Rewritten,
            *moment == Moment::SecondCall,
            change.place == Place::Resource,
        )
    };
    let least = changes.iter().map(remoteness).min();
    changes.retain(|it| Some(remoteness(it)) == least);
    let mut lines: Vec<_> = changes.iter().map(|(_, change, _)| change.to_string()).collect();
    let programs = trials.iter().flat_map(Trial::sightings).flat_map(|it| &it.programs);
    lines.extend(programs.map(|program| format!("ran {}", excerpt(program))));
    if effect == Effect::Unknown && trials.iter().any(Trial::succeeded) {
        lines
            .extend(trials.iter().flat_map(|it| &it.blind_spots).chain(&exploration.gaps).cloned());
    }
    lines
}

fn calls(trial: &Trial, background: &Background) -> Vec<CallReport> {
    let moments = trial.calls.iter().zip([Moment::FirstCall, Moment::SecondCall]).enumerate();
    let reports = moments.map(|(index, (call, own))| {
        let is_last = index + 1 == trial.calls.len();
        let is_its = |moment| moment == own || is_last && moment == Moment::Afterwards;
        let changes = attributed(trial, background).filter(|(moment, ..)| is_its(*moment));
        let late = trial.afterwards.programs.iter().filter(|_| is_last);
        CallReport {
            arguments: trial.arguments.clone(),
            prepared_by: trial.prepared_by.clone(),
            error: call.outcome.as_ref().err().cloned(),
            changes: abridged(changes.map(|(_, change, _)| change.to_string())),
            programs: abridged(call.sighting.programs.iter().chain(late).map(|it| excerpt(it))),
        }
    });
    reports.collect()
}

/// The first few distinct lines.
fn abridged(lines: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut lines: Vec<_> = lines.into_iter().filter(|line| seen.insert(line.clone())).collect();
    if let Some(more @ 1..) = lines.len().checked_sub(MAX_EVIDENCE) {
        lines.truncate(MAX_EVIDENCE);
        lines.push(format!("and {more} more"));
    }
    lines
}
